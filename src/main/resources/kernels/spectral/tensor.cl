// project.cl for NVIDIA's A100 and H100, with the same arguments and tables. Plain multiply-adds
// take longer there than reading the cube does. On tensor cores, the reading sets the time.
//
// A tensor core multiplies TF32 numbers, which have 11 significant bits. So each factor is split
// into a high and a low part, and three products (all but low x low) keep about 21 bits of each
// term. For such splitting, see Ootomo and Yokota, "Recovering single precision accuracy from
// Tensor Cores while surpassing the FP32 theoretical peak performance", International Journal of
// High Performance Computing Applications 36(4), 2022. This kernel adds all three products in one
// sum.
//
// A work-group takes ACROSS x (DOWN * ROWS) pixels, in steps of 8 bands. It copies each step's
// samples, scaling and weights to local memory asynchronously, AHEAD steps before their use. A warp
// takes 32 x ROWS pixels. Its lane 4g + t reads the g-th four columns of bands t and t + 4, and
// ends up with the outputs 2t and 2t + 1 of every 8 for those pixels.
//
// Range: (width, rows / ROWS, tiles) in work-groups of ACROSS x DOWN. Rows are multiples of 16
// bytes.

#define OCTETS (TILE / 8)
#define TF32_BITS 0xffffe000u

// sum += a . b, for 16 pixels, 8 bands and 8 outputs across the warp.
float4 product(float4 a, float2 b, float4 sum) {
  __asm__ volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
      " {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(as_uint(a.x)), "r"(as_uint(a.y)), "r"(as_uint(a.z)), "r"(as_uint(a.w)),
        "r"(as_uint(b.x)), "r"(as_uint(b.y)));
  return sum;
}

// Swaps a value with the lane whose number differs in the bits of the mask.
int exchange(int value, int laneMask) {
  __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(laneMask));
  return value;
}

// Two lanes each hold partial rankings of the same two pixels, a and b. The lower lane returns the
// merged ranking of a, and the upper lane that of b. A tie goes to the lower class.
Ranking merge(Ranking a, Ranking b, int t, int laneMask) {
  bool upper = t & laneMask;
  Ranking own = {upper ? b.best : a.best, upper ? b.second : a.second, upper ? b.number : a.number};
  float best = as_float(exchange(as_int(upper ? a.best : b.best), laneMask));
  float second = as_float(exchange(as_int(upper ? a.second : b.second), laneMask));
  int number = exchange(upper ? a.number : b.number, laneMask);
  bool beaten = best > own.best || (best == own.best && number < own.number);
  own.second = fmax(fmax(own.second, second), fmin(own.best, best));
  own.number = own.number == 0 ? 0 : beaten ? number : own.number;
  own.best = beaten ? best : own.best;
  return own;
}

// Which output a lane's n-th sum is, and that sum for one of its pixels.
#define OUTPUT(n) (tile * TILE + (n) / 2 * 8 + 2 * t + (n) % 2)
#define SUM(r, c, n) pick(sums[r][(c) / 2][(n) / 2], (c) % 2 * 2 + (n) % 2)

float pick(float4 four, int i) {
  return i == 0 ? four.x : i == 1 ? four.y : i == 2 ? four.z : four.w;
}

// A stage holds, in pieces of 16 bytes, the samples, scales, offsets and weights of 8 bands. The
// padding puts the bands that a warp reads at once in different banks.
#define PER_PIECE (16 / (int)sizeof(SAMPLE))
#define ROW_PIECES (ACROSS / PER_PIECE)
#define SAMPLE_PIECES (ROW_PIECES * ROWS * DOWN)
#define TABLE_PIECES (ACROSS / 4)
#define BAND_ITEMS (ACROSS * DOWN / 8)
#define SHARE(pieces) (((pieces) + BAND_ITEMS - 1) / BAND_ITEMS)

