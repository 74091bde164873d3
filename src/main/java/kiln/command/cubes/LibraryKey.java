package kiln.command.cubes;

import ij.ImagePlus;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import kiln.command.run.Run;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.core.UsageException;
import kiln.io.envi.EnviLibrary;
import kiln.io.table.LibraryTables;
import kiln.spectral.Cube;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.SpectralLibrary;
import kiln.spectral.cube.ClassSpectra;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.library.Targets;
import kiln.spectral.preprocess.Recipe;
import kiln.spectral.regress.LabelledRows;

/** What the text of a {@code library} key means: a file of spectra, or regions of the cube. */
@Internal
public final class LibraryKey {
  /** The description of a {@code library} key. */
  public static final String HELP =
      "Spectra: a .csv table, an ENVI .sli file, or named ROIs as a file, manager, overlay or selection";

  private final Run run;
  private final SpectralLibrary stored;
  private final ClassLabels regions;

  private LibraryKey(Run run, SpectralLibrary stored, ClassLabels regions) {
    this.run = run;
    this.stored = stored;
    this.regions = regions;
  }

  /** Reads the key. Call it before declaring outputs, so that none replaces the library's file. */
  public static LibraryKey read(String text, Run run, ImagePlus cube) {
    SpectralLibrary stored = ofFile(text, file -> run.load(file.toFile()), run.job()::notice);
    if (stored != null) {
      return new LibraryKey(run, stored, null);
    }
    return new LibraryKey(run, null, ClassLabels.read(text, run, cube));
  }

  /** The library for a cube on a device, which has no ROIs. */
  public static SpectralLibrary onDevice(String text) {
    SpectralLibrary stored = ofFile(text, file -> {}, note -> {});
    UsageException.require(stored != null, "On the device, 'library' is a .csv or .sli file.");
    return stored;
  }

  /** The spectra. Those of regions are means in the kept bands, after the white balance. */
  public SpectralLibrary of(Cube cube, PreprocessOptions options) {
    if (stored != null) {
      return stored;
    }
    CubeInfo info = new CubeInfo(cube);
    Recipe recipe = Targets.balancing(info, options);
    SortedMap<Integer, ClassSpectra> means =
        LabelledRows.measure(
            cube, recipe, regions.of(0), run.execution().withMonitor(onlyCancelling()));
    if (means.isEmpty()) {
      throw new KilnException("The 'library' marks no pixel of the cube.");
    }
    List<String> names = new ArrayList<>();
    means.keySet().forEach(value -> names.add(regions.classes().name(value)));
    int bands = recipe.kept().length;
    double[][] spectra =
        means.values().stream()
            .map(region -> IntStream.range(0, bands).mapToDouble(region::mean).toArray())
            .toArray(double[][]::new);
    return Targets.library(names, spectra, info, recipe);
  }

  /** The operation that follows reads the same cube, and gives the notes on it. */
  private Monitor onlyCancelling() {
    return new Monitor() {
      @Override
      public boolean isCancelled() {
        run.job().checkCancelled();
        return false;
      }
    };
  }

  /** The library in a file of spectra, or null if the text names something else. */
  private static SpectralLibrary ofFile(String text, Consumer<Path> files, Consumer<String> notes) {
    if (text.trim().matches("(?is).*\\.(csv|tsv|txt)")) {
      Path file = Paths.get(text.trim());
      files.accept(file);
      return LibraryTables.read(file, notes);
    }
    UsageException.require(
        !text.trim().matches("(?is).*\\.(xlsx?|ods|json)"),
        "Save the 'library' as a .csv file: " + text.trim() + " is not one.");
    // An image's title need not be a valid path.
    File file = new File(text.trim());
    return file.isFile() && EnviLibrary.isLibrary(file.toPath())
        ? EnviLibrary.read(file.toPath(), files, notes)
        : null;
  }
}
