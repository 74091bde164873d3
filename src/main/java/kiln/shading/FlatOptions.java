package kiln.shading;

import java.util.OptionalDouble;
import kiln.core.Internal;
import kiln.core.UsageException;

/** The immutable options of a {@link FlatEstimate}. */
public final class FlatOptions {
  private static final int SMOOTHEST = 25;

  private final boolean darkField;
  private final OptionalDouble smoothness;

  private FlatOptions(boolean darkField, OptionalDouble smoothness) {
    this.darkField = darkField;
    this.smoothness = smoothness;
  }

  /** No dark field, and a smoothness that is chosen from the fields. */
  public static FlatOptions defaults() {
    return new FlatOptions(false, OptionalDouble.empty());
  }

  /** Sets whether a dark field is estimated too. */
  public FlatOptions withDarkField(boolean wanted) {
    return new FlatOptions(wanted, smoothness);
  }

  /** Sets the length over which the results are smoothed, in percent of a field's side: 0 to 25. */
  public FlatOptions withSmoothness(double percent) {
    UsageException.require(
        percent >= 0 && percent <= SMOOTHEST, "'smoothness' must be from 0 to " + SMOOTHEST + ".");
    return new FlatOptions(darkField, OptionalDouble.of(percent));
  }

  /** Whether a dark field is estimated too. */
  @Internal
  public boolean darkField() {
    return darkField;
  }

  /** The smoothing length in percent of a field's side. It is empty if the fields decide. */
  @Internal
  public OptionalDouble smoothness() {
    return smoothness;
  }
}
