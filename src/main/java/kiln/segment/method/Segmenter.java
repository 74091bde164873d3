package kiln.segment.method;

import java.util.Arrays;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.label.LabelOptions;
import kiln.label.grid.Grid;
import kiln.segment.Appearance;
import kiln.segment.SegmentOptions;
import kiln.segment.filter.Filters;
import kiln.segment.filter.Formula;
import kiln.segment.filter.Levels;
import kiln.segment.watershed.Flooding;

/**
 * Takes one plane or volume from its raw values to the basins of a watershed. Labelling those by
 * value, with {@link #labelOptions}, filters and numbers them. Lengths here are in diameters.
 *
 * @param <I> the engine's kind of image
 */
@Internal
public abstract class Segmenter<I extends Samples> {
  private static final double SMOOTHING = 0.045;
  private static final double WALL_SMOOTHING = 0.015;
  private static final double MOST_SMOOTHING = 0.12;

  /** In pixels. */
  private static final double LEAST_SMOOTHING = 0.7;

  /** An image is smoothed further until its contrast is so many times its noise. */
  private static final double WANTED_CONTRAST = 12;

  /** The widths of the boxes for the background, and for the local maximum. */
  private static final double BACKGROUND_BOX = 2.5;

  private static final double MAXIMUM_BOX = 0.55;

  /** Noise at scales above this goes with the background. */
  private static final double BACKGROUND_SCALE = 1.2;

  /** An outline lies at so many 256ths of the local maximum. */
  private static final int OUTLINE_SHARE = 105;

  /** The floor, as a multiple of the height of Li's threshold above the background. */
  private static final double FLOOR = 0.9;

  /** The least floor, as a share of the foreground's mean. Empty areas lower Li's threshold. */
  private static final double LEAST_FLOOR = 0.33;

  /** An object's maximum must be so many times as high as the floor. */
  private static final double PEAK_FLOORS = 1.6;

  /** The standard deviations of noise that each pixel of an object, and its maximum, must clear. */
  private static final double PIXEL_NOISES = 2.5;

  private static final double PEAK_NOISES = 6.5;

  /**
   * The standard deviations of the noise in a corner that some pixel must clear, or none counts.
   */
  private static final double CORNER_NOISES = 3.6;

  /** The single counts that the maximum must clear as well. */
  private static final double PEAK_PHOTONS = 3;

  private static final double LARGEST_HOLE = 0.75;
  private static final double SMALLEST_OBJECT = 0.3;
  private static final double SMALLEST_CELL = 0.1;

  /** The relief has so many levels for each diameter of distance, up to 7 diameters. */
  private static final int RELIEF_LEVELS = 1 << 13;

  private static final double DISTANCE_SMOOTHING = 0.055;

  /** The distance in the relief that the brightness of the local maximum is worth. */
  private static final double BRIGHTNESS_WEIGHT = 0.25;

  /**
   * Between these diameters in pixels, the necks between objects get too short to show in the
   * distances, and the objects too small to have any texture. So their brightness counts for more.
   */
  private static final double SHAPED_DIAMETER = 10;

  private static final double SPOT_DIAMETER = 8;
  private static final double SMALL_BRIGHTNESS = 2;

  /** The distances in the smallest objects are smoothed by so many pixels less. */
  private static final double SMALL_SHARPENING = 0.15;

  /** A peak of the relief seeds an object if it rises so far, plus so many times its noise. */
  private static final double TOLERANCE = 0.025;

  private static final double TOLERANCE_NOISES = 2;

  /** A wall parts two cells if it rises by this share of the image's contrast, plus noise. */
  private static final double WALL_TOLERANCE = 0.035;

  /** Objects narrower than this many pixels may be single pixels, which then are not noise. */
  private static final double SPECK_DIAMETER = 3;

  /**
   * A pair or a line of hot pixels stands out by so many times the noise. A wall is such a line.
   */
  private static final double HOT_NOISES = 4;

  private final Filters<I> filters;
  private final I image;
  private final SegmentOptions options;
  private final Geometry geometry;
  private final Job job;
  private final boolean walls;
  private double diameter;
  private LevelImage<I> input;
  private Noise noise;
  private double tallest;

  Segmenter(Filters<I> filters, I image, SegmentOptions options, Job job) {
    // This refuses a shape or a connectivity that the last steps would, before any work is done.
    Grid.of(image.shape(), options.filters().connectivity());
    this.filters = filters;
    this.image = image;
    this.options = options;
    this.job = job;
    geometry = new Geometry(image.shape(), options.spacing());
    walls = options.appearance() == Appearance.WALLS;
    diameter = options.diameter();
  }

