package kiln.spectral.preprocess;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.spectral.Cube;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.References;
import kiln.spectral.cube.BandAxis;
import kiln.spectral.cube.CubeInfo;

/**
 * Preprocessing options as they apply to one camera: the camera's bands, those of them that are
 * kept, and the filter along those. A model stores its recipe. It is immutable.
 */
@Internal
public final class Recipe {
  private final int bands;
  private final double[] wavelengths;
  private final int[] kept;
  private final PreprocessOptions options;
  private final double[] taps;
  private final References.Kind references;
  private final double scaleFactor;
  private final BitSet breaks;
  private final List<String> notes;
  private final BandFilter filter;

  /**
   * A recipe whose filter stops only at gaps in the kept bands. It takes over its arrays.
   *
   * @param wavelengths in nanometres for all bands, or none
   * @param kept bands counted from 0, ascending; they stand in for the options' choice
   * @param taps centred weights that stand in for the options' filter, or null
   * @param references what the model was trained with, or null if that is unknown
   * @param scaleFactor the training cube's, or NaN if it is unknown or a white reference cancels it
   */
  public Recipe(
      int bands,
      double[] wavelengths,
      int[] kept,
      PreprocessOptions options,
      double[] taps,
      References.Kind references,
      double scaleFactor) {
    this(
        bands,
        wavelengths,
        kept,
        options,
        taps,
        references,
        scaleFactor,
        new BitSet(),
        Collections.emptyList());
  }

  private Recipe(
      int bands,
      double[] wavelengths,
      int[] kept,
      PreprocessOptions options,
      double[] taps,
      References.Kind references,
      double scaleFactor,
      BitSet breaks,
      List<String> notes) {
    this.breaks = breaks;
    this.notes = notes;
    this.bands = bands;
    this.wavelengths = wavelengths;
    this.kept = kept;
    this.options = options;
    this.taps = taps;
    this.references = references;
    this.scaleFactor = scaleFactor;
    int window = taps != null ? taps.length : options.window();
    if (window > kept.length) {
      throw new KilnException(
          ("'window' (" + window + ") is longer than the " + kept.length + " kept bands. ")
              + "Shorten it, or give 0 for no smoothing.");
    }
    if (options.snv() && kept.length < 2) {
      throw new KilnException("'snv' needs at least 2 bands.");
    }
    if (options.continuum() && kept.length < 3) {
      throw new KilnException("'continuum' needs at least 3 bands.");
    }
    filter = BandFilter.of(kept, breaks, centredTaps(), options);
  }

  /** What the options mean for a cube. */
  public static Recipe of(Cube cube, PreprocessOptions options) {
    return of(new CubeInfo(cube), options);
  }

  /** What the options mean for a cube with no header, such as an image on the device. */
  public static Recipe of(int bands, References references, PreprocessOptions options) {
    return of(new CubeInfo(bands, references), options);
  }

  public static Recipe of(CubeInfo cube, PreprocessOptions options) {
    int[] kept = BandRanges.parse(options.bands()).select(cube);
    References references = cube.references();
    double factor = references.hasWhite() ? Double.NaN : cube.scaleFactor();
    BitSet breaks = breaksCrossed(cube.wavelengths(), kept, options.window());
    List<String> notes = RecipeNotes.of(cube, options, kept, breaks);
    return new Recipe(
        cube.bands(),
        cube.wavelengths(),
        kept,
        options,
        null,
        references.kind(),
        factor,
        breaks,
        notes);
  }

  /** This recipe for a cube that needs another gain. */
  public Recipe withGain(double gain) {
    return with(options.withGain(gain), breaks);
  }

  /** This recipe with a filter that also stops after these bands, counted from 0. */
  public Recipe withBreaks(int[] after) {
    BitSet set = new BitSet();
    Arrays.stream(after).forEach(set::set);
    return with(options, set);
  }

  /** The bands, counted from 0, after which the filter stops although the next one is kept. */
  public int[] breaks() {
    return breaks.stream().toArray();
  }

