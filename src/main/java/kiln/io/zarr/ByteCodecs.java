package kiln.io.zarr;

import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Checksum;
import kiln.core.KilnException;
import kiln.io.chunk.Codec;
import org.apache.commons.codec.digest.PureJavaCrc32C;

/** The compressions and checksums that an array's metadata lists, in the order of encoding. */
final class ByteCodecs {
  private static final String CHECKSUM = "crc32c";
  private static final List<String> KNOWN =
      Arrays.asList("gzip", "zlib", "zstd", "blosc", "lz4", CHECKSUM);
  private static final int MOST = 4;

  private final List<String> names = new ArrayList<>();

  /** Appends a codec, by its name in Zarr 2 or 3. */
  void add(String name) {
    String plain = name.replaceFirst("^(numcodecs\\.|imagecodecs_)", "");
    if (!KNOWN.contains(plain) || names.size() == MOST) {
      throw unknown(name);
    }
    names.add(plain);
  }

  static KilnException unknown(String name) {
    return new KilnException(
        "it uses the codec '" + name + "', and Kiln reads only gzip, zlib, Zstd, LZ4 and Blosc");
  }

  /** The bytes that checksums add, if nothing compresses. */
  int overhead() {
    names.stream()
        .filter(name -> !name.equals(CHECKSUM))
        .forEach(
            name -> {
              throw new KilnException("the index of its shards is compressed with " + name);
            });
    return names.size() * Integer.BYTES;
  }

  /** More than any codec makes of so many bytes. */
  static long mostPacked(long bytes) {
    return bytes + bytes / 4 + 1024;
  }

  /** Undoes the codecs, into an array that begins with exactly so many bytes. */
  byte[] decode(byte[] packed, int bytes) throws IOException {
    byte[] data = packed;
    int length = packed.length;
    for (int i = names.size() - 1; i >= 0; i--) {
      if (names.get(i).equals(CHECKSUM)) {
        length = verify(data, length);
      } else {
        byte[] expanded = new byte[i == 0 ? bytes : (int) mostPacked(bytes)];
        length = expand(names.get(i), data, length, expanded);
        data = expanded;
      }
    }
    if (length != bytes) {
      throw length > bytes ? Codec.tooLong() : new IOException("it is cut short");
    }
    return data;
  }

  private static int expand(String name, byte[] packed, int length, byte[] into)
      throws IOException {
    switch (name) {
      case "blosc":
        return Blosc.expand(packed, length, into);
      case "lz4":
        return expandLz4(packed, length, into);
      case "gzip":
        return Codec.GZIP.expand(packed, 0, length, into);
      case "zlib":
        return Codec.ZLIB.expand(packed, 0, length, into);
      default:
        return Codec.ZSTD.expand(packed, 0, length, into);
    }
  }

  /** An LZ4 block follows its expanded size. */
  private static int expandLz4(byte[] packed, int length, byte[] into) throws IOException {
    try {
      return new Lz4Decompressor()
          .decompress(packed, Integer.BYTES, length - Integer.BYTES, into, 0, into.length);
    } catch (RuntimeException e) {
      throw new IOException("its LZ4 compression is damaged or cut short", e);
    }
  }

  /** Checks the checksum at the end, and returns the length without it. */
  private static int verify(byte[] data, int length) throws IOException {
    int end = length - Integer.BYTES;
    Checksum sum = new PureJavaCrc32C();
    sum.update(data, 0, Math.max(0, end));
    if (end < 0
        || ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN).getInt(end)
            != (int) sum.getValue()) {
      throw new IOException("it is damaged or cut short, as its checksum shows");
    }
    return end;
  }
}