  /** Fills an INT32 image with a number for each basin, and 0 for the background. Call it once. */
  public final void findBasins(I basins) {
    if (!prepare()) {
      clear(basins);
    } else if (walls) {
      findCells(basins);
    } else {
      findObjects(basins);
    }
    job.progress(1);
  }

  /** The diameter that {@link #findBasins} used, or NaN if the image suggested none. */
  public final double diameter() {
    return diameter;
  }

  /** What turns the basins into the final labels. */
  public final LabelOptions labelOptions() {
    double smallest = (walls ? SMALLEST_CELL : SMALLEST_OBJECT) * diameter;
    LabelOptions byValue = options.filters().withThreshold(0).withByValue(true);
    return byValue.withMinSizeUnlessSet(geometry.pixelsWithin(smallest));
  }

  abstract void clear(I basins);

  /** The image for the basins is not in use yet, so it may serve as working memory. */
  abstract void distances(I mask, double[] spacing, I into, I basins);

  /** The mask may be null. */
  abstract void flood(I mask, I relief, Flooding flooding, I basins);

  /** Finds the levels, the noise and the diameter. Returns false if there can be no objects. */
  private boolean prepare() {
    Levels mapping = Levels.spanning(image, filters, options.appearance() == Appearance.DARK);
    if (mapping == null) {
      return false;
    }
    I levels = filters.levels(image, mapping);
    LevelCounts counts = new LevelCounts(filters, levels);
    long missing = counts.at(0);
    noise = new Noise(filters, levels, counts.step(), geometry);
    if (!(diameter < SPECK_DIAMETER)) {
      levels =
          filters.replace(
              levels,
              filters.despeckle(
                  levels,
                  walls ? Levels.TOP : (int) Math.min(Levels.TOP, HOT_NOISES * noise.perPixel())));
    }
    input = new LevelImage<>(filters, geometry, levels, missing);
    job.progress(0.1);
    I whole = levels;
    if (missing > 0) {
      int median = counts.without(0, missing).quantile(0.5);
      whole = filters.apply(Formula.REPLACE_MISSING, levels, levels, median);
    }
    try (Scales<I> scales = new Scales<>(filters, whole, geometry, walls)) {
      noise.measure(scales);
      Diameter sizes = new Diameter(scales, noise);
      if (Double.isNaN(diameter)) {
        diameter = sizes.estimate();
      }
      if (!walls && !Double.isNaN(diameter)) {
        tallest = sizes.tallest(diameter);
      }
    }
    noise.limitTo(BACKGROUND_SCALE * diameter);
    if (missing > 0) {
      filters.free(whole);
    }
    job.progress(0.25);
    return !Double.isNaN(diameter);
  }

  private void findObjects(I basins) {
    double sigma = Math.max(LEAST_SMOOTHING, SMOOTHING * diameter);
    I heights = input.heights(sigma, BACKGROUND_BOX * diameter);
    LevelCounts counts = input.countsOf(heights);
    LevelCounts.Split split = counts.split();
    double wider = widened(sigma, split.foreground - split.background);
    if (wider > sigma) {
      sigma = wider;
      filters.free(heights);
      heights = input.heights(sigma, BACKGROUND_BOX * diameter);
      counts = input.countsOf(heights);
      split = counts.split();
    }
    job.progress(0.45);
    double left = noise.after(sigma);
    // Mirroring doubles the variance of smoothed noise at each edge that meets in a corner.
    double inCorner = (1 + CORNER_NOISES * Math.sqrt(1 << geometry.rank)) * left;
    double highest = counts.highest() - split.background;
    if (highest < noiseMargin() * inCorner || noiseMargin() * highest > tallest) {
      clear(basins);
      return;
    }
    I peaks = filters.maximum(heights, geometry.radii(MAXIMUM_BOX * diameter));
    I mask = mask(heights, peaks, split, sigma);
    job.progress(0.6);
    I relief = relief(mask, heights, peaks, split, basins);
    job.progress(0.75);
    double fromNoise = TOLERANCE_NOISES * BRIGHTNESS_WEIGHT * left / split.foreground;
    Flooding flooding = flooding(RELIEF_LEVELS * (TOLERANCE + fromNoise));
    flood(input.whereMissing(mask, 0), relief, flooding.inverted(), basins);
  }

