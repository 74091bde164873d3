package kiln.shading.estimate;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.shading.FlatOptions;

/**
 * Fits {@code field = brightness * flat + dark + specimen} to one channel. This is the model of
 * BaSiC (Peng et al., Nature Communications 8, 14836, 2017): each field has one brightness, flat
 * and dark are smooth, and the specimen is what does not fit. It is solved here by reweighted least
 * squares. In each cell, the flat is the slope of the fields' values against their brightness, and
 * the dark is the intercept.
 */
@Internal
public final class ShadingFit {
  private static final int FLAT_ROUNDS = 4;
  private static final int JOINT_ROUNDS = 8;

  /** A residual of this many times its field's median one gets half the weight. */
  private static final double HALF_WEIGHT = 8;

  /** The least spread of the fields' brightness, over its mean, that separates dark from flat. */
  private static final double LEAST_SPREAD = 0.05;

  /** The dark's level is taken as known if its uncertainty is at most this share of it. */
  private static final double KNOWN_LEVEL = 0.5;

  /** The dark's smoothing length in percent. Stray light can have finer detail than a flat has. */
  private static final double PLAIN_LENGTH = 2;

  /** Keeps weights and divisors positive. */
  private static final double TINY = 1e-6;

  private static final double LEAST_FLAT = 0.01;

  /** A flat whose likely mean error is above this gets a warning. */
  private static final double MOST_DOUBT = 0.035;

  /** Above this likely error, a dark field does more harm than good. */
  private static final double MOST_DARK_DOUBT = 0.06;

  private final BinnedFields fields;
  private final FlatOptions options;
  private final Job job;
  private final Smoother plain;
  private final int count;
  private final int cells;
  private final double[] brightness;

  /** Each field's median absolute residual. */
  private final double[] scatter;

  /** The flat has a mean of 1. */
  private double[] flat;

  private double[] dark;

  /** The flat's likely mean error. */
  private double doubt;

  public ShadingFit(BinnedFields fields, FlatOptions options, Consumer<String> notes, Job job) {
    this.fields = fields;
    this.options = options;
    this.job = job;
    count = fields.values.length;
    cells = fields.grid.cells();
    brightness = new double[count];
    scatter = new double[count];
    plain = new Smoother(fields.grid, options.smoothness().orElse(PLAIN_LENGTH));
    start();
    boolean joint = options.darkField() && spread(brightness) > LEAST_SPREAD * mean(brightness);
    if (options.darkField() && !joint) {
      notes.accept(
          "The fields are about equally bright, so dark cannot be told from flat. The dark field"
              + " is 0, and the flat holds all the shading.");
    }
    fit(joint);
    if (joint && doubt > MOST_DARK_DOUBT) {
      notes.accept(
          "The fields are too few or too uneven to tell dark from flat. The dark field is 0, and"
              + " the flat holds all the shading.");
      joint = false;
      start();
      fit(false);
    }
    if (doubt > MOST_DOUBT && !fields.isSuspect()) {
      notes.accept(
          ("The flat is uncertain by about " + Math.round(100 * doubt) + "%, as two halves of the")
              + " fields give different flats. Give more fields, from different places.");
    }
    if (joint) {
      levelDark(notes);
    }
  }

  /** The flat with a mean of 1, or with a dark field what the camera would see of an even field. */
  public double[] flat() {
    double level = mean(brightness);
    return options.darkField() ? map(cell -> level * flat[cell] + dark[cell]) : flat;
  }

  public double[] dark() {
    return dark;
  }

  /** Starts from each cell's median over the fields, which no minority of them can move. */
  private void start() {
    Arrays.setAll(brightness, i -> fields.level(fields.values[i]));
    dark = new double[cells];
    double[] medians = new double[cells];
    forCells(
        cell ->
            medians[cell] =
                BinnedFields.median(count, i -> fields.values[i][cell] / brightness[i]));
    setFlat(plain.smooth(medians));
  }

  private void fit(boolean joint) {
    for (int left = joint ? JOINT_ROUNDS : FLAT_ROUNDS; left > 0; left--) {
      fitFields();
      fitCells(joint, left == 1);
    }
  }

  private void fitFields() {
    job.forEach(
        count,
        piece -> {
          int i = (int) piece;
          float[] field = fields.values[i];
          brightness[i] = fields.medianOfCells(cell -> (field[cell] - dark[cell]) / flat[cell]);
          scatter[i] = fields.medianOfCells(cell -> Math.abs(residual(i, cell)));
        });
    // A few very clean fields must not decide alone.
    double[] sorted = scatter.clone();
    Arrays.sort(sorted);
    double least = Math.max(sorted[count / 4], TINY * Math.abs(mean(brightness)));
    Arrays.setAll(scatter, i -> Math.max(scatter[i], least));
  }

  /** The specimen is shaded too, so a residual is taken after the correction. */
  private double residual(int field, int cell) {
    return (fields.values[field][cell] - dark[cell]) / flat[cell] - brightness[field];
  }

