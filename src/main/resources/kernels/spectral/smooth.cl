// White balance and a filter along the bands, into planes of floats.
//
// Output j reads spans[j].y bands from spans[j].x on, with the taps from j * window on. The first
// tap weighs the first band, and the others weigh their band's difference from it.
//
// Range: (width, rows, bands). The windows of neighbouring bands meet in the cache.
kernel void smooth(CUBE, global const int2* restrict spans, global const float* restrict taps,
                   int window, global float* restrict planes) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int j = get_global_id(2);
  if (x >= width || y >= rows || j >= bands) {
    return;
  }
  global const SAMPLE* pixel = cube + origin + y * rowStride + (long)x * pixelStride;
  global const float* scale = FROM_COLUMN(scales, scaleColumns, x);
  global const float* offset = FROM_COLUMN(offsets, offsetColumns, x);
  int2 span = spans[j];
  float base = 0;
  float sum = 0;
  for (int t = 0; t < span.y; t++) {
    int b = span.x + t;
    float stored = pixel[slots[b] * bandStride];
    float value = stored * scale[b * scaleColumns] + offset[b * offsetColumns];
    value = stored == ignore ? NAN : value;
    if (t == 0) {
      base = value;
    } else {
      sum += taps[j * window + t] * (value - base);
    }
  }
  planes[((long)j * rows + y) * width + x] = sum + taps[j * window] * base;
}
