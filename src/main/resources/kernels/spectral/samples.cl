// How the first stage of a plan reads a cube of SAMPLE, in any interleave. It applies the white
// balance, gain * (sample - dark) / (white - dark), as one multiply-add with tables from the host.
// This layout is Kiln's own.
//
// The j-th band that is read lies at cube[origin + slots[j] * bandStride + y * rowStride + x *
// pixelStride]. Its value is sample * scale + offset, from two tables of [band][column]. A table
// that is narrower than the cube has all its columns alike. A sample equal to `ignore` reads as
// NaN.

#define CUBE                                                                                    \
  global const SAMPLE* restrict cube, long origin, long bandStride, long rowStride,             \
      int pixelStride, int width, int rows, global const int* restrict slots, int bands,        \
      global const float* restrict scales, int scaleColumns,                                    \
      global const float* restrict offsets, int offsetColumns, float ignore

// Passes over the first bands, so that band 0 is a later one.
#define SKIP_BANDS(count)           \
  slots += count;                   \
  bands -= count;                   \
  scales += count * scaleColumns;   \
  offsets += count * offsetColumns;

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

// Where a table's first band begins for the work-item whose first column is x.
#define FROM_COLUMN(table, columns, x) (table + (columns == width ? (x) : 0))

// Projections load COLUMNS samples at once as PACKED, and unpack them only where they are used.
#if defined(COLUMNS) && COLUMNS == 4
#define UNPACK(packed) convert_float4(JOIN(JOIN(as_, SAMPLE), 4)(packed))
#else
#define UNPACK(packed) ((float)(packed))
#endif

#define UNROLLED _Pragma("unroll") for
