// moments.cl for NVIDIA's H100 and up to 256 bands, with the same sums. It reads the spectra where
// they lie, as columns.cl describes, and multiplies them on the tensor cores, in double precision.
//
// Each warp keeps two blocks of 32 x 32 products in registers, and a few work-groups share the
// blocks on and below the diagonal. In each turn, a work-group stages half a row of a ribbon in
// local memory, as doubles, and multiplies the half before. The blocks on the diagonal also sum the
// bands.
//
// Range: (256 * work-groups that share the blocks, parts) in work-groups of 256 x 1.

#define WARPS 8
#define MAX_BANDS 256

// sum += a . b, for 16 bands, 4 pixels and 8 bands across the warp. Its lane 4g + t gives pixel t
// of two bands of a and of one of b. It gets their products with the b of the lanes 8t and 8t + 4.
INLINE double4 product(double2 a, double b, double4 sum) {
  __asm__ volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6},"
      " {%0, %1, %2, %3};"
      : "+d"(sum.x), "+d"(sum.y), "+d"(sum.z), "+d"(sum.w)
      : "d"(a.x), "d"(a.y), "d"(b));
  return sum;
}

// Half a row: of each four columns, the first two or the last two.
typedef struct {
  // [column of the two][pair of bands][which four columns]
  double2 values[2][MAX_BANDS / 2 * 4];
  // A step leaves its number here if a pixel has no value: for that pixel, and for any of the 8.
  int lacking[12];
} Half;

// A block's first column and row, its products, and the sums of its rows' bands.
typedef struct {
  int2 corner;
  double4 sum[2][4];
  double2 own[2];
} Block;

INLINE void multiply(local const Half* from, Block* block, bool diagonal) {
  int lane = itemNumber() % 32;
  double2 down[2][2];
  double2 along[2][2];
  UNROLLED(int i = 0; i < 4; i++) {
    local const double2* values = from->values[i / 2] + 32 * (i % 2) + lane;
    down[i / 2][i % 2] = values[2 * block->corner.y];
    along[i / 2][i % 2] = diagonal ? down[i / 2][i % 2] : values[2 * block->corner.x];
  }
  UNROLLED(int i = 0; i < 16; i++) {
    int m = i / 4 % 2;
    int n = i % 4;
    if (!diagonal || n / 2 <= m) {
      double2 pair = along[i / 8][n / 2];
      block->sum[m][n] = product(down[i / 8][m], n % 2 == 0 ? pair.x : pair.y, block->sum[m][n]);
    }
  }
  UNROLLED(int m = 0; m < 2 && diagonal; m++) { block->own[m] += down[0][m] + down[1][m]; }
}

// Balances a row's samples, and starts to load those that lie so far below the first row.
INLINE void advance(const Share* share, Four* samples, float ignore, long below, float4* row) {
  UNROLLED(int n = 0; n < 4; n++) { row[n] = balanced(share, samples, n, ignore); }
  fetch(share, below, samples);
}

// Stages a work-item's share of the h-th half of a row.
INLINE void stage(const float4* row, int h, int step, local Half* to) {
  int item = itemNumber();
  float2 values[4];
  float2 zeros = 0;
  UNROLLED(int n = 0; n < 4; n++) {
    values[n] = h == 0 ? row[n].lo : row[n].hi;
    zeros += 0 * values[n];
  }
  UNROLLED(int n = 0; n < 4; n += 2) {
    to->values[0][16 * WARPS * n + item] = (double2)(values[n].x, values[n + 1].x);
    to->values[1][16 * WARPS * n + item] = (double2)(values[n].y, values[n + 1].y);
  }
  if (isnan(zeros.x + zeros.y)) {
    to->lacking[isnan(zeros.x) ? item % 4 : 8] = step;
    to->lacking[isnan(zeros.y) ? item % 4 + 4 : 8] = step;
    to->lacking[8] = step;
  }
}

