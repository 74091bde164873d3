package kiln.bench;

import ij.ImagePlus;
import kiln.command.AlignCommand;
import kiln.command.KilnCommand;
import kiln.core.BlockSource;
import kiln.core.Planes;
import kiln.imagej.Pixels;
import kiln.register.AlignOptions;
import kiln.register.Alignment;
import kiln.register.Interpolation;
import kiln.register.Registration;
import kiln.register.TransformModel;
import kiln.testing.Options;

/**
 * A noisy 16-bit time-lapse of 1920 x 1080 that shifts and turns: 32 frames, or 4 on the Java
 * engine.
 */
final class AlignSuite implements Suite, Workload.OfImage {
  private int frames;
  private Movie movie;
  private Alignment found;

  @Override
  public void run(Bench bench) {
    frames = bench.hasDevice() ? 32 : 4;
    int width = bench.isSmall() ? 160 : 1920;
    movie = new Movie(width, width * 9 / 16, frames, TransformModel.RIGID);
    BlockSource source = Pixels.of(movie.image);

    if (bench.hasDevice()) {
      bench.warmUp(this, bench.deviceKey());
    }

    String estimate = row(bench, "transforms only");
    bench.time(
        estimate,
        Bench.KILN,
        () -> found = Registration.align(source, AlignOptions.defaults(), bench.execution()));
    bench.check(estimate, movie.check(found));

    String warp = row(bench, "warp only");
    Planes[] warped = new Planes[1];
    bench.time(
        warp,
        Bench.KILN,
        () ->
            Registration.warp(
                source,
                found,
                Interpolation.LINEAR,
                (shape, type) -> warped[0] = Planes.allocate(shape, type),
                bench.execution()));
    bench.check(warp, movie.check(found, warped[0]));

    if (bench.hasDevice()) {
      bench.whole(row(bench, "whole"), this);
    } else {
      bench.command(row(bench, "whole"), this, Bench.JAVA_ENGINE);
    }
  }

  @Override
  public KilnCommand command() {
    return new AlignCommand();
  }

  @Override
  public Options keys() {
    return Options.of("input", movie.image);
  }

  @Override
  public Check check(ImagePlus result) {
    return movie.check(found, Pixels.of(result));
  }

  private String row(Bench bench, String part) {
    String row = "align " + frames + " frames, " + part;
    return bench.hasDevice() ? row : Bench.onJava(row);
  }
}
