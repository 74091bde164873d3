package kiln.spectral.engine;

import java.util.ArrayList;
import java.util.List;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.math.Matrices;
import kiln.spectral.preprocess.BandFilter;

/**
 * The work that an engine does on each pixel, in up to four stages: smoothing, a linear projection,
 * a {@link PixelStep} and a {@link Decision}. A stage that is null is left out, and at least one of
 * the first two is there. A {@link Planner} makes a plan, which is immutable.
 */
@Internal
public final class Plan {
  final Smoothing smoothing;
  final Projection projection;
  final PixelStep step;
  final Decision decision;
  private final List<String> notes;

  Plan(Smoothing smoothing, Projection projection, List<String> notes) {
    this(smoothing, projection, null, null, notes);
  }

  private Plan(
      Smoothing smoothing,
      Projection projection,
      PixelStep step,
      Decision decision,
      List<String> notes) {
    this.smoothing = smoothing;
    this.projection = projection;
    this.step = step;
    this.decision = decision;
    this.notes = new ArrayList<>(notes);
  }

  /** This plan with a step that takes its planes. A plan has one step at most. */
  public Plan then(PixelStep next) {
    if (step != null || decision != null) {
      throw new IllegalStateException("This plan has a step or a decision already.");
    }
    return new Plan(smoothing, projection, next, null, notes);
  }

  /** This plan with a decision that takes its planes as the scores of classes. */
  public Plan then(Decision last) {
    return new Plan(smoothing, projection, step, last, notes);
  }

  /** This plan with one more note for {@link #warn} to give. */
  public Plan withNote(String note) {
    List<String> more = new ArrayList<>(notes);
    more.add(note);
    return new Plan(smoothing, projection, step, decision, more);
  }

  /** The projection's own array of weights, with a row for each output. Callers only read it. */
  public float[][] weights() {
    return projection.weights;
  }

  /** The projection's own array of biases. Callers only read it. */
  public float[] bias() {
    return projection.bias;
  }

  /** The number of floats per pixel that the last stage before the decision gives. */
  public int planes() {
    if (step != null) {
      return step.outputs();
    }
    return projection != null ? projectedPlanes() : smoothedPlanes();
  }

  /**
   * Tells the user what is doubtful about running this plan on an image of some size.
   *
   * @return the number of pixels whose white is not above their dark
   */
  public long warn(int width, int height, Job job) {
    notes.forEach(job::notice);
    long unbalanced = input().unbalanced(width, height, job.quiet());
    if (unbalanced > 0) {
      job.notice(
          ("White is not above dark in some kept band of " + unbalanced + " pixels, ")
              + "or a reference has no value there. They get no value and no class."
              + (input().isByFrames()
                  ? " If elements of the detector are dead, give repair=true."
                  : ""));
    }
    return unbalanced;
  }

  /** As {@link kiln.spectral.preprocess.Recipe#losses}, for the smoothing and the step. */
  String losses() {
    return (smoothing == null ? "" : smoothing.losses) + (step == null ? "" : step.losses());
  }

  /** How the first stage reads the cube. */
  InputScaling input() {
    return smoothing != null ? smoothing.input : projection.input;
  }

  int smoothedPlanes() {
    return smoothing == null ? 0 : smoothing.filter.bands();
  }

  int projectedPlanes() {
    return projection == null ? 0 : projection.bias.length;
  }

  /** The bands of the spectra that a step or a reduction may read, or 0 if it may not. */
  int spectraPlanes() {
    return projection != null && projection.ofSpectra ? projection.input.bands().length : 0;
  }

  int stepPlanes() {
    return step == null ? 0 : step.outputs();
  }

  /** May reshape the spectra, filters along the bands, and then may normalise each spectrum. */
  static final class Smoothing {
    final InputScaling input;

    /** What comes before the filter, or null. */
    final Shaping shaping;

    final BandFilter filter;

    /** Whether each spectrum's own mean is subtracted before it is scaled. */
    final boolean subtractsMean;

    /** The Euclidean length that each spectrum is scaled to, or 0 to leave it as it is. */
    final float length;

    /** Whether the stage gives just what it reads. */
    final boolean plain;

    /** As {@link kiln.spectral.preprocess.Recipe#losses}. */
    final String losses;

    Smoothing(
        InputScaling input,
        Shaping shaping,
        BandFilter filter,
        boolean subtractsMean,
        double length,
        boolean plain,
        String losses) {
      this.losses = losses;
      this.plain = plain;
      this.shaping = shaping;
      this.input = input;
      this.filter = filter;
      this.subtractsMean = subtractsMean;
      this.length = (float) length;
    }
  }

  /** Computes {@code weights . input + bias}, with a row of weights for each output. */
  static final class Projection {
    final InputScaling input;
    final float[][] weights;
    final float[] bias;

    /** Whether the input is the spectra of {@link Planner#projectSpectra}. */
    final boolean ofSpectra;

    Projection(InputScaling input, double[][] weights, double[] bias) {
      this(input, weights, bias, false);
    }

    Projection(InputScaling input, double[][] weights, double[] bias, boolean ofSpectra) {
      this.ofSpectra = ofSpectra;
      this.input = input;
      this.weights = Matrices.toFloats(weights);
      this.bias = Matrices.toFloats(bias);
    }
  }
}