  private void findCells(I basins) {
    double sigma = Math.max(LEAST_SMOOTHING, WALL_SMOOTHING * diameter);
    I relief = input.whereMissing(input.smooth(sigma), 0);
    double wider = widened(sigma, contrast(relief));
    if (wider > sigma) {
      sigma = wider;
      filters.free(relief);
      relief = input.whereMissing(input.smooth(sigma), 0);
    }
    job.progress(0.5);
    double contrast = contrast(relief);
    double left = noise.after(sigma);
    if (contrast > leastPeak(sigma)) {
      double tolerance = WALL_TOLERANCE * contrast + TOLERANCE_NOISES * left;
      flood(input.present(), relief, flooding(tolerance), basins);
    } else {
      clear(basins);
    }
  }

  /** The height that noise does not reach after some smoothing. */
  private double leastPeak(double sigma) {
    return PEAK_NOISES * noise.after(sigma) + PEAK_PHOTONS * noise.photonAfter(sigma);
  }

  /** The span of the levels, without a hundredth of the pixels at each end. */
  private double contrast(I smoothed) {
    LevelCounts counts = input.countsOf(smoothed);
    return counts.quantile(0.99) - counts.quantile(0.01);
  }

  /** The smoothing for an image that has some contrast after a first smoothing. */
  private double widened(double sigma, double contrast) {
    double excess = WANTED_CONTRAST * noise.after(sigma) / Math.max(1, contrast);
    double most = Math.max(MOST_SMOOTHING * diameter, Math.min(1, diameter / 4));
    double wanted = Math.min(most, sigma * StrictMath.pow(excess, 2.0 / geometry.rank));
    // A slight change is not worth doing the work again.
    return wanted > 1.1 * sigma ? wanted : sigma;
  }

  private I mask(I heights, I peaks, LevelCounts.Split split, double sigma) {
    double base = split.background;
    double usual =
        Math.max(FLOOR * (split.threshold - base), LEAST_FLOOR * (split.foreground - base));
    double floor = usual * StrictMath.pow(caution() > 0 ? 2.5 : 10, caution());
    double noiseLeft = noise.after(sigma);
    double margin = noiseMargin();
    int[] constants = {
      (int) (base + Math.max(floor, margin * PIXEL_NOISES * noiseLeft)),
      (int) (base + Math.max(PEAK_FLOORS * floor, margin * leastPeak(sigma))),
      (int) base,
      OUTLINE_SHARE
    };
    I mask = filters.apply(Formula.FOREGROUND, heights, peaks, constants);
    long largestHole = geometry.pixelsWithin(LARGEST_HOLE * diameter);
    return options.fillsHoles()
        ? filters.replace(mask, filters.fillHoles(mask, largestHole))
        : mask;
  }

  /** Runs from 0 for objects that have a shape to 1 for those that are little more than spots. */
  private double smallness() {
    return Math.max(
        0, Math.min(1, (SHAPED_DIAMETER - diameter) / (SHAPED_DIAMETER - SPOT_DIAMETER)));
  }

  /** Runs from 1 at the lowest sensitivity to -1 at the highest. */
  private double caution() {
    return 1 - 2 * options.sensitivity();
  }

  /** What the sensitivity makes of the limits that noise sets. */
  private double noiseMargin() {
    return StrictMath.pow(1.6, caution());
  }

  /** The smoothed distance from the background, plus the brightness relative to its maximum. */
  private I relief(I mask, I heights, I peaks, LevelCounts.Split split, I basins) {
    int factor = Float.floatToIntBits((float) (RELIEF_LEVELS / diameter));
    I scaled =
        filters.applyToNew(
            Formula.SCALE,
            mask.shape(),
            PixelType.FLOAT32,
            to -> distances(mask, geometry.spacing, to, basins),
            null,
            factor,
            Levels.TOP - RELIEF_LEVELS);
    double sigma =
        Math.max(LEAST_SMOOTHING - SMALL_SHARPENING * smallness(), DISTANCE_SMOOTHING * diameter);
    I smoothed = filters.replace(scaled, filters.smooth(scaled, geometry.along(sigma)));
    int weight = (int) (BRIGHTNESS_WEIGHT * RELIEF_LEVELS * (1 + SMALL_BRIGHTNESS * smallness()));
    int least = (int) Math.max(1, split.threshold);
    return filters.apply(Formula.ADD_RATIO, Arrays.asList(smoothed, heights, peaks), weight, least);
  }

  /** Scales the tolerance at the default splitting to the chosen one. */
  private Flooding flooding(double tolerance) {
    double odds = (1 - options.splitting()) / options.splitting();
    double scaled = Math.min(Levels.TOP, tolerance * odds * Math.sqrt(odds));
    return new Flooding(options.filters().connectivity(), Math.floor(scaled));
  }
}
