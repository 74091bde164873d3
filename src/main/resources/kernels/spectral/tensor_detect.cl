// RX and ACE in one kernel, for NVIDIA's H100. It gives what the projection and detect.cl give
// together, and never stores the whitened spectra. It reads the spectra as columns.cl describes.
//
// The whitening matrix is upper triangular, in STEPS x STEPS blocks of 16 x 16, and it stays in
// registers. Each warp holds one long and one short row of blocks, so that all have the same work.
// One more warp holds the rows of up to 16 targets, and stores the scores. In each turn, the
// work-group stages a row of 16 pixels in local memory, multiplies the row before, and stores the
// scores of the row before that.
//
// The tensor cores multiply halves, twice as fast as TF32 numbers, which have the same 11 bits. So
// each factor is split in two, as in tensor.cl. As Ootomo and Yokota do, this kernel magnifies the
// low parts and sums their products separately. The host has scaled both the bands, by `factors`,
// and the weights by powers of two, to suit the range of a half.
//
// `weights` is [16 * (STEPS + 1)][16 * STEPS], with the targets last. STEPS is even.
// Range: (32 * (PAIRS + 1), parts) in work-groups of 32 * (PAIRS + 1) x 1.

#define PAIRS (STEPS / 2)
#define MAGNIFIED 2048.0f

// sum += a . b, for 16 pixels, 16 bands and 8 outputs across the warp. Its lane 4g + t gives the
// bands 4t to 4t + 3 of two pixels and of output g, and gets the outputs 2t and 2t + 1 of both.
INLINE float4 product(uint4 a, uint2 b, float4 sum) {
  __asm__ volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
      " {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
  return sum;
}

INLINE uint halves(float first, float second) {
  uint both;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(second), "f"(first));
  return both;
}

// The high parts of two numbers, and their low parts.
INLINE uint2 split(float first, float second) {
  uint high = halves(first, second);
  float a, b;
  __asm__("{ .reg .f16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b; }"
          : "=f"(a), "=f"(b)
          : "r"(high));
  return (uint2)(high, halves((first - a) * MAGNIFIED, (second - b) * MAGNIFIED));
}

// A row of pixels as the lanes read it: [block of bands][high or low parts][lane]. Lane 4g + t has
// two pixels, from column 4 * (g % 4) + 2 * (g / 4) on.
typedef uint4 Staged[STEPS][2][32];

INLINE void stage(const Share* share, const Four* samples, float ignore, local Staged* to) {
  int item = itemNumber();
  float4 v[4];
  UNROLLED(int n = 0; n < 4; n++) { v[n] = balanced(share, samples, n, ignore); }
  uint8 left = (uint8)(split(v[0].x, v[1].x), split(v[0].y, v[1].y), split(v[2].x, v[3].x),
                       split(v[2].y, v[3].y));
  uint8 right = (uint8)(split(v[0].z, v[1].z), split(v[0].w, v[1].w), split(v[2].z, v[3].z),
                        split(v[2].w, v[3].w));
  (*to)[item / 16][0][item % 16] = left.even;
  (*to)[item / 16][1][item % 16] = left.odd;
  (*to)[item / 16][0][item % 16 + 16] = right.even;
  (*to)[item / 16][1][item % 16 + 16] = right.odd;
}

// The products of a row with the w-th long row of blocks, and then with the w-th short one, if
// `paired`. Block k of the long row is held[k + 1], and that of the short one held[STEPS - 1 - k].
INLINE void multiply(local const Staged* row, uint4 (*held)[2], int w, bool paired, float4* sums) {
  int lane = itemNumber() % 32;
  float4 small[4];
  UNROLLED(int n = 0; n < 4; n++) { sums[n] = small[n] = 0; }
  UNROLLED(int k = STEPS - 1; k >= w; k--) {
    uint4 high = (*row)[k][0][lane];
    uint4 low = (*row)[k][1][lane];
    UNROLLED(int i = 0; i < 12; i++) {
      int n = i % 4;
      if (n < 2 || (paired && k >= STEPS - 1 - w)) {
        uint4 b = held[n < 2 ? k + 1 : STEPS - 1 - k][n % 2];
        if (i / 4 == 1) {
          sums[n] = product(high, b.lo, sums[n]);
        } else {
          small[n] = product(i < 4 ? high : low, i < 4 ? b.hi : b.lo, small[n]);
        }
      }
    }
  }
  UNROLLED(int n = 0; n < 4; n++) { sums[n] += small[n] * (1 / MAGNIFIED); }
}

// Each warp has its own copy of the products, so that no branch parts them. Copies of the whole
// loop would not fit the instruction cache.
#define AS_WARP(w)                                \
  case w:                                         \
    if (w < PAIRS) {                              \
      multiply(row, held, w, true, sums);         \
    }                                             \
    break;

