// Linear blending of shifted tiles: each tile's weight rises from its edges, so seams fade out.
// A tile is corrected for shading, then moved by its fraction of a pixel with linear interpolation.
// The host defines the types TILE and RESULT, and INTEGER_RESULT as 0 or 1.
// A rectangle is an int4 of x, y, width and height, in the tile's pixels.

// The Java engine rounds after each operation too.
#pragma OPENCL FP_CONTRACT OFF

#define JOIN_(left, right) left##right
#define JOIN(left, right) JOIN_(left, right)

// The order of kiln.stitch.Blend.
enum { LINEAR, MAX, NONE };

float corrected(global const TILE *pixels, int4 window, int2 size, int x, int y, int slice,
                int plane, global const float *gains, global const float *biases) {
    const float value = pixels[(slice * window.w + y - window.y) * window.z + x - window.x];
    if (plane < 0) return value;
    const long at = ((long) plane * size.y + y) * size.x + x;
    return value * gains[at] + biases[at];
}

// Adds a part of a tile to each pixel's value and weight. One work-item per pixel.
// tile holds the width, the height, and the side of the neighbour that is mixed in along x and y.
// slices holds the places in the window of the slice and its neighbour, then their shading planes.
kernel void blend_tile(global const TILE *pixels, int4 window, int4 part, int4 tile, float4 share,
                       int4 slices, float sliceWeight, global const float *gains,
                       global const float *biases, global float2 *sums, int4 target, int blend) {
    if (get_global_id(0) >= part.z || get_global_id(1) >= part.w) return;
    const int2 own = part.xy + (int2)(get_global_id(0), get_global_id(1));
    const int2 other = clamp(own + tile.zw, (int2)(0), tile.xy - 1);
    float corners[4];
    for (int i = 0; i < 4; i++) {
        const int x = i & 1 ? other.x : own.x;
        const int y = i & 2 ? other.y : own.y;
        const float here =
            corrected(pixels, window, tile.xy, x, y, slices.x, slices.z, gains, biases);
        const float deeper =
            corrected(pixels, window, tile.xy, x, y, slices.y, slices.w, gains, biases);
        corners[i] = here + share.z * (deeper - here);
    }
    const float ownRow = corners[0] + share.x * (corners[1] - corners[0]);
    const float otherRow = corners[2] + share.x * (corners[3] - corners[2]);
    const float value = ownRow + share.y * (otherRow - ownRow);
    const float2 ramp = convert_float2(min(own + 1, tile.xy - own));
    const float weight = ramp.x * (ramp.y * sliceWeight);

    const int at = (own.y - target.y) * target.z + own.x - target.x;
    const float2 before = sums[at];
    const bool first = before.y == 0;
    if (!isfinite(value)) {
        // A missing value leaves NaN until another tile has one.
        if (first) sums[at] = (float2)(NAN, 0);
    } else if (!first && blend == LINEAR) {
        // A running mean leaves a single tile's value exactly as it is.
        const float total = before.y + weight;
        sums[at] = (float2)(before.x + weight / total * (value - before.x), total);
    } else if (first || (blend == MAX ? value > before.x : weight > before.y)) {
        sums[at] = (float2)(value, weight);
    }
}

// Turns the blended values into the mosaic's pixels. One work-item per pixel.
kernel void blend_finish(global const float2 *sums, global RESULT *result, int first, int count) {
    if (get_global_id(0) >= count) return;
    const int i = first + get_global_id(0);
    const float value = sums[i].x;
#if INTEGER_RESULT
    const float whole = floor(value) + (value - floor(value) >= 0.5f);
    result[i] = isnan(value) ? 0 : JOIN(JOIN(convert_, RESULT), _sat)(whole);
#else
    result[i] = value;
#endif
}
