// tensor_moments.cl for up to 224 bands of 16 bits that are used as they are stored. The tensor
// cores multiply the samples' high and low bytes as integers, which is exact, and several times
// quicker than doubles.
//
// A step is 32 pixels, in four pieces of 16 bytes that each lie in one row. A work-group copies it
// to local memory asynchronously, two steps before its use. Each warp sums two blocks of products.
//
// HIGH is the PTX type of the high bytes, and WORD the OpenCL type of 32 bits that is signed as
// they are. Range: (256 * work-groups that share the blocks, parts) in work-groups of 256 x 1.

#define MAX_BANDS 224

// The sums of so many steps fit 32 bits.
#define MAX_STEPS 1024

// sum += a . b, for 16 bands, 32 pixels and 8 bands across the warp. Its lane 4g + t gives piece t
// of the bands g and g + 8 of a, and of band g of b.
#define PRODUCT(typeA, typeB, upper, lower, b, sum)                                        \
  __asm__ volatile("mma.sync.aligned.m16n8k32.row.col.s32." typeA "." typeB ".s32"         \
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"      \
                   : "+r"(sum.x), "+r"(sum.y), "+r"(sum.z), "+r"(sum.w)                    \
                   : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(b.x), "r"(b.y))

// Four of the bytes of two words, by their numbers.
INLINE uint pickBytes(uint first, uint second, uint numbers) {
  __asm__("prmt.b32 %0, %0, %1, %2;" : "+r"(first) : "r"(second), "r"(numbers));
  return first;
}

// A piece's eight low bytes, and then its high bytes.
INLINE uint4 sorted(uint4 piece) {
  return (uint4)(pickBytes(piece.x, piece.y, 0x6420), pickBytes(piece.z, piece.w, 0x6420),
                 pickBytes(piece.x, piece.y, 0x7531), pickBytes(piece.z, piece.w, 0x7531));
}

// A block's first column and row, and its sums of the products with no, one and two high bytes.
typedef struct {
  int2 corner;
  uint4 sum[3][8];
} Block;

// A step is [band][piece].
INLINE void multiply(local const uint4* step, Block* block) {
  int lane = itemNumber() % 32;
  uint4 down[4];
  UNROLLED(int n = 0; n < 4; n++) { down[n] = sorted(step[4 * block->corner.y + 32 * n + lane]); }
  UNROLLED(int n = 0; n < 4; n++) {
    uint4 along = sorted(step[4 * block->corner.x + 32 * n + lane]);
    UNROLLED(int m = 0; m < 4; m += 2) {
      PRODUCT("u8", HIGH, down[m].lo, down[m + 1].lo, along.hi, block->sum[1][2 * m + n]);
      PRODUCT("u8", "u8", down[m].lo, down[m + 1].lo, along.lo, block->sum[0][2 * m + n]);
      PRODUCT(HIGH, HIGH, down[m].hi, down[m + 1].hi, along.hi, block->sum[2][2 * m + n]);
      PRODUCT(HIGH, "u8", down[m].hi, down[m + 1].hi, along.lo, block->sum[1][2 * m + n]);
    }
  }
}

INLINE void store(const Block* block, int bands, int side, global double* matrix) {
  int lane = itemNumber() % 32;
  UNROLLED(int i = 0; i < 16; i++) {
    int row = block->corner.y + i / 4 * 8 + lane / 4;
    int n = i / 8 * 4 + i % 4;
    double2 pair = 0;
    UNROLLED(int power = 2; power >= 0; power--) {
      uint2 words = i / 4 % 2 == 0 ? block->sum[power][n].lo : block->sum[power][n].hi;
      pair = 256 * pair + convert_double2(JOIN(JOIN(as_, WORD), 2)(words));
    }
    if (row < bands) {
      ((global double2*)(matrix + row * side + block->corner.x))[i % 4 * 4 + lane % 4] += pair;
    }
  }
}

// A work-item copies one piece of these bands. The one or two work-groups share their sums.
#define BAND(n) (item / 4 + 64 * (n))
#define SUMS(n) (((n) & (get_num_groups(0) - 1)) == get_group_id(0) && BAND(n) < bands)

// Starts copying a step. Pieces beyond the last are filled with zeros.
#define FETCH(step)                                                                              \
  if ((step) < last) {                                                                           \
    uint piece = min(4 * (step) + item % 4, pieces - 1);                                         \
    global const SAMPLE* from =                                                                  \
        cube + origin + piece / (width / 8u) * rowStride + piece % (width / 8u) * 8;             \
    UNROLLED(int n = 0; n < 4; n++) {                                                            \
      if (BAND(n) < bands) {                                                                     \
        __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"                \
                         :                                                                       \
                         : "r"((uint)(size_t)(ring[(step) % 3] + 256 * n + item)),               \
                           "l"(from + places[n] * bandStride),                                   \
                           "r"(4 * (step) + item % 4 < pieces ? 16 : 0)                          \
                         : "memory");                                                            \
      }                                                                                          \
    }                                                                                            \
  }                                                                                              \
  __asm__ volatile("cp.async.commit_group;" ::: "memory");

__attribute__((reqd_work_group_size(256, 1, 1))) kernel void integerProducts(
    CUBE, int side, global double* sums) {
  local uint4 ring[3][MAX_BANDS * 4];
  int item = itemNumber();
  int warp = warpNumber();
  global double* matrix = sums + (long)get_group_id(1) * side * side;
  int pieces = width / 8 * rows;
  int places[4];
  UNROLLED(int n = 0; n < 4; n++) { places[n] = slots[min(BAND(n), bands - 1)]; }

  int end = firstStep((pieces + 3) / 4, 1);
  for (int step = firstStep((pieces + 3) / 4, 0); step < end;) {
    int last = min(end, step + MAX_STEPS);
    Block blocks[2];
    UNROLLED(int b = 0; b < 2; b++) {
      blocks[b].corner = cornerOf(warp, b);
      UNROLLED(int i = 0; i < 24; i++) { blocks[b].sum[i / 8][i % 8] = 0; }
    }
    WORD totals[4] = {0, 0, 0, 0};
    barrier(CLK_LOCAL_MEM_FENCE);
    FETCH(step)
    FETCH(step + 1)
    for (; step < last; step++) {
      __asm__ volatile("cp.async.wait_group 1;" ::: "memory");
      barrier(CLK_LOCAL_MEM_FENCE);
      FETCH(step + 2)
      local const uint4* now = ring[step % 3];
      UNROLLED(int b = 0; b < 2; b++) {
        if (blocks[b].corner.y < bands) {
          multiply(now, blocks + b);
        }
      }
      UNROLLED(int n = 0; n < 4; n++) {
        if (SUMS(n)) {
          JOIN(SAMPLE, 8) eight = JOIN(JOIN(as_, SAMPLE), 8)(now[256 * n + item]);
          int4 four = convert_int4(eight.lo) + convert_int4(eight.hi);
          totals[n] += four.x + four.y + four.z + four.w;
        }
      }
    }
    UNROLLED(int b = 0; b < 2; b++) { store(blocks + b, bands, side, matrix); }
    // The last row of the matrix holds the sums of the bands, and the count.
    UNROLLED(int n = 0; n < 4; n++) {
      SUM_OF_FOUR(totals[n], JOIN(as_, WORD))
      if (SUMS(n) && item % 4 == 0) {
        matrix[bands * side + BAND(n)] += totals[n];
      }
    }
  }
  if (get_global_id(0) == 0 && get_global_id(1) == 0) {
    matrix[bands * side + bands] += 8.0 * pieces;
  }
}
