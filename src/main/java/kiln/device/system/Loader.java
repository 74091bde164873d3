package kiln.device.system;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import kiln.core.Internal;
import org.jocl.CL;
import org.jocl.LibUtils;

/** Loads JOCL's native library, and with it the system's OpenCL loader. */
@Internal
public final class Loader {
  /** Kiln's own JOCL, and the one that CLIJ2 ships. */
  private static final String[] JOCL_VERSIONS = {"2.0.6", "2.0.5"};

  private static final String UNKNOWN = "(unknown)";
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

  /** The version of the JOCL in use, which its jar does not state. Fiji may hold two. */
  public static String joclVersion() {
    try (ZipFile jar = new ZipFile(ChildProcess.homeOf(LibUtils.class))) {
      return versionIn(jar);
    } catch (IOException notInAJar) {
      return UNKNOWN;
    }
  }

  private static String versionIn(ZipFile jar) {
    for (String version : JOCL_VERSIONS) {
      if (jar.getEntry("lib/" + libraryOf(version)) != null) {
        return version;
      }
    }
    return UNKNOWN;
  }

  private static String libraryOf(String version) {
    String base = "JOCL_" + version.replace('.', '_');
    return LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName(base));
  }

  private static boolean placeSoundCopy() {
    try (ZipFile jar = new ZipFile(ChildProcess.homeOf(LibUtils.class))) {
      String name = libraryOf(versionIn(jar));
      ZipEntry packed = jar.getEntry("lib/" + name);
      if (packed == null) {
        return false;
      }
      File copy = new File(System.getProperty("java.io.tmpdir"), name);
      CRC32 checksum = new CRC32();
      checksum.update(copy.canRead() ? Files.readAllBytes(copy.toPath()) : new byte[0]);
      if (checksum.getValue() != packed.getCrc()) {
        byte[] sound = new byte[(int) packed.getSize()];
        try (DataInputStream in = new DataInputStream(jar.getInputStream(packed))) {
          in.readFully(sound);
        }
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
