// What the labelling kernels share.
//
// The foreground is a mask of 32-pixel words, lowest bit first, and each row begins a new word.
// `grid` is (width, height, depth, words per row). A run is a stretch of foreground within a word.
// With BY_VALUE a run also ends where the value changes, and a second plane of words, after the
// mask, marks the first pixel of each run.
//
// Runs are the nodes of a union-find forest. Run k of a word is node 32 * word + k, so nodes are in
// the order of their first pixels, and the root of a tree is always its lowest node. A node's
// parent is stored at k * words + word: neighbouring work-items touch neighbouring addresses, and
// the planes of runs that a smooth image lacks are never touched. A root holds ROOT or more.
//
// A large image takes several launches of each kernel. The first argument, `firstGroup`, is the
// number of work-groups in those before.

#define RUNS (BY_VALUE ? 32 : 16)
#define ROOT 0x80000000u

inline uint wordsOf(int4 grid) {
  return (uint) grid.w * grid.y * grid.z;
}

// The index of a word's first pixel, and how many pixels it has.
inline uint2 spanOf(uint word, int4 grid) {
  uint row = word / grid.w;
  uint x = (word - row * grid.w) * 32;
  return (uint2) (row * grid.x + x, min(32u, grid.x - x));
}

inline uint startsOf(uint bits, global const uint* mask, uint word, uint words) {
  return BY_VALUE ? mask[words + word] : bits & ~(bits << 1);
}

// The last run that starts at or before pixel x.
inline uint runAt(uint starts, uint x) {
  return popcount(starts << (31 - x)) - 1;
}

inline uint highestBit(uint bits) {
  return 31 - clz(bits);
}

inline uint lowestBit(uint bits) {
  return highestBit(bits & -bits);
}

inline uint slotOf(uint node, uint words) {
  return (node & 31) * words + (node >> 5);
}