// Zeroes the pixels that have no value. It returns 1 if this work-item's, of the 8, is one of them.
INLINE int leaveOut(local Half* in, int step) {
  int item = itemNumber();
  int own = in->lacking[item % 8] == step;
  UNROLLED(int i = 0; i < 4; i++) {
    if (in->lacking[item % 4 + i / 2 * 4] == step) {
      in->values[i / 2][32 * WARPS * (i % 2) + item] = 0;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return own;
}

// The products of bands beyond the last are never stored.
#define BAND(n) (item / 4 * 2 + (n) / 2 * 128 + (n) % 2)

__attribute__((reqd_work_group_size(32 * WARPS, 1, 1))) kernel void tensorProducts(
    CUBE, int side, global double* sums) {
  local Half halves[2];
  int item = itemNumber();
  int lane = item % 32;
  int warp = warpNumber();

  Block blocks[2];
  UNROLLED(int b = 0; b < 2; b++) {
    blocks[b].corner = cornerOf(warp, b);
    UNROLLED(int i = 0; i < 8; i++) { blocks[b].sum[i / 4][i % 4] = 0; }
    blocks[b].own[0] = blocks[b].own[1] = 0;
  }
  if (item < 18) {
    halves[item / 9].lacking[item % 9] = -1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each of the first 8 work-items counts one pixel of every half.
  int count = 0;
  int end = firstStep(RIBBON_STEPS, 1);
  for (int step = firstStep(RIBBON_STEPS, 0); step < end;) {
    int y = step % rows;
    int last = min(end, step - y + rows);
    count += 2 * (last - step);
    Share share;
    TAKE(share, step / rows * 16 + item % 4 * 4, BAND)
    Four samples[4];
    float4 row[4];
    fetch(&share, y * rowStride, samples);
    y = min(y + 1, rows - 1);
    advance(&share, samples, ignore, y * rowStride, row);
    stage(row, 0, step, halves);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (; step < last; step++) {
      y = min(y + 1, rows - 1);
      UNROLLED(int h = 0; h < 2; h++) {
        if (halves[h].lacking[8] == step) {
          count -= leaveOut(halves + h, step);
        }
        // A scheduler's two warps stage at different times, so that one is always multiplying.
        UNROLLED(int b = 0; b < 2; b++) {
          if (b == warp / 4 && step + h < last) {
            if (h == 1) {
              advance(&share, samples, ignore, y * rowStride, row);
            }
            stage(row, 1 - h, step + h, halves + 1 - h);
          }
          if (blocks[b].corner.y < bands) {
            if (blocks[b].corner.y == blocks[b].corner.x) {
              multiply(halves + h, blocks + b, true);
            } else {
              multiply(halves + h, blocks + b, false);
            }
          }
        }
        MEET();
      }
    }
  }

  // The last row of the matrix holds the sums of the bands, and the count.
  global double* matrix = sums + (long)get_group_id(1) * side * side;
  local double2* totals = halves[0].values[0];
  UNROLLED(int b = 0; b < 2; b++) {
    int top = blocks[b].corner.y;
    int left = blocks[b].corner.x;
    UNROLLED(int i = 0; i < 8; i++) {
      int row = top + i / 4 * 16 + lane / 4 * 2 + i % 2;
      double4 even = blocks[b].sum[i / 4][i & 2];
      double4 odd = blocks[b].sum[i / 4][(i & 2) + 1];
      if (row < bands) {
        global double4* fours = (global double4*)(matrix + row * side + left);
        double8 both = (double8)(even, odd);
        fours[(i & 2) * 2 + lane % 4] += i % 2 == 0 ? both.s0415 : both.s2637;
      }
    }
    UNROLLED(int m = 0; m < 2; m++) { totals[64 * warp + 32 * m + lane] = blocks[b].own[m]; }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top == left && top + lane < bands) {
      local const double2* parts = totals + item / 2 * 4;
      double2 pair = parts[0] + parts[1] + parts[2] + parts[3];
      matrix[bands * side + top + lane] += lane % 2 == 0 ? pair.x : pair.y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (item < 8) {
    halves[0].lacking[item] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0 && get_group_id(0) == 0) {
    for (int pixel = 0; pixel < 8; pixel++) {
      matrix[bands * side + bands] += halves[0].lacking[pixel];
    }
  }
}
