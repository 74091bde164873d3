package kiln.io.table;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Numbers;
import kiln.core.Table;
import kiln.core.math.Matrices;
import kiln.io.image.Bands;
import kiln.io.image.WavelengthUnit;
import kiln.spectral.SpectralLibrary;
import kiln.spectral.cube.BandAxis;

/** A spectral library as a table: a column of wavelengths or band numbers, and one per spectrum. */
@Internal
public final class LibraryTables {
  static final int MAX_BAND = 100_000;
  private static final Pattern BAND =
      Pattern.compile("(?i)(bands?|channel)([ _.]?(number|no|nr|index)\\.?)?");
  private static final Pattern WAVELENGTH =
      Pattern.compile("(?i)(wave[ _]?(length|number)s?|wl|lambda)(?![a-z]).*");

  /** A unit at the end of a name, which "Salt 5 %" does not have. */
  private static final Pattern PERCENT = Pattern.compile(" ?([(\\[]%[)\\]]|(?<![\\d ]) ?%)$");

  private LibraryTables() {}

  /**
   * Reads a table as {@link Sheet} does, or one of {@link MeanTables}. An empty cell is a value
   * that is not known.
   */
  public static SpectralLibrary read(Path file, Consumer<String> notes) {
    Sheet sheet = Sheet.read(file);
    return MeanTables.read(sheet).orElseGet(() -> fromColumns(sheet, notes));
  }

  private static SpectralLibrary fromColumns(Sheet sheet, Consumer<String> notes) {
    int axis = find(sheet, WAVELENGTH).orElse(find(sheet, BAND).orElse(0));
    if (!sheet.isNumeric(axis)) {
      throw sheet.error(
          "a library has a column of wavelengths or band numbers, and then a column for each spectrum");
    }
    double[] positions = column(sheet, axis);
    for (int row = 0; row < positions.length; row++) {
      if (!(positions[row] > 0)) {
        throw sheet.error(
            row, "the wavelength or band number is missing or not above 0. Bands count from 1");
      }
    }
    // Overlapping spectrometers repeat a few wavelengths, and stacked spectra repeat them all.
    if (2 * Arrays.stream(positions).distinct().count() <= positions.length) {
      throw sheet.error(
          "its wavelengths or bands repeat, as if spectra stood one below another. Give each spectrum a column of its own");
    }
    List<String> names = new ArrayList<>();
    List<double[]> spectra = new ArrayList<>();
    for (int c = 0; c < sheet.columns(); c++) {
      String name = sheet.name(c);
      boolean counts = c < axis && name.isEmpty() || BAND.matcher(name).matches();
      if (c != axis && !counts) {
        if (WAVELENGTH.matcher(name).matches()) {
          throw sheet.error("it has two columns of wavelengths, but a library's spectra share one");
        }
        if (sheet.isNumeric(c)) {
          String plain = PERCENT.matcher(name).replaceFirst("");
          names.add(plain.isEmpty() ? "Spectrum " + (names.size() + 1) : plain);
          spectra.add(Matrices.scaled(column(sheet, c), plain.equals(name) ? 1 : 0.01));
        } else {
          notes.accept("The library's column '" + name + "' holds no spectrum, and is left out.");
        }
      }
    }
    if (spectra.isEmpty()) {
      throw sheet.error("it has no column with a spectrum, after that of wavelengths or bands");
    }
    double[][] rows = spectra.toArray(new double[0][]);
    return countsBands(sheet.name(axis), positions)
        ? SpectralLibrary.of(names, new double[0], byBand(sheet, positions, rows))
        : SpectralLibrary.of(names, nanometres(sheet.name(axis), positions, notes), rows);
  }

  /** The table that reads back as a library. It has the rows in which every spectrum is known. */
  public static Table of(SpectralLibrary library, boolean inWavenumbers) {
    BandAxis axis = new BandAxis(library.wavelengths(), inWavenumbers);
    double[][] spectra = library.spectra();
    int[] known =
        IntStream.range(0, spectra[0].length)
            .filter(j -> Arrays.stream(spectra).allMatch(row -> Double.isFinite(row[j])))
            .toArray();
    Table table = new Table(known.length);
    table.numbers(axis.title(), row -> axis.position(known[row]));
    Set<String> taken = new HashSet<>();
    for (int k = 0; k < spectra.length; k++) {
      double[] spectrum = spectra[k];
      String name = library.names().get(k);
      table.numbers(taken.add(name) ? name : name + " " + (k + 1), row -> spectrum[known[row]]);
    }
    return table;
  }

  private static Optional<Integer> find(Sheet sheet, Pattern name) {
    return IntStream.range(0, sheet.columns())
        .boxed()
        .filter(c -> name.matcher(sheet.name(c)).matches())
        .findFirst();
  }

  /** The USGS marks a deleted value as -1.23e34. */
  private static double[] column(Sheet sheet, int column) {
    return IntStream.range(0, sheet.rows())
        .mapToDouble(row -> sheet.number(row, column))
        .map(value -> value < -1e30 ? Double.NaN : value)
        .toArray();
  }

  /** Whole numbers count bands if the column's name says so, or if they start at 1. */
  private static boolean countsBands(String name, double[] positions) {
    boolean whole = Arrays.stream(positions).allMatch(p -> p == Math.rint(p) && p <= MAX_BAND);
    boolean fromOne =
        Arrays.stream(positions).anyMatch(p -> p == 1)
            && !WavelengthUnit.mentionedIn(name).isPresent();
    return whole && (BAND.matcher(name).matches() || fromOne);
  }

  private static double[][] byBand(Sheet sheet, double[] numbers, double[][] rows) {
    double[][] spectra = new double[rows.length][(int) Arrays.stream(numbers).max().getAsDouble()];
    Arrays.stream(spectra).forEach(spectrum -> Arrays.fill(spectrum, Double.NaN));
    Set<Double> seen = new HashSet<>();
    for (int row = 0; row < numbers.length; row++) {
      if (!seen.add(numbers[row])) {
        throw sheet.error(row, "band " + Numbers.format(numbers[row]) + " comes a second time");
      }
      for (int k = 0; k < rows.length; k++) {
        spectra[k][(int) numbers[row] - 1] = rows[k][row];
      }
    }
    return spectra;
  }

  private static double[] nanometres(String name, double[] values, Consumer<String> notes) {
    Optional<WavelengthUnit> stated = WavelengthUnit.mentionedIn(name);
    String[] unnamed = new String[values.length];
    Arrays.fill(unnamed, "");
    Bands bands = Bands.named(unnamed).withWavelengths(values, stated.orElse(null));
    if (!stated.isPresent() && bands.likelyUnit() != WavelengthUnit.NANOMETRES) {
      notes.accept(
          "The library's wavelengths have no unit, and are taken as "
              + bands.likelyUnit().name().toLowerCase(Locale.ROOT)
              + ".");
    }
    return bands.nanometres();
  }
}
