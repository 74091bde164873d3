// What the kernels for the tensor cores of NVIDIA's H100 share, after spectra.cl. Their work-groups
// have one axis and at most 256 work-items. Along the range's second axis, parts share the pixels.

#define INLINE __attribute__((always_inline)) inline

// A barrier that warps may reach at different places in the code, which barrier() does not allow.
#define MEET() __asm__ volatile("bar.sync 0;" ::: "memory")

// The mask tells the compiler that the number is small and not negative.
INLINE int itemNumber() {
  return get_local_id(0) & 255;
}

// Taking it from one lane tells the compiler that a warp never diverges on it.
INLINE int warpNumber() {
  int warp = itemNumber() / 32;
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(warp));
  return warp & 7;
}

// The sum over the lanes 4g to 4g + 3, of 32 bits or of a float.
#define SUM_OF_FOUR(value, as_type)                                     \
  UNROLLED(int mask = 1; mask < 4; mask *= 2) {                         \
    int other;                                                          \
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"   \
                     : "=r"(other)                                      \
                     : "r"(as_int(value)), "r"(mask));                  \
    value += as_type(other);                                            \
  }

// Where this work-group's part of some steps begins, or with `next`, where it ends.
int firstStep(long steps, int next) {
  return steps * (get_group_id(1) + next) / get_num_groups(1);
}

// For sums of products, the warps of a few work-groups take two blocks of 32 x 32 each, on and
// below the diagonal. This gives the first column and row of a warp's b-th block.
INLINE int2 cornerOf(int warp, int b) {
  int number = (warp + 8 * b) * get_num_groups(0) + get_group_id(0);
  int top = 0;
  while (number > top) {
    number -= ++top;
  }
  return 32 * (int2)(number, top);
}
