package kiln.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.io.Formats;
import kiln.io.disk.Staging;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageInfo;
import kiln.io.image.ImageWriter;
import kiln.io.image.Selectors;

/** Writes and reads image files through the formats' interface. Selectors may follow a name. */
public final class ImageFixtures {
  private ImageFixtures() {}

  /** Unpacks a zip file among the tests' resources. */
  public static void unzip(String resource, Path folder) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(TestData.class.getResourceAsStream(resource))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
  }

  public static void save(String name, ImageInfo info, BlockSource samples) {
    try (Staging staging = Formats.staging();
        ImageWriter writer = Formats.create(Paths.get(name), staging)) {
      Blocks.copy(samples, writer.create(info), Job.unwatched());
      writer.finish(info, Job.unwatched());
      staging.commit();
    }
  }

  public static ImageInfo info(String name) {
    try (ImageFile file = Formats.open(Selectors.of(name))) {
      return file.info();
    }
  }

  public static double[] values(String name) {
    try (ImageFile file = Formats.open(Selectors.of(name))) {
      return Images.values(file.samples());
    }
  }

  /** Asserts that reading an image fails with a message that has some words. */
  public static void refused(String name, String words) {
    Asserts.refused(words, () -> values(name));
  }
}
