package kiln.register.refine;

/**
 * The patches of a level as voters on one transform. Each that shows specimen has one vote however
 * bright it is, as each keypoint has in a robust fit.
 */
final class PatchVotes {
  /** A patch fits if its gradients correlate by this much, which noise alone does not. */
  private static final double FITS = 0.5;

  /** Below this correlation, a patch shows something else in the other plane. */
  private static final double DIFFERS = 0.25;

  /** A patch with this fraction of the fitting patches' median texture shows specimen. */
  private static final double TEXTURED = 0.5;

  /** It must also have this many times their median noise. */
  private static final double ABOVE_NOISE = 2;

  /** The fewest votes for a transform. A few cells that crawl cover fewer patches. */
  private static final int QUORUM = 24;

  /** A transform needs this many votes for each one against it. */
  private static final int MAJORITY = 4;

  /** An entry is null where the patch cannot be compared. */
  private final Patch.Comparison[] comparisons;

  private int inFavour;

  PatchVotes(Patch.Comparison[] comparisons) {
    this.comparisons = comparisons;
  }

  /**
   * Whether a large majority is for the transform. A patch is against it if it would fit better
   * more than so many pixels away, or if it has texture and does not fit at all.
   */
  boolean carry(double pixels) {
    double[] textures = new double[comparisons.length];
    double[] noises = new double[comparisons.length];
    int fitting = 0;
    for (Patch.Comparison c : comparisons) {
      if (c != null && c.gradientCorrelation() > FITS) {
        textures[fitting] = c.patch.gradientEnergy;
        noises[fitting++] = c.patch.gradientEnergy * (1 - c.gradientCorrelation());
      }
    }
    if (fitting < QUORUM) {
      return false;
    }
    double noise = Selection.select(noises, fitting, fitting / 2);
    double texture = Selection.select(textures, fitting, fitting / 2);
    double least = Math.max(TEXTURED * texture, ABOVE_NOISE * noise);
    int against = 0;
    inFavour = 0;
    for (Patch.Comparison c : comparisons) {
      if (c == null) {
        continue;
      }
      boolean fits = c.gradientCorrelation() > FITS;
      if (fits && c.offset(noise) < pixels) {
        inFavour++;
      } else if (fits || c.gradientCorrelation() < DIFFERS && c.patch.gradientEnergy > least) {
        against++;
      }
    }
    return inFavour >= Math.max(QUORUM, MAJORITY * against);
  }

  /** Whether the votes that {@link #carry} counted far outnumber those for a rival transform. */
  boolean outnumber(Patch.Comparison[] rival) {
    int against = 0;
    for (int i = 0; i < rival.length; i++) {
      double theirs = rival[i] == null ? 0 : rival[i].gradientCorrelation();
      double ours = comparisons[i] == null ? 0 : comparisons[i].gradientCorrelation();
      // A patch that fits both about equally, as one of a pattern does, counts for the rival.
      against += theirs > FITS && 1 - theirs < 2 * (1 - ours) ? 1 : 0;
    }
    return inFavour >= MAJORITY * against;
  }
}
