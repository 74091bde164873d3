// How kernels read spectra with their white balance, after hopper.cl. The cube is cut into
// ribbons of 16 columns, and a work-group walks down them one row at a time. A work-item reads the
// same four columns of the same four bands in each row, so their white balance stays in registers.
//
// COLUMNS is 4 if four neighbours can be read as one PACKED vector, and otherwise 1.

#if COLUMNS == 4
typedef PACKED Four;
#else
typedef JOIN(SAMPLE, 4) Four;
#endif

typedef struct {
  global const SAMPLE* top[4];
  long4 across;
  float4 scale[4];
  float4 offset[4];
} Share;

// Gives a work-item the bands BAND(0) to BAND(3), from column `left` on. Bands beyond the last
// repeat it, and columns beyond the edge read as NaN.
#define TAKE(share, left, BAND)                                                                \
  int4 wanted = (left) + (int4)(0, 1, 2, 3);                                                   \
  int4 at = COLUMNS == 4 ? min(left, width - 4) + (int4)(0, 1, 2, 3) : min(wanted, width - 1); \
  share.across = convert_long4(at - at.x) * pixelStride;                                       \
  UNROLLED(int n = 0; n < 4; n++) {                                                            \
    int j = min(BAND(n), bands - 1);                                                           \
    share.top[n] = SAMPLE_AT(j, at.x, 0);                                                      \
    share.scale[n] = wanted < width ? ENTRIES(SCALE_AT, j, at) : (float4)NAN;                  \
    share.offset[n] = ENTRIES(OFFSET_AT, j, at);                                               \
  }
#define ENTRIES(TABLE, j, at) \
  (float4)(*TABLE(j, at.x), *TABLE(j, at.y), *TABLE(j, at.z), *TABLE(j, at.w))

// Starts to load the samples that lie so far below the first row.
INLINE void fetch(const Share* share, long below, Four* samples) {
  UNROLLED(int n = 0; n < 4; n++) {
    global const SAMPLE* from = share->top[n] + below;
#if COLUMNS == 4
    samples[n] = *(global const Four*)from;
#else
    samples[n] = (Four)(*from, from[share->across.y], from[share->across.z], from[share->across.w]);
#endif
  }
}

// The values of the n-th band.
INLINE float4 balanced(const Share* share, const Four* samples, int n, float ignore) {
  float4 stored = convert_float4(JOIN(JOIN(as_, SAMPLE), 4)(samples[n]));
  float4 values = stored * share->scale[n] + share->offset[n];
  return IGNORE ? (stored == ignore ? (float4)NAN : values) : values;
}

// A step is one row of one ribbon.
#define RIBBON_STEPS ((long)((width + 15) / 16) * rows)
