// Adds one quantity of the objects with labels from `first` to `first + count - 1` to their
// records, which are `stride` words apart. One work-group of COLUMNS items per tile; see sums.cl.
//
// The image may be a piece with a margin. `box` is the first row to measure, the row after the
// last, the first plane and the first column. `size` is that of the image, and then the column
// after the last. `origin` is the piece's place in the whole, and whether that is a volume.
//
// Method: a tile's parts are combined in a small hash table in local memory, so a huge object costs
// one set of global atomics per tile. A part that finds no room there goes straight to its record.
// The scheme is Kiln's own.

#define PROBES 4

kernel __attribute__((reqd_work_group_size(COLUMNS, 1, 1)))
void MEASURE(uint firstGroup, global const LABEL* restrict labels, int4 size, int4 box,
             uint4 origin, int first, uint count, global const void* restrict values,
             global const uint* restrict lookup, uint stride, uint productWords,
             global uint* records) {
  local uint owners[COLUMNS];
  local uint table[FIELDS * COLUMNS];
#ifdef PIXEL
  local PIXEL staged[ROWS * COLUMNS];
#else
  local uint* staged = 0;
#endif
  uint item = get_local_id(0);
  owners[item] = 0;
  for (int i = 0; i < FIELDS; i++) {
    table[i * COLUMNS + item] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint across = (size.w - box.w + COLUMNS - 1) / COLUMNS;
  uint down = (box.y - box.x + ROWS - 1) / ROWS;
  uint tile = firstGroup + get_group_id(0);
  int4 corner = (int4) (box.w + tile % across * COLUMNS, box.x + tile / across % down * ROWS,
                        box.z + tile / across / down, 0);
  uint4 inWhole = as_uint4(corner) + origin;
  Column column = {size, corner + (int4) (item, 0, 0, 0), 0, min(ROWS, box.y - corner.y)};
  column.index = ((size_t) corner.z * size.y + corner.y) * size.x + column.top.x;
  uint part[FIELDS];
  if (column.top.x < size.w) {
    global const LABEL* pixels = labels + column.index;
    uint objects[ROWS];
    uint left = 0;
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
      objects[y] = (uint) labelOf(pixels[(size_t) min(y, column.rows - 1) * size.x]) - first;
      left |= (uint) (objects[y] < count) << y;
    }
#ifdef PIXEL
    // The values are loaded with the labels, so that no object waits for memory.
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
      size_t index = column.index + (size_t) min(y, column.rows - 1) * size.x;
      staged[y * COLUMNS + item] = ((global const PIXEL*) values)[index];
    }
#endif
    left &= ~0u >> (ROWS - column.rows);
    while (left) {
      uint object = (uint) labelOf(pixels[(size_t) lowestBit(left) * size.x]) - first;
      uint rows = 0;
#pragma unroll
      for (int y = 0; y < ROWS; y++) {
        rows |= (uint) (objects[y] == object) << y;
      }
      gather(part, column, rows & left, labels, staged, lookup, (size_t) object * stride);
      left &= ~rows;
      uint hash = object * 0x9e3779b1u >> 26;
      int probe = 0;
      for (; probe < PROBES; probe++) {
        uint owner = atomic_cmpxchg(owners + (hash + probe) % COLUMNS, 0, object + 1);
        if (owner == 0 || owner == object + 1) {
          break;
        }
      }
      if (probe < PROBES) {
        combine(table + (hash + probe) % COLUMNS, part);
      } else {
        emit(records + (size_t) object * stride, productWords, part, inWhole, origin.w);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (owners[item]) {
#pragma unroll
    for (int i = 0; i < FIELDS; i++) {
      part[i] = table[i * COLUMNS + item];
    }
    emit(records + (size_t) (owners[item] - 1) * stride, productWords, part, inWhole, origin.w);
  }
}
