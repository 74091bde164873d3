package kiln.spectral.engine;

import java.util.function.BiFunction;
import java.util.function.Function;
import kiln.core.BlockSink;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.core.View;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.spectral.Cube;
import kiln.spectral.References;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.math.Moments;

/**
 * One cube on one engine, for an operation that passes over it several times with different plans.
 * The cube streams from the host, or is on the device, and the operation need not know which.
 */
@Internal
public final class Passes {
  /** How many passes there will be is not known, so each counts as this share of what is left. */
  private static final double SHARE = 0.25;

  private final CubeInfo info;
  private final Job job;

  /** Null on the Java engine. */
  private final Scope scope;

  /** Either of these is null. */
  private final Cube streamed;

  private final DeviceImage resident;
  private double done;

  private Passes(CubeInfo info, Job job, Scope scope, Cube streamed, DeviceImage resident) {
    this.info = info;
    this.job = job;
    this.scope = scope;
    this.streamed = streamed;
    this.resident = resident;
  }

  /** Works on a cube on the host. The work may be started over, as {@link Execution#run} says. */
  public static <R> R over(Cube cube, Execution execution, Function<Passes, R> work) {
    CubeInfo info = new CubeInfo(cube);
    return execution.run(
        scope -> work.apply(new Passes(info, scope.job(), scope, cube, null)),
        job -> work.apply(new Passes(info, job, null, cube, null)));
  }

  /** Passes over a cube on the device. */
  public static Passes over(Scope scope, DeviceImage cube, References references) {
    CubeInfo info = ResidentEngine.describe(scope, cube, references);
    return new Passes(info, scope.job(), scope, null, cube);
  }

  public CubeInfo info() {
    return info;
  }

  /** A job for notices and for work between the passes. */
  public Job job() {
    return job.quiet();
  }

  /** Gives a plan's notes, and returns the number of pixels whose white is not above their dark. */
  public long warn(Plan plan) {
    return plan.warn(info.width(), info.height(), job());
  }

  /** Makes a pass for a reduction, and returns that. */
  public <T extends Reduction> T reduce(Plan plan, T reduction) {
    double start = done;
    done += SHARE * (1 - done);
    if (resident != null) {
      PlanRunner.reduce(plan, resident, reduction, scope);
    } else {
      run(
          plan,
          job.part(start, done),
          (engine, part) -> {
            engine.reduce(streamed, reduction, part);
            return null;
          });
    }
    return reduction;
  }

  /** Makes a pass for what {@link SpectralEngine#moments} gives. */
  public Moments moments(Plan plan) {
    return reduce(plan, new MomentSums(plan)).total();
  }

  /** Makes the last pass over a cube on the host, which gives the result. */
  public <R> R last(Plan plan, BiFunction<SpectralEngine, Job, R> pass) {
    return run(plan, job.part(done, 1), pass);
  }

  /** Makes the last pass over a cube on the host, which writes a plan's planes. */
  public void write(Plan plan, BlockSink planes) {
    run(
        plan,
        job.part(done, 1),
        (engine, part) -> {
          engine.transform(streamed, planes, part);
          return null;
        });
  }

  /** Makes a plan for a cube on the host, perhaps in some passes, and writes its planes. */
  public static void write(
      Cube cube, BlockSink planes, Execution execution, Function<Passes, Plan> planning) {
    over(
        cube,
        execution,
        passes -> {
          Plan plan = planning.apply(passes);
          Losses.write(
              plan,
              passes.warn(plan),
              View.reshape(planes, Shape.of(cube.width(), cube.height(), plan.planes())),
              passes.job(),
              counted -> passes.write(plan, counted));
          return null;
        });
  }

  private <R> R run(Plan plan, Job part, BiFunction<SpectralEngine, Job, R> pass) {
    if (scope == null) {
      return pass.apply(new JavaEngine(plan), part);
    }
    try (Scope tables = scope.nested(part)) {
      return pass.apply(new OpenClEngine(tables, plan, streamed), part);
    }
  }
}
