package kiln.spectral;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kiln.core.Internal;
import kiln.core.Job;

/**
 * A capture's white and dark references, each averaged over its lines to one value per column and
 * band. One that is a single column wide serves every column. It is immutable, so a day's captures
 * can share one.
 */
public final class References {
  /** No white balance: samples are used as they are stored. */
  public static final References NONE = new References(null, null);

  /** Which references there are. */
  @Internal
  public enum Kind {
    NONE("no reference"),
    DARK("a dark reference alone"),
    WHITE("a white reference alone"),
    BOTH("white and dark references");

    private final String words;

    Kind(String words) {
      this.words = words;
    }

    String words() {
      return words;
    }
  }

  private final LineMeans white;
  private final LineMeans dark;

  private References(LineMeans white, LineMeans dark) {
    this.white = white;
    this.dark = dark;
  }

  /**
   * Averages the references, leaving out NaN and their ignore values. Either may be null: without a
   * dark one 0 is subtracted, and without a white one nothing is divided.
   */
  public static References of(Cube white, Cube dark) {
    return of(white, dark, Job.unwatched());
  }

  @Internal
  public static References of(Cube white, Cube dark, Job job) {
    return new References(
        white == null ? null : new LineMeans("white", white, job),
        dark == null ? null : new LineMeans("dark", dark, job));
  }

  Kind kind() {
    if (white == null) {
      return dark == null ? Kind.NONE : Kind.DARK;
    }
    return dark == null ? Kind.WHITE : Kind.BOTH;
  }

  boolean hasWhite() {
    return white != null;
  }

  boolean hasDark() {
    return dark != null;
  }

  /** The number of columns that have values of their own: 1, or the cube's width. */
  int columns() {
    return Math.max(white == null ? 1 : white.columns(), dark == null ? 1 : dark.columns());
  }

  double dark(int band, int column) {
    return dark == null ? 0 : dark.at(band, column);
  }

  /** The factor on a sample less the dark; NaN where white is not above dark. */
  double scale(int band, int column, double gain) {
    double span = white == null ? gain : white.at(band, column) - dark(band, column);
    return span > 0 && !Double.isNaN(dark(band, column)) ? gain / span : Double.NaN;
  }

  /** Gives a warning for each reference whose reflectance scale factor is not the cube's. */
  void compareScale(double cubeFactor, Consumer<String> warnings) {
    Stream.of(white, dark)
        .filter(Objects::nonNull)
        .forEach(reference -> reference.scaleWarning(cubeFactor).ifPresent(warnings));
  }

  /** Refuses references that were not taken with the cube's columns and bands. */
  void check(int width, int bands, double[] wavelengths) {
    for (LineMeans reference : new LineMeans[] {white, dark}) {
      if (reference != null) {
        reference.check(width, bands, wavelengths);
      }
    }
  }
}
