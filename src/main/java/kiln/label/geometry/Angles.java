package kiln.label.geometry;

import kiln.core.Internal;

/** The angles of the table, which must have the same digits on every version of Java. */
@Internal
public final class Angles {
  private static final double DEGREES_PER_RADIAN = 180 / Math.PI;

  private Angles() {}

  /** As {@link Math#toDegrees} from Java 9 on. That of Java 8 rounds differently. */
  public static double degrees(double radians) {
    return radians * DEGREES_PER_RADIAN;
  }
}
