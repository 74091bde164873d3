package kiln.command.samples;

import java.nio.file.Path;
import kiln.command.forms.Example;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Table;
import kiln.io.table.TableFiles;

/** A spectral library for the commands' examples. */
@Internal
public final class ExampleLibrary {
  private ExampleLibrary() {}

  /** An example whose {@code input} is the bare cube, and whose {@code library} is its stripes. */
  public static Example onBareCube(String options) {
    return new Example(options)
        .image("input", ExampleImages::bareCube)
        .file("library", ".csv", ExampleLibrary::write)
        .within(1e-3);
  }

  /** Writes the spectra of the three stripes of {@link ExampleImages#bareCube} as a .csv file. */
  private static void write(Path file) {
    Table table =
        new Table(ExampleImages.bareCube().getStackSize()).numbers("Band", band -> band + 1);
    for (int k = 1; k <= 3; k++) {
      double frequency = 0.3 * k;
      table.numbers("Stripe " + k, band -> 510 + 200 * Math.sin(frequency * band));
    }
    TableFiles.write(table, file, Job.unwatched());
  }
}