typedef struct {
  uint4 samples[8][SAMPLE_PIECES + 2];
  float4 scaling[8][2 * TABLE_PIECES + 2];
  float4 weights[8][TILE / 4];
} Stage;

// Starts copying 16 bytes. The hint L2::128B fetches the whole cache line, whose other bytes the
// next work-group is about to read.
void copyLater(local void* to, global const void* from) {
  __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;"
                   :
                   : "r"((uint)(size_t)to), "l"(from)
                   : "memory");
}

// The i-th piece of band j's row of a table.
#define PIECE_OF(table, columns) \
  (table + (min(j, bands - 1) * columns + min(left + 4 * i, columns - 4)))

// Starts copying a step into a stage. Each band has BAND_ITEMS work-items to copy it.
#define FETCH(stage, step)                                                                         \
  if ((step) < steps) {                                                                            \
    int j = 8 * (step) + band;                                                                     \
    local Stage* to = ring + (stage);                                                              \
    UNROLLED(int k = 0; k < SHARE(SAMPLE_PIECES); k++) {                                           \
      if (piece + k * BAND_ITEMS < SAMPLE_PIECES) {                                                \
        copyLater(&to->samples[band][piece + k * BAND_ITEMS], line[k] + slot * bandStride);        \
      }                                                                                            \
    }                                                                                              \
    UNROLLED(int k = 0; k < SHARE(TABLE_PIECES); k++) {                                            \
      int i = piece + k * BAND_ITEMS;                                                              \
      if (i < scalePieces) {                                                                       \
        copyLater(&to->scaling[band][i], PIECE_OF(scales, scaleColumns));                          \
      }                                                                                            \
      if (i < offsetPieces) {                                                                      \
        copyLater(&to->scaling[band][TABLE_PIECES + i], PIECE_OF(offsets, offsetColumns));         \
      }                                                                                            \
    }                                                                                              \
    if (piece < TILE / 4) {                                                                        \
      copyLater(&to->weights[band][piece], weights + (j * TILE + 4 * piece));                      \
    }                                                                                              \
    slot = slots[min(j + 8, bands - 1)];                                                           \
  }                                                                                                \
  __asm__ volatile("cp.async.commit_group;" ::: "memory");

