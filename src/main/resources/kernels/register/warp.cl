// Warps an image by inverse mapping: each output pixel finds its position in the input, and
// interpolates there. JavaWarp.java does the same on the host, and blends in doubles.
//
// Interpolation is nearest-neighbour, bilinear or Catmull-Rom. The last is the cubic convolution of
// R. G. Keys, "Cubic convolution interpolation for digital image processing", IEEE Transactions on
// Acoustics, Speech, and Signal Processing 29(6), 1981. The positions in 64-bit fixed point are
// Kiln's own: InverseMapping.java describes them, and the matrix m0 to m8.
//
// Macros: T is the pixel type, REAL the type to blend in, and STORE converts REAL to T. IN_INTEGERS
// is 1 for types of up to 16 bits, whose bilinear blend is exact and so the same as the host's.
// Layout: `tile` is the rectangle (x, y, width, height) of the output plane to write, and `window`
// is that of the input plane to read. Each is stored row by row, with an offset and a row pitch.
// Launch: one work-item per pixel of the tile, in two dimensions.

#define FRACTION_BITS 16
#define ONE (1 << FRACTION_BITS)
#define NEAREST 0
#define LINEAR 1

// A position exactly on a pixel returns that pixel, so that a NaN beside it does not spread.
static REAL linear(REAL a, REAL b, REAL t) {
  return t == 0 ? a : (1 - t) * a + t * b;
}

static REAL cubic(REAL a, REAL b, REAL c, REAL d, REAL t) {
  REAL s = 1 - t;
  REAL bend = s * (a - 2 * b + c) + t * (b - 2 * c + d);
  return t == 0 ? b : s * b + t * c - 0.5f * s * t * bend;
}

static REAL linear_row(global const T *row, int4 x, REAL t) {
  return linear(row[x.s1], row[x.s2], t);
}

static REAL cubic_row(global const T *row, int4 x, REAL t) {
  return cubic(row[x.s0], row[x.s1], row[x.s2], row[x.s3], t);
}

#if IN_INTEGERS
static long blend(long a, long b, int fraction) {
  return a * ONE + (b - a) * fraction;
}

// The blend has 32 bits of fraction, which are rounded half to even.
static T exactly_linear(global const T *upper, global const T *lower, int4 x, int tx, int ty) {
  long sum = blend(blend(upper[x.s1], upper[x.s2], tx), blend(lower[x.s1], lower[x.s2], tx), ty);
  return (T) ((sum + INT_MAX + ((sum >> 32) & 1)) >> 32);
}
#endif

kernel void warp(global const T *input, long input_offset, int input_pitch, int4 window,
                 global T *output, long output_offset, int output_pitch, int4 tile,
                 long m0, long m1, long m2, long m3, long m4, long m5, long m6, long m7, long m8,
                 int shift, int interpolation) {
  int i = get_global_id(0);
  int j = get_global_id(1);
  if (i >= tile.z || j >= tile.w) {
    return;
  }
  long px = tile.x + i;
  long py = tile.y + j;
  long u = m0 * px + m1 * py + m2;
  long v = m3 * px + m4 * py + m5;
  if (shift >= 0) {
    u >>= shift;
    v >>= shift;
  } else {
    long divisor = (m6 * px + m7 * py + m8) >> FRACTION_BITS;
    bool visible = u >= 0 && v >= 0 && divisor > 0;
    u = visible ? u / divisor : -1;
    v = visible ? v / divisor : -1;
  }
  u -= (long) window.x * ONE;
  v -= (long) window.y * ONE;

  global const T *in = input + input_offset;
  global T *out = output + output_offset + (long) j * output_pitch + i;
  if (u < 0 || v < 0 || u >= (long) window.z * ONE || v >= (long) window.w * ONE) {
    *out = 0;
  } else if (interpolation == NEAREST) {
    *out = in[(v >> FRACTION_BITS) * input_pitch + (u >> FRACTION_BITS)];
  } else {
    u -= ONE / 2;
    v -= ONE / 2;
    const int4 taps = (int4)(-1, 0, 1, 2);
    // Oclgrind misreads scalar bounds of a vector clamp.
    int4 x = clamp((int) (u >> FRACTION_BITS) + taps, (int4) 0, window.zzzz - 1);
    int4 y = clamp((int) (v >> FRACTION_BITS) + taps, (int4) 0, window.wwww - 1) * input_pitch;
#if IN_INTEGERS
    if (interpolation == LINEAR) {
      *out = exactly_linear(in + y.s1, in + y.s2, x, (int) u & (ONE - 1), (int) v & (ONE - 1));
      return;
    }
#endif
    REAL tx = ((int) u & (ONE - 1)) * (1.0f / ONE);
    REAL ty = ((int) v & (ONE - 1)) * (1.0f / ONE);
    *out = STORE(interpolation == LINEAR
        ? linear(linear_row(in + y.s1, x, tx), linear_row(in + y.s2, x, tx), ty)
        : cubic(cubic_row(in + y.s0, x, tx), cubic_row(in + y.s1, x, tx),
                cubic_row(in + y.s2, x, tx), cubic_row(in + y.s3, x, tx), ty));
  }
}
