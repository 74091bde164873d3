package kiln.spectral.unmix;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.spectral.Unmixing.Constraint;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.math.Basis;

/**
 * The linear mixing model, reduced from the bands to the space that the endmembers span. The
 * projection gives a pixel's coordinates y in an orthonormal basis of that space, and what is left
 * is a problem with as many equations as endmembers.
 *
 * <p>Abundances that sum to 1 are a non-negative problem too. With each endmember's coordinates r,
 * take the columns (r - y, s) and the target (0, s) for any s above 0. The non-negative solution,
 * divided by its sum, is then the nearest point of the simplex. The simplex needs one coordinate
 * fewer, so the last is free for s.
 */
@Internal
public final class Mixture {
  /** The most spectra in a mixture. A set of them is the bits of an int. */
  public static final int MAX_SPECTRA = 32;

  /** A spectrum that is this near to a mixture of the others, for its length, is dependent. */
  private static final double DEPENDENT = 1e-4;

  private static final double NEARLY_DEPENDENT = 1e-3;

  final Constraint constraint;

  /** Each endmember less the centre, over the kept bands. */
  final double[][] endmembers;

  /** Each endmember's coordinates. */
  final double[][] columns;

  final double[] centre;
  private final double[][] weights;

  /** Reduces preprocessed spectra, and refuses those whose abundances would not be unique. */
  public Mixture(
      List<String> names, double[][] spectra, Constraint constraint, Consumer<String> notes) {
    this.constraint = constraint;
    int count = spectra.length;
    int bands = spectra[0].length;
    boolean full = constraint == Constraint.FULL;
    if (count > (full ? bands + 1 : bands)) {
      throw new KilnException(
          "The "
              + count
              + " spectra are dependent: "
              + bands
              + " kept bands cannot tell so many apart.");
    }
    centre =
        full ? Matrices.toDoubles(Matrices.toFloats(Matrices.mean(spectra))) : new double[bands];
    endmembers =
        Arrays.stream(spectra).map(s -> Matrices.minus(s, centre)).toArray(double[][]::new);
    double longest = Arrays.stream(spectra).mapToDouble(Matrices::length).max().getAsDouble();
    Basis basis = new Basis();
    for (int k = full ? 1 : 0; k < count; k++) {
      double[] vector = full ? Matrices.minus(spectra[k], spectra[0]) : spectra[k];
      double rest = basis.add(vector, 0) / (full ? longest : Matrices.length(vector));
      checkIndependent(names.get(k), rest, notes);
    }
    // Coordinates of about 1 suit the column of s.
    double reach = Arrays.stream(endmembers).mapToDouble(Matrices::length).max().getAsDouble();
    double[][] rows = basis.rows();
    weights = new double[count][];
    Arrays.setAll(
        weights, i -> i < rows.length ? Matrices.scaled(rows[i], 1 / reach) : new double[bands]);
    columns =
        Arrays.stream(endmembers).map(e -> Matrices.times(weights, e)).toArray(double[][]::new);
  }

  /** Refuses more spectra than a mixture can have. */
  public static void checkCount(int spectra) {
    if (spectra > MAX_SPECTRA) {
      throw new KilnException(
          "Unmixing takes at most " + MAX_SPECTRA + " spectra, not " + spectra + ".");
    }
  }

  /** The plan with a plane of abundances for each endmember. */
  public Plan abundances(Planner planner) {
    return planner
        .project(weights, centre, new double[weights.length])
        .then(new UnmixStep(this, 0));
  }

  /**
   * As {@link #abundances}, with two more planes: the root mean square over the bands of what the
   * mixture leaves unexplained, and that of the spectrum itself. Both are divided by a scale.
   */
  public Plan withResiduals(Planner planner, double scale) {
    double factor = 1 / (scale * Math.sqrt(centre.length));
    return planner
        .projectSpectra(weights, centre, new double[weights.length])
        .then(new UnmixStep(this, factor));
  }

  private static void checkIndependent(String name, double rest, Consumer<String> notes) {
    if (!(rest > DEPENDENT)) {
      throw new KilnException(
          ("The endmembers are linearly dependent: '" + name + "' is all zeros, or a copy, a ")
              + "multiple or a mixture of those before it, so the abundances would not be unique."
              + " Leave it out.");
    }
    if (rest < NEARLY_DEPENDENT) {
      notes.accept(
          ("'" + name + "' is very nearly a mixture of the spectra before it, ")
              + "so a little noise changes the abundances much.");
    }
  }
}
