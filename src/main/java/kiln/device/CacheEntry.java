package kiln.device;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import kiln.device.system.CacheFolder;

/**
 * One program's binary on disk, followed by its SHA-256. Drivers crash on damaged binaries, so one
 * that fails its checksum is never loaded.
 */
final class CacheEntry {
  private static final int DIGEST_BYTES = 32;

  private final String name;

  /** The entry for everything that decides the binary: device, driver, options and source. */
  CacheEntry(String identity) {
    name = new BigInteger(1, digest(identity.getBytes(StandardCharsets.UTF_8))).toString(36);
  }

  /** Loads and compiles the digest, which takes longer than reading a kernel from the cache. */
  static void prepare() {
    new CacheEntry("");
    digest(new byte[1 << 19]);
  }

  /** The binary, or null if it is absent or damaged. */
  byte[] load() {
    byte[] stored = CacheFolder.read(name + ".bin");
    int length = Math.max(0, stored.length - DIGEST_BYTES);
    byte[] binary = Arrays.copyOf(stored, length);
    byte[] checksum = Arrays.copyOfRange(stored, length, stored.length);
    return Arrays.equals(digest(binary), checksum) ? binary : null;
  }

  void store(byte[] binary) {
    if (binary.length > 0) {
      byte[] stored = Arrays.copyOf(binary, binary.length + DIGEST_BYTES);
      System.arraycopy(digest(binary), 0, stored, binary.length, DIGEST_BYTES);
      CacheFolder.write(name + ".bin", stored);
    }
  }

  /** Saves a build log, and returns a sentence that says where. */
  String keepLog(String log) {
    Path file = CacheFolder.write(name + ".log", log.getBytes(StandardCharsets.UTF_8));
    return file != null
        ? "The build log is in " + file + "."
        : "The build log: " + log.replaceAll("\\s+", " ");
  }

  private static byte[] digest(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
