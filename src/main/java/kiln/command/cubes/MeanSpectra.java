package kiln.command.cubes;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SortedMap;
import java.util.stream.IntStream;
import kiln.command.run.Run;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Table;
import kiln.imagej.draw.SpectraPlot;
import kiln.io.image.Classes;
import kiln.spectral.Cube;
import kiln.spectral.cube.BandAxis;
import kiln.spectral.cube.ClassSpectra;
import kiln.spectral.preprocess.Recipe;
import kiln.spectral.regress.LabelledRows;

/**
 * The mean spectrum and spread of each label, as columns of a table or lines of a plot. Values are
 * divided by the cube's reflectance scale factor, unless the preprocessing has cancelled it.
 */
@Internal
public final class MeanSpectra {
  private final Cube cube;
  private final int[] bands;
  private final double scale;
  private final int[] labels;
  private final ClassSpectra[] spectra;

  private MeanSpectra(
      Cube cube, int[] bands, double scale, SortedMap<Integer, ClassSpectra> byLabel) {
    this.cube = cube;
    this.bands = bands;
    this.scale = scale;
    labels = byLabel.keySet().stream().mapToInt(Integer::intValue).toArray();
    spectra = byLabel.values().toArray(new ClassSpectra[0]);
  }

  /** The spectra as they are stored, in all bands and in double precision. */
  public static MeanSpectra stored(Run run, Cube cube, BlockSource labels) {
    int[] all = IntStream.range(0, cube.bands()).toArray();
    return new MeanSpectra(
        cube, all, cube.scaleFactor(), ClassSpectra.measure(cube, labels, run.progress()));
  }

  /** The spectra with each pixel balanced and preprocessed first, in the kept bands. */
  public static MeanSpectra prepared(Run run, Cube cube, Recipe recipe, BlockSource labels) {
    boolean cancelled = cube.references().hasWhite() || !recipe.options().isLinear();
    MeanSpectra means =
        new MeanSpectra(
            cube,
            recipe.kept(),
            cancelled ? 1 : cube.scaleFactor(),
            LabelledRows.measure(cube, recipe, labels, run.execution()));
    long lost = Arrays.stream(means.spectra).mapToLong(ClassSpectra::missing).sum();
    if (lost > 0 && !recipe.losses().isEmpty()) {
      run.job()
          .notice(
              (lost
                      + " samples are left out of the means. Their pixels lack a value in some kept band")
                  + (recipe.losses() + "."));
    }
    return means;
  }

  /** The labels that some pixel has, in ascending order. */
  public int[] labels() {
    return labels.clone();
  }

  /** The number of bands in each spectrum. */
  public int bands() {
    return bands.length;
  }

  /** Adds the columns of a table that has a row for each label and band. */
  public void addLong(Table table) {
    int n = bands.length;
    double[] wavelengths = cube.wavelengths();
    BitSet bad = cube.badBands();
    table
        .numbers("Band", row -> bands[row % n] + 1)
        .numbers(
            "Wavelength", row -> wavelengths.length > 0 ? wavelengths[bands[row % n]] : Double.NaN)
        .numbers("Mean", row -> spectra[row / n].mean(row % n) / scale)
        .numbers("StdDev", row -> spectra[row / n].deviation(row % n) / scale)
        .numbers("Min", row -> spectra[row / n].min(row % n) / scale)
        .numbers("Max", row -> spectra[row / n].max(row % n) / scale)
        .numbers("PixelCount", row -> spectra[row / n].count(row % n))
        .numbers("Bad", row -> bad.get(bands[row % n]) ? 1 : 0);
    BandAxis axis = cube.axis();
    if (axis.isInWavenumbers()) {
      double[] wavenumbers = Arrays.stream(bands).mapToDouble(axis::position).toArray();
      table.numbers("Wavenumber", row -> wavenumbers[row % n]);
    }
  }

  /** Adds a column for each good band to a table that has a row for each label. */
  public void addWide(Table table) {
    String[] names = cube.axis().columns(bands);
    BitSet bad = cube.badBands();
    for (int j = 0; j < bands.length; j++) {
      int kept = j;
      if (!bad.get(bands[j])) {
        table.numbers(names[j], row -> spectra[row].mean(kept) / scale);
      }
    }
  }

  /** Plots the first so many labels. Bands that are not kept leave a gap. */
  public ImagePlus plot(String title, Classes names, int most, boolean reflectance) {
    SpectraPlot plot = new SpectraPlot(cube, bands);
    for (int i = 0; i < Math.min(most, labels.length); i++) {
      ClassSpectra own = spectra[i];
      plot.add(
          names.name(labels[i]),
          names.colour(labels[i]),
          kept -> own.mean(kept) / scale,
          kept -> own.deviation(kept) / scale);
    }
    return plot.toImage(title, reflectance ? "Mean reflectance" : "Mean");
  }
}
