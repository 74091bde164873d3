package kiln.app;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import kiln.command.Description;
import kiln.command.forms.Example;
import kiln.core.Internal;
import kiln.core.Monitor;
import kiln.device.Execution;

/**
 * Runs the usual commands on sample images, so that Java can save the classes that they load. The
 * launcher starts it once in an empty folder, and gives the archive to every later command. It
 * never starts OpenCL.
 */
@Internal
public final class ArchiveTraining {
  private static final String[] LINES = {
    "samples sample=cells folder=.",
    "samples sample=uneven folder=.",
    "label input=cells.tif threshold=Otsu output=labels.tif table=out.csv",
    "label input=labels.tif output=out.tif table=out.csv summary=summary.csv min_size=2",
    "measure input=labels.tif intensity=cells.tif table=out.csv",
    "sift input=cells.tif table=out.csv",
    "flat-field input=uneven.tif flat=flat.tif dark=dark.tif output=out.tif",
    "samples sample=drift folder=.",
    "align input=drift.tif output=out.tif transforms=out.json",
    "convert input=cells.tif output=out.hdr",
    "convert input=out.hdr output=out.ome.tif",
    "info input=out.ome.tif",
  };

  private ArchiveTraining() {}

  public static void main(String[] arguments) throws IOException, URISyntaxException {
    int status = 0;
    for (String line : LINES) {
      status |= new Shell(System.out, System.err).run((line + " device=cpu").split(" "));
    }
    for (Description command : Description.all()) {
      if (!command.examples().isEmpty()) {
        Example example = command.examples().get(0);
        Path folder = Files.createDirectory(Paths.get(command.keys().verb()));
        example.writeFiles(folder);
        example.applyTo(command.keys(), folder);
        if (example.runsInMemory()) {
          command.perform(Execution.cpu(), Monitor.NONE);
        }
      }
    }
    loadAll();
    System.exit(status);
  }

  /** Loads Kiln's classes without running any, which covers the OpenCL engines. */
  private static void loadAll() throws IOException, URISyntaxException {
    File file = new File(Kiln.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ZipFile jar = new ZipFile(file)) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        // The CLIJ2 functions need classes that the shell lacks.
        if (name.endsWith(".class") && !name.startsWith("kiln/clij/")) {
          load(name.substring(0, name.lastIndexOf('.')).replace('/', '.'));
        }
      }
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, false, Kiln.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
