// Filters that read a few pixels of a plane for each result. Filters.java says what each gives.
//
// Method: despeckling is conservative smoothing, which is common practice. Roughness is the second
// difference along x and then y. A launch covers the results from `first` to `end`, and `size` is
// that of the input.

inline int3 positionOf(int at, int4 size) {
  int row = at / size.x;
  int plane = row / size.y;
  return (int3) (at - row * size.x, row - plane * size.y, plane);
}

// The steps to a pixel's two neighbours along an axis. At an edge, the other one counts twice.
inline int2 neighbourSteps(int position, int length) {
  int back = position > 0 ? -1 : min(1, length - 1);
  return (int2) (back, position < length - 1 ? 1 : back);
}

kernel void despeckle(int first, int end, global const ushort* restrict image, int4 size,
                      int margin, global ushort* restrict to) {
  int at = first + get_global_id(0);
  if (at < end) {
    int3 p = positionOf(at, size);
    int2 across = at + neighbourSteps(p.x, size.x);
    int2 down = at + neighbourSteps(p.y, size.y) * size.x;
    int4 around = (int4) (image[across.x], image[across.y], image[down.x], image[down.y]);
    int low = min(min(around.x, around.y), min(around.z, around.w));
    int2 highs = max(around.xz, around.yw);
    int tight = min(highs.x, highs.y);
    int own = image[at];
    int high = own - tight > margin + 2 * (tight - low) ? tight : max(highs.x, highs.y);
    to[at] = own == 0 || high == 0 ? own : clamp(own, low, high);
  }
}

kernel void thinOut(int first, int end, global const ushort* restrict image, int4 size,
                    int4 thinned, int4 steps, global ushort* restrict to) {
  int at = first + get_global_id(0);
  if (at < end) {
    int3 p = positionOf(at, thinned) * steps.xyz;
    to[at] = image[(p.z * size.y + p.y) * size.x + p.x];
  }
}

kernel void measureRoughness(int first, int end, global const ushort* restrict image, int4 size,
                             int4 blocks, int bin, global ushort* restrict to) {
  int at = first + get_global_id(0);
  if (at >= end) {
    return;
  }
  int side = 3 * bin;
  int3 p = positionOf(at, blocks);
  int sum = 0;
  int lowest = TOP;
  for (int y = 0; y < side; y++) {
    global const ushort* line = image + (p.z * size.y + p.y * side + y) * size.x + p.x * side;
    int bend = 0;
    for (int x = 0; x < bin; x++) {
      int3 cells = (int3) (line[x], line[x + bin], line[x + 2 * bin]);
      bend += cells.x - 2 * cells.y + cells.z;
      lowest = min(min(lowest, cells.x), min(cells.y, cells.z));
    }
    sum += y >= bin && y < 2 * bin ? -2 * bend : bend;
  }
  to[at] = lowest == 0 ? TOP : abs(sum) / (ROUGHNESS_DIVISOR * bin * bin);
}
