package kiln.bench;

import ij.ImagePlus;
import ij.ImageStack;
import ij.process.FloatProcessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import kiln.command.AlignCommand;
import kiln.core.BlockSource;
import kiln.core.Planes;
import kiln.imagej.Pixels;
import kiln.register.AlignOptions;
import kiln.register.Alignment;
import kiln.register.Interpolation;
import kiln.register.Registration;
import kiln.register.Scene;
import kiln.register.Transform;
import kiln.register.TransformModel;
import kiln.testing.Options;
import kiln.testing.Session;

/** A noisy 16-bit time-lapse of 1920 x 1080 x 32 that shifts and turns. */
final class AlignSuite implements Suite {
  private static final String WHOLE = "align 32 frames, whole";
  private static final String ESTIMATE = "align 32 frames, transforms only";
  private static final String WARP = "align 32 frames, warp only";
  private static final int FRAMES = 32;

  @Override
  public void run(Bench bench) {
    int width = bench.isSmall() ? 160 : 1920;
    int height = width * 9 / 16;
    Scene scene = Scene.texture(1, width, height);
    Random random = new Random(1);
    List<Transform> truth = new ArrayList<>();
    while (truth.size() < FRAMES) {
      truth.add(
          truth.isEmpty() ? Transform.IDENTITY : scene.motion(TransformModel.RIGID, 12, random));
    }
    ImageStack stack = new ImageStack(width, height, FRAMES);
    IntStream.range(0, FRAMES)
        .parallel()
        .forEach(
            t -> {
              float[] pixels = scene.render(truth.get(t), 3, new Random(t));
              stack.setPixels(
                  new FloatProcessor(width, height, pixels).convertToShort(false).getPixels(),
                  t + 1);
            });
    ImagePlus movie = new ImagePlus("movie", stack);
    movie.setDimensions(1, 1, FRAMES);
    BlockSource source = Pixels.of(movie);

    Options keys = Options.of("input", movie).and("device", bench.deviceKey());
    bench.time(WHOLE, Bench.KILN, () -> Session.perform(new AlignCommand(), keys));
    Alignment[] found = new Alignment[1];
    bench.time(
        ESTIMATE,
        Bench.KILN,
        () -> found[0] = Registration.align(source, AlignOptions.defaults(), bench.execution()));
    bench.time(
        WARP,
        Bench.KILN,
        () ->
            Registration.warp(
                source, found[0], Interpolation.LINEAR, Planes::allocate, bench.execution()));
    double error =
        IntStream.range(0, FRAMES)
            .mapToDouble(t -> scene.error(truth.get(t), found[0].transforms().get(t)))
            .max()
            .getAsDouble();
    bench.check(ESTIMATE, error < 0.05, "a corner is off by " + error + " pixels");
  }
}
