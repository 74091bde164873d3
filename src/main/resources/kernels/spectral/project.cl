// The linear projection weights . spectrum + bias of each pixel, as a matrix product that is
// blocked in registers. The host has multiplied the filter, the PCA and a linear classifier into
// the one matrix of weights. That, and the blocking below, are Kiln's own.
//
// Each sample is read once for a tile of TILE outputs. The outputs go to planes of `scores`. If
// that is null, they fit one tile and go straight into the decision. `weights` is
// [tile][band][TILE], padded with zeros to whole tiles and to a multiple of 8 bands, and the biases
// follow. Output k has no weights before band k - lag, so a triangular matrix takes half the time.
//
// A work-item holds the sums of COLUMNS x ROWS pixels in registers, and its rows share the white
// balance. While the cube streams from global memory, even a cached load has to wait behind it. So
// samples, scales and offsets are loaded AHEAD bands before their use, and the weights and the
// bands' places are copied to local memory, `chunk` bands at a time.
//
// Range: (width / COLUMNS, rows / ROWS, tiles). COLUMNS is 1 or 4.

typedef JOIN(float, TILE) Scores;

#if COLUMNS == 1
typedef float Values;
#else
typedef float4 Values;
#endif

// Band j starts PLACE(j) * bandStride bytes into the cube. Both factors have 32 bits, which makes
// their product cheaper.
#define PLACE(j) (slots[min(j, bands - 1)] * (uint)sizeof(SAMPLE))

// Loads band j's samples, scales and offsets into the a-th set of registers.
#define FETCH(a, j, place)                                                                  \
  UNROLLED(int r = 0; r < ROWS; r++) {                                                      \
    samples[a][r] = *(global const PACKED*)(line[r] + (ulong)(place) * (uint)bandStride);   \
  }                                                                                         \
  scale[a] = *(global const Values*)(ownScales + (uint)(min(j, bands - 1) * scaleColumns)); \
  offset[a] = *(global const Values*)(ownOffsets + (uint)(min(j, bands - 1) * offsetColumns));

kernel void project(CUBE, global const float4* restrict weights, int outputs, int lag,
                    global float* scores, DECISION, local float4* staged, local uint* places,
                    int chunk) {
  int x = get_global_id(0) * COLUMNS;
  int y = get_global_id(1) * ROWS;
  int tile = get_global_id(2);
  int zeros = max(0, tile * TILE - lag) / 8 * 8;
  int table = (bands + 7) / 8 * 8 * (TILE / 4);
  global const float* bias = (global const float*)(weights + (int)get_global_size(2) * table);
  weights += tile * table + zeros * (TILE / 4);
  SKIP_BANDS(zeros)
  int padded = (bands + 7) / 8 * 8;
  int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  int items = get_local_size(0) * get_local_size(1);

  // Work-items beyond the edge repeat the last pixels, so that all reach the barriers.
  int left = min(x, width - COLUMNS);
  global const float* ownScales = FROM_COLUMN(scales, scaleColumns, left);
  global const float* ownOffsets = FROM_COLUMN(offsets, offsetColumns, left);
  global const char* line[ROWS];
  Scores sums[ROWS][COLUMNS];
  UNROLLED(int r = 0; r < ROWS; r++) {
    long at = origin + min(y + r, rows - 1) * rowStride + (long)left * pixelStride;
    line[r] = (global const char*)(cube + at);
    UNROLLED(int c = 0; c < COLUMNS; c++) { sums[r][c] = JOIN(vload, TILE)(tile, bias); }
  }
  PACKED samples[AHEAD][ROWS];
  Values scale[AHEAD];
  Values offset[AHEAD];
  UNROLLED(int a = 0; a < AHEAD; a++) { FETCH(a, a, PLACE(a)) }

  for (int start = 0; start < padded; start += chunk) {
    int count = min(chunk, padded - start);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item; i < count * (TILE / 4); i += items) {
      staged[i] = weights[start * (TILE / 4) + i];
    }
    for (int i = item; i < count; i += items) {
      places[i] = PLACE(start + i + AHEAD);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < count; j += AHEAD) {
      UNROLLED(int a = 0; a < AHEAD; a++) {
        Values values[ROWS];
        UNROLLED(int r = 0; r < ROWS; r++) {
          Values stored = UNPACK(samples[a][r]);
          values[r] = stored * scale[a] + offset[a];
#if IGNORE
          values[r] = stored == ignore ? (Values)NAN : values[r];
#endif
        }
        FETCH(a, start + j + a + AHEAD, places[j + a])
        local const float4* parts = staged + (j + a) * (TILE / 4);
#if TILE == 8
        Scores weight = (Scores)(parts[0], parts[1]);
#else
        Scores weight = (Scores)(parts[0], parts[1], parts[2], parts[3]);
#endif
        UNROLLED(int r = 0; r < ROWS; r++) {
#if COLUMNS == 1
          sums[r][0] += weight * values[r];
#else
          sums[r][0] += weight * values[r].x;
          sums[r][1] += weight * values[r].y;
          sums[r][2] += weight * values[r].z;
          sums[r][3] += weight * values[r].w;
#endif
        }
      }
    }
  }

  UNROLLED(int p = 0; p < ROWS * COLUMNS; p++) {
    if (x < width && y + p / COLUMNS < rows) {
      int pixel = (y + p / COLUMNS) * width + x + p % COLUMNS;
      float sum[TILE];
      JOIN(vstore, TILE)(sums[p / COLUMNS][p % COLUMNS], 0, sum);
      if (scores) {
        UNROLLED(int k = 0; k < TILE; k++) {
          if (tile * TILE + k < outputs) {
            scores[(long)(tile * TILE + k) * width * rows + pixel] = sum[k];
          }
        }
      } else {
        Ranking ranking = rankFirst(sum[0]);
        UNROLLED(int k = 1; k < TILE; k++) {
          ranking = rankNext(ranking, k < outputs ? sum[k] : -INFINITY, k + 1);
        }
        storeDecision(ranking, pixel, PASS_DECISION);
      }
    }
  }
}
