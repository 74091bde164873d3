// Converts between planar bands and the interleaved four-channel texels of an OpenCL image object.
// This is a plain change of layout, and follows no published method.
//
// Macros: BAND and TEXEL are the two sample types, and MISSING fills the channels with no band.
// Launch: one work-item per pixel.

kernel void pack_texels(global const BAND *bands, global TEXEL *texels, ulong pixels,
                        int band_count) {
  const ulong pixel = get_global_id(0);
  if (pixel >= pixels) return;
  for (int band = 0; band < 4; band++) {
    // Mesa 22 turns a float 1 into the bits of a half if the choice comes after the conversion.
    const BAND value = band < band_count ? bands[band * pixels + pixel] : MISSING;
    texels[4 * pixel + band] = value;
  }
}

kernel void unpack_texels(global const TEXEL *texels, global BAND *bands, ulong pixels,
                          int band_count) {
  const ulong pixel = get_global_id(0);
  if (pixel >= pixels) return;
  for (int band = 0; band < band_count; band++) {
    bands[band * pixels + pixel] = (BAND) texels[4 * pixel + band];
  }
}
