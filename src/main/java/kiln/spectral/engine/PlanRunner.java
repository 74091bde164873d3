package kiln.spectral.engine;

import java.util.function.BiFunction;
import kiln.core.BlockSink;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.View;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.spectral.Cube;
import kiln.spectral.References;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.cube.Interleave;
import kiln.spectral.math.Moments;

/** Runs a plan on a cube that streams from the host, or on one that is on the device. */
@Internal
public final class PlanRunner {
  private PlanRunner() {}

  /**
   * Gives a plan's notes, and writes its planes to a new sink of floats along x, y and plane.
   *
   * @return the number of pixels whose white is not above their dark
   */
  public static long transform(Plan plan, Cube cube, BlockSink.Factory sinks, Execution execution) {
    Shape shape = Shape.of(cube.width(), cube.height(), plan.planes());
    BlockSink sink = sinks.create(shape, PixelType.FLOAT32);
    return withEngine(
        plan,
        cube,
        execution,
        (engine, job) -> {
          long unbalanced = plan.warn(cube.width(), cube.height(), job);
          Losses.write(
              plan, unbalanced, sink, job, counted -> engine.transform(cube, counted, job));
          return unbalanced;
        });
  }

  /**
   * Gives a plan's notes, and returns its planes as an image of floats that the scope owns.
   *
   * @param plan made for {@link ResidentEngine#describe} of the cube
   */
  public static DeviceImage transform(Plan plan, DeviceImage cube, Scope scope) {
    Shape plane = ResidentEngine.plane(cube);
    plan.warn((int) plane.size(Shape.X), (int) plane.size(Shape.Y), scope.job());
    DeviceImage result = scope.create(plane.with(Shape.CHANNEL, plan.planes()), PixelType.FLOAT32);
    try (Scope temporary = scope.nested()) {
      new ResidentEngine(temporary, plan).transform(temporary, cube, result);
    }
    return result;
  }

  /**
   * As {@link SpectralEngine#moments}, for a cube on the device. If the device cannot sum in
   * doubles, the cube is copied to the host for the Java engine.
   */
  public static Moments moments(Plan plan, DeviceImage cube, Scope scope) {
    MomentSums sums = new MomentSums(plan);
    reduce(plan, cube, sums, scope);
    return sums.total();
  }

  /** A reduction that the device cannot run gets a copy of the cube, on the Java engine. */
  static void reduce(Plan plan, DeviceImage cube, Reduction reduction, Scope scope) {
    if (!reduction.canRun(scope)) {
      CubeInfo info = ResidentEngine.describe(scope, cube, References.NONE);
      Shape shape = Interleave.BSQ.shape(info.width(), info.height(), info.bands());
      Cube copy = Cube.of(View.reshape(scope.download(cube), shape), Interleave.BSQ);
      new JavaEngine(plan).reduce(copy, reduction, scope.job());
      return;
    }
    try (Scope temporary = scope.nested()) {
      ResidentEngine.reduce(temporary, plan, cube, reduction);
    }
  }

  /**
   * Does any work with the engine that an execution picks. The work may be started over, as {@link
   * Execution#run} says, so it must make its counters and sums itself, and its sinks beforehand.
   */
  public static <R> R withEngine(
      Plan plan, Cube cube, Execution execution, BiFunction<SpectralEngine, Job, R> work) {
    return execution.run(
        scope -> work.apply(new OpenClEngine(scope, plan, cube), scope.job()),
        job -> work.apply(new JavaEngine(plan), job));
  }
}
