package kiln.spectral;

import java.util.OptionalInt;
import kiln.core.Internal;
import kiln.core.KilnException;

/** One class of a model. */
public final class SpectralClass {
  /** The highest value that a class can have. */
  @Internal public static final int MAX_VALUE = 65535;

  private final int value;
  private final String name;
  private final int colour;

  /**
   * A class.
   *
   * @param name null for one made from the value
   * @param colour as {@code 0xRRGGBB}, or -1 for none
   */
  @Internal
  public SpectralClass(int value, String name, int colour) {
    if (value < 1 || value > MAX_VALUE) {
      throw new KilnException(
          "A class's value must be from 1 to "
              + MAX_VALUE
              + ", as 0 means none, not "
              + value
              + ".");
    }
    this.value = value;
    this.name = name != null ? name : "Class " + value;
    this.colour = colour;
  }

  /** Its value in label images and class maps, from 1 to 65,535. */
  public int value() {
    return value;
  }

  public String name() {
    return name;
  }

  /** Its colour as {@code 0xRRGGBB}, if it has one of its own. */
  public OptionalInt colour() {
    return colour < 0 ? OptionalInt.empty() : OptionalInt.of(colour);
  }
}
