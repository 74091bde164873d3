// The formulas that Formula.java describes, and one sum over two images.
//
// Method: arithmetic on each pixel by itself, and a reduction. They follow no paper. A launch of a
// formula covers the pixels from `first` to `end`.

#define LEVELS global const ushort* restrict
#define CONSTANTS_AND_RESULT int4 k, global ushort* restrict to
#define EACH_PIXEL(formula)         \
  int i = first + get_global_id(0); \
  if (i < end) {                    \
    to[i] = (formula);              \
  }

kernel void differenceOfLevels(int first, int end, LEVELS a, LEVELS b, CONSTANTS_AND_RESULT) {
  EACH_PIXEL(sub_sat(a[i], b[i]))
}

kernel void replaceMissing(int first, int end, LEVELS a, LEVELS b, CONSTANTS_AND_RESULT) {
  EACH_PIXEL(b[i] == 0 ? k.x : a[i])
}

kernel void markPresent(int first, int end, LEVELS a, CONSTANTS_AND_RESULT) {
  EACH_PIXEL(a[i] == 0 ? 0 : TOP)
}

kernel void reweight(int first, int end, LEVELS a, LEVELS b, CONSTANTS_AND_RESULT) {
  EACH_PIXEL(min((uint) TOP, a[i] * (uint) TOP / max(1u, (uint) b[i])))
}

kernel void markForeground(int first, int end, LEVELS a, LEVELS b, CONSTANTS_AND_RESULT) {
  EACH_PIXEL(a[i] > k.x && b[i] > k.y && 256 * (a[i] - k.z) > k.w * (b[i] - k.z))
}

kernel void markEither(int first, int end, global const int* restrict a, LEVELS b,
                       CONSTANTS_AND_RESULT) {
  EACH_PIXEL((a[i] | b[i]) != 0)
}

kernel void scaleToLevels(int first, int end, global const float* restrict a,
                          CONSTANTS_AND_RESULT) {
  EACH_PIXEL((int) fmin(a[i] * as_float(k.x), (float) k.y))
}

kernel void addRatio(int first, int end, LEVELS a, LEVELS b, LEVELS c, CONSTANTS_AND_RESULT) {
  EACH_PIXEL(a[i] == 0 ? 0 : a[i] + k.x * b[i] / max(k.y, (int) c[i]))
}

// Each work-group sums the squares of the positive a - b - offset over SUM_PIXELS pixels, and
// stores the sum as two words, the lower first.
kernel __attribute__((reqd_work_group_size(SUM_GROUP, 1, 1)))
void sumExcess(int firstGroup, int pixels, LEVELS a, LEVELS b, int offset,
               global uint2* restrict sums) {
  local ulong parts[SUM_GROUP];
  int group = firstGroup + get_group_id(0);
  int item = get_local_id(0);
  int end = min(pixels, (group + 1) * SUM_PIXELS);
  ulong sum = 0;
  for (int i = group * SUM_PIXELS + item; i < end; i += SUM_GROUP) {
    uint excess = max(0, a[i] - b[i] - offset);
    sum += excess * excess;
  }
  parts[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) {
    for (int i = 1; i < SUM_GROUP; i++) {
      sum += parts[i];
    }
    sums[group] = (uint2) ((uint) sum, (uint) (sum >> 32));
  }
}
