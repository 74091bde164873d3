package kiln.io.zarr;

import java.util.Map;
import kiln.io.chunk.Codec;

/** The ways in which Kiln compresses the chunks that it writes. The first is the default. */
enum ChunkCompression {
  /** Zstd after a shuffle of the bytes, which is the smallest for most images. */
  BLOSC(null),
  ZSTD(Codec.ZSTD),
  DEFLATE(Codec.GZIP),
  NONE(Codec.NONE);

  private static final int ZSTD_LEVEL = 3;

  private final Codec codec;

  ChunkCompression(Codec codec) {
    this.codec = codec;
  }

  byte[] compress(byte[] raw, int sampleBytes) {
    return this == BLOSC ? Blosc.compress(raw, sampleBytes) : codec.compress(raw);
  }

  /** The codec as an array's metadata describes it, or null. */
  Map<String, Object> describe(boolean v3, int sampleBytes) {
    if (this == NONE) {
      return null;
    }
    Map<String, Object> settings;
    if (this == BLOSC) {
      settings = Json.object("cname", "zstd", "clevel", ZSTD_LEVEL, "shuffle", 1, "blocksize", 0);
      settings.putAll(
          v3 ? Json.object("shuffle", "shuffle", "typesize", sampleBytes) : Json.object());
    } else {
      settings = Json.object("level", this == ZSTD ? ZSTD_LEVEL : Codec.DEFLATE_LEVEL);
      settings.putAll(v3 && this == ZSTD ? Json.object("checksum", true) : Json.object());
    }
    String name = this == BLOSC ? "blosc" : this == ZSTD ? "zstd" : "gzip";
    if (v3) {
      return Json.object("name", name, "configuration", settings);
    }
    settings.put("id", name);
    return settings;
  }
}
