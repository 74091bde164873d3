// The layout of a pyramid in one buffer of floats, as DevicePyramid.java has it: octave after
// octave, level after level, in rows padded to 32 samples. Kernels derive it from the first
// octave's size. One launch can cover several octaves: tiles count through the first, then through
// the next.

typedef struct {
  int index;
  int width;
  int height;
  int pitch;
  int size;    // Samples per level.
  int before;  // The sum of the sizes of the earlier octaves.
} Octave;

static Octave make_octave(int index, int width, int height, int before) {
  int pitch = (width + 31) & ~31;
  Octave octave = {index, width, height, pitch, pitch * height, before};
  return octave;
}

static Octave next_octave(Octave o) {
  return make_octave(o.index + 1, o.width >> 1, o.height >> 1, o.before + o.size);
}

static Octave nth_octave(int width, int height, int index) {
  Octave o = make_octave(0, width, height, 0);
  while (o.index < index) o = next_octave(o);
  return o;
}

static int level_start(Octave o, int levels, int level) {
  return o.before * levels + level * o.size;
}

// Moves *o on to the octave of a tile, and returns the tile's corner.
static int2 find_tile(Octave *o, uint tile, int tile_width, int tile_height) {
  for (;;) {
    uint columns = (uint)(o->width + tile_width - 1) / tile_width;
    uint tiles = columns * ((uint)(o->height + tile_height - 1) / tile_height);
    if (tile < tiles) return (int2)(tile % columns * tile_width, tile / columns * tile_height);
    tile -= tiles;
    *o = next_octave(*o);
  }
}

// An index mirrored about the first or last sample, and held there if it is still outside.
static int mirror(int index, int size) {
  int positive = max(index, -index);
  return max(0, min(positive, 2 * (size - 1) - positive));
}
