package kiln.device.system;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.stream.Stream;
import kiln.core.Internal;
import org.jocl.CL;
import org.jocl.LibUtils;

/** Loads JOCL's native library, and with it the system's OpenCL loader. */
@Internal
public final class Loader {
  /** Kiln's own JOCL, and the one that CLIJ2 ships. */
  private static final String[] JOCL_VERSIONS = {"2.0.6", "2.0.5"};

  private static final String UNIQUE_NAMES = "uniqueLibraryNames";

  private Loader() {}

  /**
   * JOCL copies its library to a fixed name in the temporary folder, and loads whatever it finds
   * there. A damaged copy, or one that another task is still writing, crashes Java. So Kiln puts a
   * sound copy there first. If it cannot, JOCL takes a name of its own, which is slower.
   *
   * @throws LinkageError if either library is missing
   */
  public static synchronized void load() {
    boolean unique = System.getProperty(UNIQUE_NAMES) == null && !placeSoundCopy();
    try {
      if (unique) {
        System.setProperty(UNIQUE_NAMES, "true");
      }
      // Any call initialises the class, which loads the libraries.
      CL.stringFor_errorCode(CL.CL_SUCCESS);
    } finally {
      if (unique) {
        System.clearProperty(UNIQUE_NAMES);
      }
    }
  }

  /**
   * Whether Linux's loader is nowhere that the dynamic linker looks. In doubt, it is false. When
   * JOCL fails to load it, its native code writes to standard output, where it would spoil the
   * shell's values.
   */
  public static boolean isAbsent() {
    if (!"Linux".equals(System.getProperty("os.name"))
        || System.getenv("OCL_ICD_VENDORS") != null) {
      return false;
    }
    // The library path includes LD_LIBRARY_PATH. A Java from conda also looks in its parent folder.
    String folders =
        System.getProperty("java.library.path", "")
            + ":"
            + new File(System.getProperty("java.home")).getParent();
    if (Stream.of(folders.split(":")).anyMatch(Loader::holdsLoader)) {
      return false;
    }
    try {
      byte[] cache = Files.readAllBytes(Paths.get("/etc/ld.so.cache"));
      return !new String(cache, StandardCharsets.ISO_8859_1).contains("libOpenCL.so");
    } catch (IOException unknownLinker) {
      return false;
    }
  }

  /** The version of the JOCL on the class path. Its jar does not state it. */
  public static String joclVersion() {
    for (String version : JOCL_VERSIONS) {
      if (LibUtils.class.getResource("/lib/" + libraryOf(version)) != null) {
        return version;
      }
    }
    return "(unknown)";
  }

  private static String libraryOf(String version) {
    String base = "JOCL_" + version.replace('.', '_');
    return LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName(base));
  }

  private static boolean placeSoundCopy() {
    String name = libraryOf(joclVersion());
    try (InputStream packed = LibUtils.class.getResourceAsStream("/lib/" + name)) {
      if (packed == null) {
        return false;
      }
      // A jar knows the size of its entries.
      byte[] sound = new byte[packed.available()];
      new DataInputStream(packed).readFully(sound);
      if (packed.read() >= 0) {
        return false;
      }
      File copy = new File(System.getProperty("java.io.tmpdir"), name);
      if (!copy.canRead() || !Arrays.equals(sound, Files.readAllBytes(copy.toPath()))) {
        // Other users of the machine will find this copy too.
        CacheFolder.replace(copy.toPath(), sound).toFile().setReadable(true, false);
      }
      return true;
    } catch (IOException anotherUsersFile) {
      return false;
    }
  }

  private static boolean holdsLoader(String folder) {
    return new File(folder, "libOpenCL.so.1").exists() || new File(folder, "libOpenCL.so").exists();
  }
}
