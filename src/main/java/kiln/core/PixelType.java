package kiln.core;

/** The six sample types that Kiln computes on. */
public enum PixelType {
  UINT8(1, "uchar", 0, 255),
  UINT16(2, "ushort", 0, 65535),
  INT16(2, "short", Short.MIN_VALUE, Short.MAX_VALUE),
  INT32(4, "int", Integer.MIN_VALUE, Integer.MAX_VALUE),
  FLOAT32(4, "float", -Float.MAX_VALUE, Float.MAX_VALUE),
  FLOAT64(8, "double", -Double.MAX_VALUE, Double.MAX_VALUE);

  private final int bytes;
  private final String openClName;
  private final double min;
  private final double max;

  PixelType(int bytes, String openClName, double min, double max) {
    this.bytes = bytes;
    this.openClName = openClName;
    this.min = min;
    this.max = max;
  }

  /** The size of one sample. */
  public int bytes() {
    return bytes;
  }

  @Internal
  public boolean isInteger() {
    return this != FLOAT32 && this != FLOAT64;
  }

  /** The type's name in OpenCL C. */
  @Internal
  public String openClName() {
    return openClName;
  }

  /** The lowest finite value. */
  @Internal
  public double min() {
    return min;
  }

  /** The highest finite value. */
  @Internal
  public double max() {
    return max;
  }
}
