package kiln.bench;

import ij.ImagePlus;
import ij.ImageStack;
import ij.process.FloatProcessor;
import ij.process.ImageProcessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.PixelType;
import kiln.register.Alignment;
import kiln.register.Scene;
import kiln.register.Transform;
import kiln.register.TransformModel;

/** A noisy 16-bit time-lapse of a textured scene that moves in a known way. */
final class Movie {
  /** The distance between the pixels at which a warp is checked. A prime reaches all columns. */
  private static final int STEP = 37;

  final ImagePlus image;
  private final Scene scene;
  private final List<Transform> truth = new ArrayList<>();

  Movie(int width, int height, int frames, TransformModel model) {
    scene = Scene.texture(1, width, height);
    Random random = new Random(1);
    while (truth.size() < frames) {
      truth.add(truth.isEmpty() ? Transform.IDENTITY : scene.motion(model, 12, random));
    }
    ImageStack stack = new ImageStack(width, height, frames);
    IntStream.range(0, frames)
        .parallel()
        .forEach(
            t -> {
              float[] pixels = scene.render(truth.get(t), 3, new Random(t));
              stack.setPixels(
                  new FloatProcessor(width, height, pixels).convertToShort(false).getPixels(),
                  t + 1);
            });
    image = new ImagePlus("movie", stack);
    image.setDimensions(1, 1, frames);
  }

  /** Compares transforms with the true ones. */
  Check check(Alignment found) {
    double error =
        IntStream.range(0, truth.size())
            .mapToDouble(t -> scene.error(truth.get(t), found.transforms().get(t)))
            .max()
            .getAsDouble();
    return new Check(
        error < 0.05, String.format(Locale.ROOT, "a corner is off by %.3f pixels", error));
  }

  /** Compares aligned frames with ImageJ's bilinear interpolation under the same transforms. */
  Check check(Alignment found, BlockSource aligned) {
    short[] all = Blocks.readAll(aligned, PixelType.UINT16).shorts();
    int width = image.getWidth();
    int area = width * image.getHeight();
    double worst = 0;
    for (int t = 0; t < truth.size(); t++) {
      ImageProcessor frame = image.getStack().getProcessor(t + 1);
      Transform back = found.transforms().get(t).inverse();
      for (int i = t; i < area; i += STEP) {
        double x = back.x(i % width, i / width);
        double y = back.y(i % width, i / width);
        if (x >= 0 && y >= 0 && x < width - 1 && y < image.getHeight() - 1) {
          double difference = (all[t * area + i] & 0xffff) - frame.getInterpolatedValue(x, y);
          worst = Math.max(worst, Math.abs(difference));
        }
      }
    }
    return new Check(
        worst < 1, String.format(Locale.ROOT, "at most %.2f from ImageJ's interpolation", worst));
  }
}
