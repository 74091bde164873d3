package kiln.bench;

import ij.ImagePlus;
import ij.ImageStack;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The labelling workloads, as 8-bit masks. */
final class LabelImages {
  private LabelImages() {}

  /** Uniform noise, blurred, of which the highest share is foreground. */
  static ImagePlus blurred(int side, int depth, double sigma, double share) {
    SplittableRandom random = new SplittableRandom(1);
    float[] values = new float[side * side * depth];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextDouble();
    }
    if (sigma > 0) {
      values = blurAndTurn(blurAndTurn(values, side, sigma), side, sigma);
      values = depth > 1 ? blurAndTurn(values, depth, sigma) : values;
    }
    float[] sample = new float[Math.min(values.length, 1 << 20)];
    for (int i = 0; i < sample.length; i++) {
      sample[i] = values[random.nextInt(values.length)];
    }
    Arrays.sort(sample);
    float threshold = sample[(int) (sample.length * (1 - share))];
    ImageStack stack = new ImageStack(side, side);
    for (int z = 0; z < depth; z++) {
      byte[] plane = new byte[side * side];
      for (int i = 0; i < plane.length; i++) {
        plane[i] = (byte) (values[z * plane.length + i] > threshold ? 255 : 0);
      }
      stack.addSlice(null, plane);
    }
    return new ImagePlus("mask", stack);
  }

  /** A volume, followed by copies of itself. */
  static ImagePlus repeated(ImagePlus volume, int times) {
    ImageStack stack = new ImageStack(volume.getWidth(), volume.getHeight());
    for (int z = 0; z < times * volume.getStackSize(); z++) {
      byte[] plane = (byte[]) volume.getStack().getPixels(z % volume.getStackSize() + 1);
      stack.addSlice(null, plane.clone());
    }
    return new ImagePlus("mask", stack);
  }

  /** One square spiral, a pixel wide, with gaps of a pixel. */
  static ImagePlus spiral(int side) {
    byte[] plane = new byte[side * side];
    int[] steps = {1, side, -1, -side};
    int at = 0;
    plane[at] = -1;
    for (int turn = 0, length = side - 1; length > 0; turn++) {
      for (int i = 0; i < length; i++) {
        at += steps[turn % 4];
        plane[at] = -1;
      }
      length -= turn >= 2 && turn % 2 == 0 ? 2 : 0;
    }
    return plane(side, plane);
  }

  /** A pixel at every {@code step}-th x and y. */
  static ImagePlus dots(int side, int step) {
    byte[] plane = new byte[side * side];
    for (int i = 0; i < plane.length; i++) {
      plane[i] = (byte) (i % side % step + i / side % step == 0 ? 255 : 0);
    }
    return plane(side, plane);
  }

  /** Random 16-bit values. */
  static ImagePlus values(int side) {
    SplittableRandom random = new SplittableRandom(2);
    short[] plane = new short[side * side];
    for (int i = 0; i < plane.length; i++) {
      plane[i] = (short) random.nextInt(1 << 12);
    }
    return plane(side, plane);
  }

  private static ImagePlus plane(int side, Object pixels) {
    ImageStack stack = new ImageStack(side, side);
    stack.addSlice(null, pixels);
    return new ImagePlus("plane", stack);
  }

  /** Blurs along the fastest axis, with mirrored borders, and makes it the slowest. */
  private static float[] blurAndTurn(float[] values, int length, double sigma) {
    int radius = (int) (4 * sigma);
    int lines = values.length / length;
    float[] weights = new float[2 * radius + 1];
    for (int k = 0; k < weights.length; k++) {
      weights[k] = (float) Math.exp(-(k - radius) * (k - radius) / (2 * sigma * sigma));
    }
    float[] turned = new float[values.length];
    IntStream.range(0, lines)
        .parallel()
        .forEach(
            line -> {
              for (int x = 0; x < length; x++) {
                float sum = 0;
                for (int k = 0; k < weights.length; k++) {
                  int at = x + k - radius;
                  at = at < 0 ? -1 - at : Math.min(at, 2 * length - 1 - at);
                  sum += weights[k] * values[line * length + at];
                }
                turned[x * lines + line] = sum;
              }
            });
    return turned;
  }
}
