// The steps that work on planes of floats or class numbers.

// Subtracts each spectrum's mean if `centres`, and scales it to a Euclidean length, in place.
// Range: one work-item per pixel.
kernel void normalise(global float* planes, int pixels, int bands, int centres, float target) {
  int pixel = get_global_id(0);
  if (pixel >= pixels) {
    return;
  }
  global float* spectrum = planes + pixel;
  float mean = 0;
  if (centres) {
    for (long j = 0; j < bands; j++) {
      mean += spectrum[j * pixels] - spectrum[0];
    }
    mean = mean / bands + spectrum[0];
  }
  float squares = 0;
  for (long j = 0; j < bands; j++) {
    float difference = spectrum[j * pixels] - mean;
    squares += difference * difference;
  }
  float factor = target / sqrt(squares);
  for (long j = 0; j < bands; j++) {
    spectrum[j * pixels] = (spectrum[j * pixels] - mean) * factor;
  }
}

// bias + the sum of weight * exp(-|point - vector|^2), for 16 classes along the second dimension.
// vectors is [group][component][16 vectors], and weights [tile][vector][16 classes], zero-padded.
// A launch adds the groups from span.x to before span.y, and one that starts at 0 the bias.
// Range: (pixels, tiles).
kernel void rbf(global const float* restrict points, int pixels, int components,
                global const float16* restrict vectors, int groups, int2 span,
                global const float16* restrict weights, global const float* bias, int outputs,
                global float* restrict scores) {
  int pixel = get_global_id(0);
  int tile = get_global_id(1);
  if (pixel >= pixels) {
    return;
  }
  float each[16];
#pragma unroll
  for (int k = 0; k < 16; k++) {
    int output = min(tile * 16 + k, outputs - 1);
    each[k] = span.x == 0 ? bias[output] : scores[(long)output * pixels + pixel];
  }
  float16 sums = vload16(0, each);
  for (int g = span.x; g < span.y; g++) {
    float16 squares = 0;
    for (int c = 0; c < components; c++) {
      float16 difference = points[(long)c * pixels + pixel] - vectors[g * components + c];
      squares += difference * difference;
    }
    // An infinite distance gives NaN, which marks the pixel invalid.
    vstore16(exp(-squares) + squares * 0, 0, each);
#pragma unroll
    for (int v = 0; v < 16; v++) {
      sums += weights[(tile * groups + g) * 16 + v] * each[v];
    }
  }
  vstore16(sums, 0, each);
#pragma unroll
  for (int k = 0; k < 16; k++) {
    if (tile * 16 + k < outputs) {
      scores[(long)(tile * 16 + k) * pixels + pixel] = each[k];
    }
  }
}

// The verdict on a plane of scores for each class. Range: one work-item per pixel.
kernel void decide(global const float* scores, int pixels, int outputs, VERDICTS) {
  int pixel = get_global_id(0);
  if (pixel >= pixels) {
    return;
  }
  Ranking ranking = rankFirst(scores[pixel]);
  for (int k = 1; k < outputs; k++) {
    ranking = rankNext(ranking, scores[(long)k * pixels + pixel], k + 1);
  }
  storeVerdict(ranking, pixel, PASS_VERDICTS);
}

// The commonest of the class numbers 1 to `highest` around each pixel of the rows from `top` on,
// stored as its code. Most pixels' own class has half of the window, and needs no histogram, which
// is too large for registers. Range: (width, rows).
kernel void majority(global const uchar* restrict numbers, int width, int height, int top, int rows,
                     int radius, int highest, global const int* codes, int wide,
                     global uchar* classes) {
  int x = get_global_id(0);
  int y = top + get_global_id(1);
  if (x >= width || y >= top + rows) {
    return;
  }
  int2 from = max((int2)(x, y) - radius, 0);
  int2 to = min((int2)(x, y) + radius + 1, (int2)(width, height));
  int winner = numbers[(long)y * width + x];
  int most = 0;
  for (int v = from.y; v < to.y; v++) {
    for (int u = from.x; u < to.x; u++) {
      most += numbers[(long)v * width + u] == winner;
    }
  }
  if (winner != 0 && 2 * most < (to.x - from.x) * (to.y - from.y)) {
    ushort votes[256];
    for (int number = 0; number <= highest; number++) {
      votes[number] = 0;
    }
    for (int v = from.y; v < to.y; v++) {
      for (int u = from.x; u < to.x; u++) {
        votes[numbers[(long)v * width + u]]++;
      }
    }
    for (int number = 1; number <= highest; number++) {
      winner = votes[number] > most ? number : winner;
      most = max(most, (int)votes[number]);
    }
  }
  storeClass(classes, (long)y * width + x, wide, codes[winner]);
}
