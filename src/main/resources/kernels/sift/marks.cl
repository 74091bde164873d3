// A set of numbers as bits, which can be filled in any order and read in rising order. It cannot
// overflow, and a number that comes twice counts once.
//
// Layout: blocks of 32 x 32 words, then a count for every 32 words, then a count for every block.
// All start as zeros.

#define FINE_COUNTS(blocks) (1024 * (blocks))
#define BLOCK_COUNTS(blocks) (1056 * (blocks))

static void set_mark(global uint *marks, int blocks, int bit) {
  uint flag = 1u << (bit & 31);
  if (!(atomic_or(marks + (bit >> 5), flag) & flag)) {
    atomic_inc(marks + FINE_COUNTS(blocks) + (bit >> 10));
    atomic_inc(marks + BLOCK_COUNTS(blocks) + (bit >> 15));
  }
}

// Replaces `length` counts by the sums of those before them, and appends the total.
// Launch: one group of SCAN_GROUP.
kernel void sum_counts(global uint *buffer, int start, int length) {
  local uint sums[SCAN_GROUP];
  global uint *counts = buffer + start;
  int id = get_local_id(0);
  int share = (length + SCAN_GROUP - 1) / SCAN_GROUP;
  int end = min(length, (id + 1) * share);
  uint own = 0;
  for (int i = id * share; i < end; i++) own += counts[i];
  uint sum = own;
  for (int distance = 1; distance < SCAN_GROUP; distance *= 2) {
    sums[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += id >= distance ? sums[id - distance] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == SCAN_GROUP - 1) counts[length] = sum;
  sum -= own;
  for (int i = id * share; i < end; i++) {
    uint count = counts[i];
    counts[i] = sum;
    sum += count;
  }
}

// Which of 32 counts holds *rank, which becomes a rank within it. No load waits for another.
static int locate(global const uint *words, bool are_bits, uint *rank) {
  int at = 0;
  uint sum = 0, passed = 0;
#pragma unroll
  for (int i = 0; i < 32; i++) {
    sum += are_bits ? popcount(words[i]) : words[i];
    at += sum <= *rank;
    passed = sum <= *rank ? sum : passed;
  }
  *rank -= passed;
  return at;
}

// The index of the set bit that has `rank` others before it, once the blocks' counts are summed.
static int nth_mark(global const uint *marks, int blocks, uint rank) {
  global const uint *sums = marks + BLOCK_COUNTS(blocks);
  int at = 0;
  for (int end = blocks; end - at > 1;) {
    int middle = (at + end) / 2;
    if (sums[middle] <= rank) at = middle; else end = middle;
  }
  rank -= sums[at];
  at = 32 * at + locate(marks + FINE_COUNTS(blocks) + 32 * at, false, &rank);
  at = 32 * at + locate(marks + 32 * at, true, &rank);
  uint word = marks[at];
  for (; rank > 0; rank--) word &= word - 1;
  return 32 * at + 31 - clz(word & -word);
}
