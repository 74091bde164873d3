// The spectral angle to each of some targets (Kruse et al., "The spectral image processing system
// (SIPS)", Remote Sensing of Environment 44, 1993). It comes from a spectrum's length along the
// target and its length across it. Unlike the cosine, the two together resolve small angles.
//
// One pass gives both. Band by band, Givens rotations turn the target onto a single axis. The same
// rotations leave the spectrum's length along the target on that axis, and the rest on the others.

// The bands that a work-item loads before it uses any.
#define BATCH 8

// `rotations` is [tile][band][cosine or sine][TILE].
// Range: (width / COLUMNS, rows, tiles). COLUMNS is 1 or 4, and a tile has TILE targets.
kernel void spectralAngles(CUBE, global const float* restrict rotations, int targets,
                           global float* restrict angles) {
  int x = get_global_id(0) * COLUMNS;
  int y = get_global_id(1);
  int first = get_global_id(2) * TILE;
  if (x >= width || y >= rows) {
    return;
  }
  rotations += 2 * first * bands;
  Values along[TILE];
  Values across[TILE];
  UNROLLED(int k = 0; k < TILE; k++) { along[k] = across[k] = 0; }
  for (int start = 0; start < bands; start += BATCH) {
    Samples samples[BATCH];
    UNROLLED(int b = 0; b < BATCH; b++) {
      samples[b] = *(global const Samples*)SAMPLE_AT(min(start + b, bands - 1), x, y);
    }
    UNROLLED(int b = 0; b < BATCH; b++) {
      int j = start + b;
      if (j < bands) {
        Values stored = WIDEN(samples[b]);
        Values value =
            stored * *(global const Values*)SCALE_AT(j, x) + *(global const Values*)OFFSET_AT(j, x);
#if IGNORE
        value = stored == ignore ? (Values)NAN : value;
#endif
        UNROLLED(int k = 0; k < TILE; k++) {
          float cosine = rotations[2 * j * TILE + k];
          float sine = rotations[(2 * j + 1) * TILE + k];
          Values rest = cosine * value - sine * along[k];
          along[k] = cosine * along[k] + sine * value;
          across[k] += rest * rest;
        }
      }
    }
  }
  long pixels = width * rows;
  int pixel = y * width + x;
  UNROLLED(int k = 0; k < TILE; k++) {
    if (first + k < targets) {
      Values angle = atan2(sqrt(across[k]), along[k]);
      *(global Values*)(angles + (first + k) * pixels + pixel) =
          isfinite(along[k]) && (along[k] != 0 || across[k] != 0) ? angle : (Values)NAN;
    }
  }
}
