package kiln.sift.host;

import kiln.sift.engine.ScaleSpace;

/** A refined extremum, in the samples of its octave. Each of its orientations gives a keypoint. */
final class Extremum {
  final int x;
  final int y;
  final int level;
  final float offsetX;
  final float offsetY;
  final float sigma;
  final float response;

  /** The next to the left in its level and row, which {@link ExtremumSearch} sets. */
  Extremum next;

  /** Takes the sample where refinement ended, and the fit there. */
  Extremum(int x, int y, int level, QuadraticFit fit, ScaleSpace space) {
    this.x = x;
    this.y = y;
    this.level = level;
    offsetX = fit.offsetX;
    offsetY = fit.offsetY;
    sigma = space.sigma * (float) Math.pow(2, (level + fit.offsetLevel) / space.intervals);
    response = fit.response;
  }
}