  /** The number of bands in a cube that fits. */
  public int bands() {
    return bands;
  }

  public double[] wavelengths() {
    return wavelengths.clone();
  }

  public int[] kept() {
    return kept.clone();
  }

  public PreprocessOptions options() {
    return options;
  }

  /** The filter's weights, if they were given rather than derived. */
  public Optional<double[]> taps() {
    return Optional.ofNullable(taps).map(double[]::clone);
  }

  public Optional<References.Kind> references() {
    return Optional.ofNullable(references);
  }

  /** The reflectance scale factor of a cube that fits, or NaN if any will do. */
  public double scaleFactor() {
    return scaleFactor;
  }

  /** Where the bands of a cube that fits lie, by its own wavelengths or else by this recipe's. */
  public BandAxis axis(Cube cube) {
    return cube.axis().isKnown() ? cube.axis() : new BandAxis(wavelengths, false);
  }

  /** The warning for a cube whose gain is not the one trained with. */
  public Optional<String> gainWarning(double gain) {
    if (gain == options.gain()) {
      return Optional.empty();
    }
    return Optional.of(
        ("The model was trained with gain=" + Numbers.format(options.gain()))
            + (", but this run has gain=" + Numbers.format(gain) + "."));
  }

  /** The warning for a stored filter that reaches across breaks in a cube's wavelengths. */
  public Optional<String> crossingWarning(double[] cube) {
    BitSet crossed = breaksCrossed(cube, kept, centredTaps().length);
    crossed.andNot(breaks);
    if (crossed.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        ("The model keeps the filter that it was trained with, which does not stop where ")
            + (RecipeNotes.describe(crossed, cube) + ". Train it again for one that does."));
  }

  /**
   * The ways in which these stages take a pixel's value away, as clauses that follow "pixels lack a
   * value in some kept band" in a note. It is empty if there are none.
   */
  public String losses() {
    return RecipeNotes.losses(options);
  }

  /** What to tell the user whose options made this recipe. A stored one has nothing to tell. */
  public List<String> notes() {
    return notes;
  }

  public BandFilter filter() {
    return filter;
  }

  /**
   * Whether the filter leaves a flat spectrum as it is. Smoothing does, and a derivative does not.
   */
  public boolean keepsLevel() {
    return Math.abs(Arrays.stream(centredTaps()).sum() - 1) < 1e-3;
  }

  /**
   * Refuses a cube with other bands.
   *
   * @param owner what this recipe belongs to, such as "the model"
   */
  public void check(CubeInfo cube, String owner) {
    if (cube.bands() != bands) {
      throw new KilnException(
          "The cube has " + cube.bands() + " bands, but " + owner + " has " + bands + ".");
    }
    BandChecks.requireSameWavelengths(cube.wavelengths(), wavelengths, owner);
    BitSet bad = cube.badBands();
    for (int band : kept) {
      if (bad.get(band)) {
        throw new KilnException(
            "The cube marks band " + (band + 1) + " as bad, but " + owner + " uses it.");
      }
    }
    cube.references().check(cube.width(), cube.height(), bands, cube.wavelengths());
  }

  /** The breaks in the wavelengths that a filter would reach across: those between kept bands. */
  private static BitSet breaksCrossed(double[] wavelengths, int[] kept, int window) {
    BitSet crossed = new BitSet();
    if (window > 1) {
      for (int j = 1; j < kept.length; j++) {
        crossed.set(kept[j - 1], kept[j] == kept[j - 1] + 1);
      }
      crossed.and(WavelengthBreaks.find(wavelengths));
    }
    return crossed;
  }

  private Recipe with(PreprocessOptions other, BitSet after) {
    return new Recipe(
        bands,
        wavelengths,
        kept,
        other,
        taps,
        references,
        scaleFactor,
        after,
        Collections.emptyList());
  }

  private double[] centredTaps() {
    if (taps != null) {
      return taps;
    }
    int window = options.window();
    return window == 0
        ? new double[] {1}
        : SavitzkyGolay.weights(window, options.order(), options.derivative(), window / 2);
  }
}
