package kiln.io.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.spectral.SpectralLibrary;
import kiln.spectral.cube.BandAxis;

/** Reads Kiln's own tables of mean spectra, in the long or the wide layout, as libraries. */
final class MeanTables {
  private static final Pattern POSITION = Pattern.compile("(\\d+(?:\\.\\d+)?)(nm|cm-1)");
  private static final Pattern NUMBER = Pattern.compile("Band([1-9]\\d{0,4})");

  private MeanTables() {}

  /** The library, with a spectrum for each class or object, if the sheet is such a table. */
  static Optional<SpectralLibrary> read(Sheet sheet) {
    if (sheet.column("PixelCount") < 0 || sheet.rows() == 0) {
      return Optional.empty();
    }
    if (Stream.of("Band", "Wavelength", "Mean").allMatch(name -> sheet.column(name) >= 0)) {
      return Optional.of(fromLong(sheet));
    }
    List<Integer> columns = new ArrayList<>();
    List<Double> nanometres = new ArrayList<>();
    for (int c = 0; c < sheet.columns(); c++) {
      Matcher position = POSITION.matcher(sheet.name(c));
      Matcher number = NUMBER.matcher(sheet.name(c));
      if (position.matches()) {
        double value = Double.parseDouble(position.group(1));
        nanometres.add(position.group(2).equals("nm") ? value : BandAxis.PRODUCT / value);
        columns.add(c);
      } else if (number.matches()) {
        // Bands that the table leaves out have no column.
        int band = Integer.parseInt(number.group(1));
        while (columns.size() < band) {
          columns.add(-1);
        }
        columns.set(band - 1, c);
      }
    }
    return columns.isEmpty() ? Optional.empty() : Optional.of(fromWide(sheet, columns, nanometres));
  }

  private static SpectralLibrary fromWide(
      Sheet sheet, List<Integer> columns, List<Double> nanometres) {
    List<String> names = new ArrayList<>();
    double[][] spectra = new double[sheet.rows()][];
    for (int r = 0; r < spectra.length; r++) {
      int row = r;
      names.add(name(sheet, row));
      spectra[row] =
          columns.stream().mapToDouble(c -> c < 0 ? Double.NaN : sheet.number(row, c)).toArray();
    }
    return SpectralLibrary.of(names, nanometres.stream().mapToDouble(nm -> nm).toArray(), spectra);
  }

  private static SpectralLibrary fromLong(Sheet sheet) {
    int bandColumn = sheet.column("Band");
    int wavelengthColumn = sheet.column("Wavelength");
    int meanColumn = sheet.column("Mean");
    SortedMap<Integer, Double> nanometres = new TreeMap<>();
    Map<List<String>, Map<Integer, Double>> means = new LinkedHashMap<>();
    List<String> names = new ArrayList<>();
    for (int row = 0; row < sheet.rows(); row++) {
      double band = sheet.number(row, bandColumn);
      if (!(band >= 1 && band <= LibraryTables.MAX_BAND && band == Math.rint(band))) {
        throw sheet.error(row, "the band is not a whole number from 1");
      }
      Double wavelength = sheet.number(row, wavelengthColumn);
      if (!wavelength.equals(nanometres.computeIfAbsent((int) band, absent -> wavelength))) {
        throw sheet.error(row, "band " + (int) band + " has another wavelength than before");
      }
      String name = name(sheet, row);
      List<String> key = Arrays.asList(text(sheet, row, "Image"), text(sheet, row, "Class"), name);
      if (!means.containsKey(key)) {
        means.put(key, new TreeMap<>());
        names.add(name);
      }
      double mean =
          text(sheet, row, "Bad").equals("1") ? Double.NaN : sheet.number(row, meanColumn);
      if (means.get(key).put((int) band, mean) != null) {
        throw sheet.error(row, "band " + (int) band + " of '" + name + "' comes a second time");
      }
    }
    boolean known = nanometres.values().stream().allMatch(Double::isFinite);
    int[] bands =
        IntStream.rangeClosed(1, nanometres.lastKey())
            .filter(band -> !known || nanometres.containsKey(band))
            .toArray();
    return SpectralLibrary.of(
        names,
        known ? pick(nanometres, bands) : new double[0],
        means.values().stream().map(own -> pick(own, bands)).toArray(double[][]::new));
  }

  private static double[] pick(Map<Integer, Double> byBand, int[] bands) {
    return Arrays.stream(bands).mapToDouble(b -> byBand.getOrDefault(b, Double.NaN)).toArray();
  }

  private static String name(Sheet sheet, int row) {
    return Stream.of("Name", "Class", "Label")
        .map(column -> text(sheet, row, column))
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse("Spectrum");
  }

  private static String text(Sheet sheet, int row, String column) {
    int found = sheet.column(column);
    return found < 0 ? "" : sheet.text(row, found);
  }
}
