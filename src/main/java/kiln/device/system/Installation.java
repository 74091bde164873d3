package kiln.device.system;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.core.Internal;

/**
 * Tells the installed drivers from others without loading any, by the files that they consist of.
 */
@Internal
public final class Installation {
  private static final String[] VARIABLES = {
    "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH", "OPENCL_LAYERS", "RUSTICL_ENABLE"
  };

  /** Where Linux keeps libraries, beyond Java's library path. */
  private static final String LIBRARY_FOLDERS =
      ":/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:/usr/lib64:/usr/lib:/opt/rocm/lib";

  private final StringBuilder text = new StringBuilder();

  private Installation() {}

  /** A text that changes when a driver is installed, updated or removed. */
  public static String describe() {
    Installation found = new Installation();
    // On macOS the drivers are part of the system.
    for (String property : new String[] {"os.name", "os.version", "os.arch"}) {
      found.text.append(System.getProperty(property)).append('\n');
    }
    for (String variable : VARIABLES) {
      found.text.append(variable).append('=').append(System.getenv(variable)).append('\n');
    }
    if (File.separatorChar == '\\') {
      found.addWindows();
    } else {
      found.addVendorFiles();
    }
    return found.text.toString();
  }

  /**
   * Whether a driver may replace the JVM's signal handlers, as those that are built on LLVM do. On
   * Linux only NVIDIA's is known not to. Windows has no such handlers, and Apple's driver compiles
   * in another process.
   */
  public static boolean mayTakeSignals() {
    if (!"Linux".equals(System.getProperty("os.name"))) {
      return false;
    }
    File[] files = vendorFiles();
    for (File file : files) {
      if (!file.getName().startsWith("nvidia")) {
        return true;
      }
    }
    // A loader from conda has a list of its own.
    return files.length == 0 || System.getenv("OCL_ICD_FILENAMES") != null;
  }

  /** Every graphics driver, and every update of one, gets a new folder in the driver store. */
  private void addWindows() {
    File system = new File(System.getenv("SystemRoot"), "System32");
    add(new File(system, "OpenCL.dll"));
    add(new File(system, "DriverStore/FileRepository"));
  }

  private void addVendorFiles() {
    List<String> libraries = new ArrayList<>(Arrays.asList("libOpenCL.so", "libOpenCL.so.1"));
    for (File file : vendorFiles()) {
      libraries.add(libraryNamedIn(file));
    }
    String[] folders = (System.getProperty("java.library.path", "") + LIBRARY_FOLDERS).split(":");
    for (String library : libraries) {
      text.append(library).append('\n');
      boolean found = library.startsWith("/") && add(new File(library));
      for (int i = 0; i < folders.length && !found; i++) {
        found = add(new File(folders[i], library));
      }
    }
  }

  /** The ICD files of Linux, each of which names a driver's library. */
  private static File[] vendorFiles() {
    String chosen = System.getenv("OCL_ICD_VENDORS");
    File vendors = new File(chosen != null ? chosen : "/etc/OpenCL/vendors");
    File[] files = vendors.listFiles();
    if (files == null) {
      return new File[] {vendors};
    }
    Arrays.sort(files);
    return files;
  }

  private static String libraryNamedIn(File file) {
    try {
      return file.getName().endsWith(".icd")
          ? new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8).trim()
          : file.getPath();
    } catch (IOException | InvalidPathException unreadable) {
      return file.getPath();
    }
  }

  /** Returns whether the file exists. */
  private boolean add(File file) {
    boolean exists = file.exists();
    if (exists) {
      text.append(file.length()).append(' ').append(file.lastModified()).append('\n');
    }
    return exists;
  }
}
