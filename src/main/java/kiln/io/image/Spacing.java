package kiln.io.image;

import kiln.core.Internal;
import kiln.core.units.Length;

/** The step between samples along x, y, z or time, and where 0 lies on that axis. Immutable. */
@Internal
public final class Spacing {
  /** Of an axis in space that has no calibration. */
  public static final Spacing PIXEL = new Spacing(1, Length.PIXEL);

  /** Of frames whose interval is unknown. */
  public static final Spacing UNTIMED = new Spacing(0, "sec");

  private final double step;
  private final String unit;
  private final double origin;

  /** A step in a unit, whose spelling is kept. The origin is the first sample. */
  public Spacing(double step, String unit) {
    this(step, unit, 0);
  }

  /** A step with an origin in samples, so that sample i lies at (i - origin) * step. */
  public Spacing(double step, String unit, double origin) {
    this.step = step;
    this.unit = unit;
    this.origin = origin;
  }

  public double step() {
    return step;
  }

  public String unit() {
    return unit;
  }

  public double origin() {
    return origin;
  }

  /** The step in another unit of length. It is unchanged if the units do not convert. */
  public double stepIn(String other) {
    double converted = new Length(step, unit).in(other);
    return Double.isNaN(converted) ? step : converted;
  }
}