  private void fitCells(boolean joint, boolean last) {
    // The even and the odd fields of the first half of the series, then those of the second.
    Sums[] quarters = new Sums[4];
    Arrays.setAll(quarters, quarter -> new Sums(cells));
    int columns = fields.grid.columns;
    job.forEach(
        fields.grid.rows,
        row -> {
          for (int i = 0; i < count; i++) {
            Sums part = quarters[2 * i / count * 2 + i % 2];
            double trust = trust(i, joint);
            double unit = 1 / (HALF_WEIGHT * scatter[i]);
            for (int cell = (int) row * columns; cell < (row + 1) * columns; cell++) {
              double misfit = residual(i, cell) * unit;
              if (!Double.isNaN(misfit)) {
                part.add(
                    cell, trust / (1 + misfit * misfit), brightness[i], fields.values[i][cell]);
              }
            }
          }
        });
    Sums even = quarters[0].plus(quarters[2]);
    Sums odd = quarters[1].plus(quarters[3]);
    Sums all = even.plus(odd);
    Smoother smoother =
        options.smoothness().isPresent()
            ? plain
            : Smoother.crossValidated(fields.grid, slopes(even, joint), slopes(odd, joint));
    double[] slopes = smoother.smooth(slopes(all, joint));
    if (joint) {
      dark = plain.smooth(map(cell -> all.intercept(cell, slopes[cell])));
    }
    setFlat(slopes);
    if (last) {
      doubt = disagreement(even, odd, smoother, joint);
      if (!joint) {
        // In a time-lapse, a field is no check on the next one.
        Sums early = quarters[0].plus(quarters[1]);
        doubt =
            Math.max(doubt, disagreement(early, quarters[2].plus(quarters[3]), smoother, false));
      }
    }
  }

  /** Half the mean distance between the flats of two halves, which estimates the whole's error. */
  private double disagreement(Sums one, Sums other, Smoother smoother, boolean joint) {
    double[] first = smoother.smooth(slopes(one, joint));
    double[] second = smoother.smooth(slopes(other, joint));
    double firstMean = mean(first);
    double secondMean = mean(second);
    return mean(map(cell -> Math.abs(first[cell] / firstMean - second[cell] / secondMean))) / 2;
  }

  /**
   * A field's weight. It falls more slowly than the inverse of its variance, as a specimen is not
   * independent noise. Without a dark field only the scatter relative to the brightness counts.
   */
  private double trust(int field, boolean joint) {
    return joint ? Math.pow(scatter[field], -1.5) : 1 / (scatter[field] * brightness[field]);
  }

  private double[] slopes(Sums sums, boolean joint) {
    return map(cell -> sums.slope(cell, joint));
  }

  private void setFlat(double[] unscaled) {
    double mean = mean(unscaled);
    flat = map(cell -> Math.max(LEAST_FLAT, unscaled[cell] / mean));
  }

  /**
   * Any multiple of the flat can move between the dark and the fields' brightness without changing
   * the fit. The multiple that makes the dark most even is taken, as a camera's offset is even. If
   * the dark is far from even all the same, its level is unknown, and its mean is set to 0.
   */
  private void levelDark(Consumer<String> notes) {
    double flatSpread = spread(flat);
    double shift = -mean(map(cell -> (flat[cell] - 1) * dark[cell])) / (flatSpread * flatSpread);
    double level = mean(dark) + shift;
    double uncertainty = spread(map(cell -> dark[cell] + shift * flat[cell])) / flatSpread;
    double dimmest = mean(dark) + Arrays.stream(brightness).min().getAsDouble();
    boolean known = uncertainty <= KNOWN_LEVEL * level;
    if (!known) {
      notes.accept(
          "The fields do not show the level of the dark signal, so the dark field holds only its"
              + " uneven part, with a mean of 0. Corrected fields are even, but keep an offset.");
    }
    double moved = (known ? Math.min(level, dimmest) : 0) - mean(dark);
    dark = map(cell -> dark[cell] + moved * flat[cell]);
    Arrays.setAll(brightness, i -> brightness[i] - moved);
  }

  private void forCells(IntConsumer body) {
    int columns = fields.grid.columns;
    job.forEach(
        fields.grid.rows,
        row -> IntStream.range(0, columns).forEach(x -> body.accept((int) row * columns + x)));
  }

  private double[] map(IntToDoubleFunction value) {
    double[] map = new double[cells];
    Arrays.setAll(map, value);
    return map;
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).average().getAsDouble();
  }

  private static double spread(double[] values) {
    double mean = mean(values);
    return Math.sqrt(mean(Arrays.stream(values).map(v -> (v - mean) * (v - mean)).toArray()));
  }

  /** For each cell, the weighted sums that fit a line to its values y against the brightness x. */
  private static final class Sums {
    private static final int EACH = 5;

    /** The sums of 1, x, y, xx and xy, cell after cell. */
    private final double[] sums;

    Sums(int cells) {
      sums = new double[EACH * cells];
    }

    void add(int cell, double weight, double x, double y) {
      int at = EACH * cell;
      sums[at] += weight;
      sums[at + 1] += weight * x;
      sums[at + 2] += weight * y;
      sums[at + 3] += weight * x * x;
      sums[at + 4] += weight * x * y;
    }

    Sums plus(Sums other) {
      Sums both = new Sums(sums.length / EACH);
      Arrays.setAll(both.sums, i -> sums[i] + other.sums[i]);
      return both;
    }

    /** The slope of a free line, or of one through the origin. It is NaN if nothing fixes it. */
    double slope(int cell, boolean free) {
      int at = EACH * cell;
      double meanX = free ? sums[at + 1] / sums[at] : 0;
      double variation = sums[at + 3] - meanX * sums[at + 1];
      return variation > TINY * TINY * sums[at + 3]
          ? (sums[at + 4] - meanX * sums[at + 2]) / variation
          : Double.NaN;
    }

    double intercept(int cell, double slope) {
      int at = EACH * cell;
      return (sums[at + 2] - slope * sums[at + 1]) / sums[at];
    }
  }
}