// For each of a lane's two pixels, the squares of its share of the whitened spectrum.
INLINE float2 whiten(local const Staged* row, uint4 (*held)[2], const float2* bias, int warp) {
  float4 sums[4];
  switch (warp) {
    AS_WARP(1) AS_WARP(2) AS_WARP(3) AS_WARP(4) AS_WARP(5) AS_WARP(6)
    default:
      multiply(row, held, 0, true, sums);
  }
  float4 total = 0;
  UNROLLED(int n = 0; n < 4; n++) {
    float4 whitened = sums[n] + bias[n].xyxy;
    total += whitened * whitened;
  }
  return total.even + total.odd;
}

// Stores the scores of a lane's two pixels, or of as many as there is `room` for.
INLINE void score(local const float2 (*squares)[32], const float4* lengths, const float2* bias,
                  float unit, int targets, global float* to, long plane, int room) {
  int lane = itemNumber() % 32;
  float2 total = 0;
  UNROLLED(int w = 0; w < PAIRS; w++) { total += squares[w][lane]; }
  SUM_OF_FOUR(total.x, as_float)
  SUM_OF_FOUR(total.y, as_float)
  UNROLLED(int n = 0; n < 4; n++) {
    int target = n / 2 * 8 + lane % 4 * 2 + n % 2;
    if (target < max(1, targets) && room > 0) {
      float4 four = lengths[n / 2] + bias[n / 2].xyxy;
      float2 along = n % 2 == 0 ? four.even : four.odd;
      float2 result = total * unit;
      if (targets > 0) {
        result = total > 0 ? fmin(along * along / total, 1.0f) : total;
      }
      to[target * plane] = result.x;
      if (room > 1) {
        to[target * plane + 1] = result.y;
      }
    }
  }
}

#define BAND(n) (item / 16 * 16 + item % 4 * 4 + (n))

// A ribbon's first turns and its last multiply whatever is staged, and those results are not used.
__attribute__((reqd_work_group_size(32 * (PAIRS + 1), 1, 1))) kernel void tensorDistances(
    CUBE, global const float4* restrict weights, global const float2* restrict biases,
    global const float* restrict factors, float unit, int targets, global float* restrict scores) {
  local Staged staged[2];
  local float2 squares[2][PAIRS][32];
  int item = itemNumber();
  int lane = item % 32;
  int warp = warpNumber();
  int longRow = warp < PAIRS ? warp : STEPS;
  int shortRow = warp < PAIRS ? STEPS - 1 - warp : STEPS;

  uint4 held[STEPS + 1][2];
  UNROLLED(int i = 0; i < 2 * (STEPS + 1); i++) {
    int slot = i / 2;
    bool isShort = slot <= warp % PAIRS;
    int output = 16 * (isShort ? shortRow : longRow) + i % 2 * 8 + lane / 4;
    int k = isShort ? STEPS - 1 - slot : slot - 1;
    float4 four = weights[(output * STEPS + k) * 4 + lane % 4];
    held[slot][i % 2] = (uint4)(split(four.x, four.y), split(four.z, four.w)).xzyw;
  }
  float2 bias[4];
  UNROLLED(int n = 0; n < 4; n++) {
    bias[n] = biases[8 * (n < 2 ? longRow : shortRow) + n % 2 * 4 + lane % 4];
  }

  int end = firstStep(RIBBON_STEPS, 1);
  for (int step = firstStep(RIBBON_STEPS, 0); step < end;) {
    int left = step / rows * 16;
    int top = step % rows;
    int count = min(rows - top, end - step);
    step += count;
    if (warp == PAIRS) {
      int x = left + lane / 4 % 4 * 4 + lane / 16 * 2;
      float4 lengths[4] = {0, 0, 0, 0};
      for (int turn = 0; turn < count + 2; turn++) {
        if (turn >= 2) {
          score(squares[~turn & 1], lengths, bias, unit, targets,
                scores + ((top + turn - 2) * width + x), (long)rows * width, width - x);
        }
        if (targets > 0) {
          multiply(staged + (~turn & 1), held, 0, false, lengths);
        }
        MEET();
      }
      continue;
    }
    Share share;
    TAKE(share, left + item / 4 % 4 * 4, BAND)
    UNROLLED(int n = 0; n < 4; n++) {
      share.scale[n] *= factors[BAND(n)];
      share.offset[n] *= factors[BAND(n)];
    }
    Four samples[4];
    fetch(&share, top * rowStride, samples);
#pragma unroll 1
    for (int turn = 0; turn < count + 2; turn++) {
      long below = min(top + turn + 1, rows - 1) * rowStride;
      // A scheduler's two warps stage at different times, so that one is always multiplying.
      if (warp < 4) {
        stage(&share, samples, ignore, staged + (turn & 1));
        fetch(&share, below, samples);
      }
      squares[turn & 1][warp][lane] = whiten(staged + (~turn & 1), held, bias, warp);
      if (warp >= 4) {
        stage(&share, samples, ignore, staged + (turn & 1));
        fetch(&share, below, samples);
      }
      MEET();
    }
  }
}