kernel void project(CUBE, global const float* restrict weights, int outputs, int lag,
                    global float* scores, DECISION) {
  local Stage ring[AHEAD + 1];
  int tile = get_global_id(2);
  int zeros = max(0, tile * TILE - lag) / 8 * 8;
  int table = (bands + 7) / 8 * 8 * TILE;
  global const float* bias = weights + (int)get_global_size(2) * table;
  weights += tile * table + zeros * TILE;
  SKIP_BANDS(zeros)
  int steps = (bands + 7) / 8;

  // Pieces beyond the edge repeat the last one, because a product needs every lane of the warp.
  int left = get_global_id(0) - get_local_id(0);
  int top = (get_global_id(1) - get_local_id(1)) * ROWS;
  uint item = get_local_id(1) * ACROSS + get_local_id(0);
  int band = item / BAND_ITEMS;
  int piece = item % BAND_ITEMS;
  global const SAMPLE* line[SHARE(SAMPLE_PIECES)];
  UNROLLED(int k = 0; k < SHARE(SAMPLE_PIECES); k++) {
    int i = piece + k * BAND_ITEMS;
    line[k] = cube + origin + min(top + i / ROW_PIECES, rows - 1) * rowStride +
              min(left + i % ROW_PIECES * PER_PIECE, width - PER_PIECE);
  }
  // A table whose columns are alike is copied only once: many copies of one address are slow.
  int scalePieces = scaleColumns == width ? TABLE_PIECES : 1;
  int offsetPieces = offsetColumns == width ? TABLE_PIECES : 1;
  int slot = slots[min(band, bands - 1)];
  UNROLLED(int a = 0; a < AHEAD; a++) { FETCH(a, a) }

  int t = get_local_id(0) % 4;
  int g = get_local_id(0) % 32 / 4;
  int quad = get_local_id(0) / 4;
  float4 sums[ROWS][2][OCTETS];
  UNROLLED(int n = 0; n < OCTETS; n++) {
    float4 initial = vload2(0, bias + OUTPUT(2 * n)).xyxy;
    UNROLLED(int r = 0; r < ROWS; r++) { sums[r][0][n] = sums[r][1][n] = initial; }
  }
  for (int step = 0, now = 0, spent = AHEAD; step < steps; step++) {
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(AHEAD - 1) : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    FETCH(spent, step + AHEAD)
    local const Stage* stage = ring + now;
    spent = now;
    now = now == AHEAD ? 0 : now + 1;

    float4 values[2][ROWS];
    UNROLLED(int h = 0; h < 2; h++) {
      local const PACKED* samples = (local const PACKED*)stage->samples[t + 4 * h];
      float4 scale = stage->scaling[t + 4 * h][min(quad, scalePieces - 1)];
      float4 offset = stage->scaling[t + 4 * h][TABLE_PIECES + min(quad, offsetPieces - 1)];
      UNROLLED(int r = 0; r < ROWS; r++) {
        float4 stored = UNPACK(samples[((int)get_local_id(1) * ROWS + r) * (ACROSS / 4) + quad]);
        values[h][r] = stored * scale + offset;
#if IGNORE
        values[h][r] = stored == ignore ? (float4)NAN : values[h][r];
#endif
      }
    }
    float2 high[OCTETS];
    float2 low[OCTETS];
    UNROLLED(int n = 0; n < OCTETS; n++) {
      local const float* weight = (local const float*)stage->weights[t] + 8 * n + g;
      float2 whole = (float2)(weight[0], weight[4 * TILE]);
      high[n] = as_float2(as_uint2(whole) & TF32_BITS);
      low[n] = whole - high[n];
    }
    UNROLLED(int i = 0; i < 2 * ROWS; i++) {
      float8 both = (float8)(values[0][i / 2], values[1][i / 2]);
      float4 value = i % 2 == 0 ? both.s0145 : both.s2367;
      float4 upper = as_float4(as_uint4(value) & TF32_BITS);
      UNROLLED(int n = 0; n < OCTETS; n++) {
        float4 sum = product(value - upper, high[n], sums[i / 2][i % 2][n]);
        sums[i / 2][i % 2][n] = product(upper, high[n], product(upper, low[n], sum));
      }
    }
  }

  int x = left + 4 * quad;
  int y = get_global_id(1) * ROWS;
  UNROLLED(int r = 0; r < ROWS; r++) {
    bool inside = x < width && y + r < rows;
    int pixel = (y + r) * width + x;
    if (scores) {
      UNROLLED(int n = 0; n < 2 * OCTETS; n++) {
        if (inside && OUTPUT(n) < outputs) {
          *(global float4*)(scores + (long)OUTPUT(n) * width * rows + pixel) =
              (float4)(SUM(r, 0, n), SUM(r, 1, n), SUM(r, 2, n), SUM(r, 3, n));
        }
      }
    } else {
      Ranking parts[4];
      UNROLLED(int c = 0; c < 4; c++) {
        // A sample that is not finite spoils every sum, even one whose weights are padding. So
        // each lane can tell from its own first sum whether the pixel is valid.
        Ranking ranking = {-INFINITY, -INFINITY, isfinite(SUM(r, c, 0)) ? 1 : 0};
        UNROLLED(int n = 0; n < 2 * OCTETS; n++) {
          float score = OUTPUT(n) < outputs ? SUM(r, c, n) : -INFINITY;
          ranking = rankNext(ranking, score, OUTPUT(n) + 1);
        }
        parts[c] = ranking;
      }
      Ranking own = merge(merge(parts[0], parts[1], t, 1), merge(parts[2], parts[3], t, 1), t, 2);
      if (inside) {
        storeDecision(own, pixel + t, PASS_DECISION);
      }
    }
  }
}
