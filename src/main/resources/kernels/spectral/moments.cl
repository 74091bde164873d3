// Sums of spectra and of their products, in double precision. The host makes the covariance matrix
// from them, for a principal component analysis (Pearson, "On lines and planes of closest fit to
// systems of points in space", Philosophical Magazine 2(11), 1901). The sums are a matrix product
// of the planes with their transpose, in blocks that are staged in local memory.

// Appends a plane of ones, and zeroes the pixels that have a value that is not finite. The products
// with that plane are then the sums and the count. Range: one work-item per pixel.
kernel void mask(global float* planes, int pixels, int bands) {
  int pixel = get_global_id(0);
  if (pixel >= pixels) {
    return;
  }
  bool valid = true;
  for (long j = 0; j < bands; j++) {
    valid = valid && isfinite(planes[j * pixels + pixel]);
  }
  for (long j = 0; !valid && j < bands; j++) {
    planes[j * pixels + pixel] = 0;
  }
  planes[(long)bands * pixels + pixel] = valid ? 1 : 0;
}

#define BLOCK 32
#define DEPTH 16

// Adds the products of `count` planes to `sums`, which is [part][side][side]. Blocks above the
// diagonal are left out. Each partial sum takes its own pixels, DEPTH at a time, so the order of
// the additions does not depend on timing.
// Range: (side / 4, side / 4, parts) in work-groups of 8 x 8. A work-item sums 4 x 4 products.
kernel void products(global const float* restrict planes, int pixels, int count, int side,
                     global double* sums) {
  local double down[DEPTH][BLOCK + 1];
  local double across[DEPTH][BLOCK + 1];
  int u = get_local_id(0);
  int v = get_local_id(1);
  int left = get_group_id(0) * BLOCK;
  int top = get_group_id(1) * BLOCK;
  int part = get_global_id(2);
  int end = left <= top ? pixels : 0;
  double4 sum[4] = {0, 0, 0, 0};
  for (int start = part * DEPTH; start < end; start += get_global_size(2) * DEPTH) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = v * 8 + u; i < DEPTH * BLOCK; i += 64) {
      int pixel = start + i % DEPTH;
      long row = top + i / DEPTH;
      long column = left + i / DEPTH;
      bool inside = pixel < pixels;
      down[i % DEPTH][i / DEPTH] = inside && row < count ? planes[row * pixels + pixel] : 0;
      across[i % DEPTH][i / DEPTH] = inside && column < count ? planes[column * pixels + pixel] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int p = 0; p < DEPTH; p++) {
      double4 columns = vload4(u, across[p]);
#pragma unroll
      for (int r = 0; r < 4; r++) {
        sum[r] += down[p][4 * v + r] * columns;
      }
    }
  }
#pragma unroll
  for (int r = 0; r < 4; r++) {
    global double* row = sums + ((long)part * side + top + 4 * v + r) * side + left;
    vstore4(vload4(u, row) + sum[r], u, row);
  }
}

// Adds the partial sums in order, into a lower triangle whose rows follow each other with no gaps.
// Range: (count, count).
kernel void addParts(global const double* restrict sums, int side, int parts,
                     global double* restrict triangle) {
  int column = get_global_id(0);
  long row = get_global_id(1);
  if (column <= row) {
    double sum = 0;
    for (long part = 0; part < parts; part++) {
      sum += sums[(part * side + row) * side + column];
    }
    triangle[row * (row + 1) / 2 + column] = sum;
  }
}
