package kiln.spectral.engine;

import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Kernel;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.spectral.cube.SampleLayout;

/**
 * A plan on the device: the tables of its stages, and the launches that run them on some rows. Any
 * number of threads can use it, each with its own scope and {@link Workspace}.
 */
final class DevicePlan {
  /** The kernels that do not read the cube. They have no macros, so they are built together. */
  static final Program PLANES =
      Program.of("spectral/decision.cl", "spectral/planes.cl", "spectral/majority.cl");

  /** The work-group of a kernel that takes one pixel for each work-item. */
  static final int GROUP = 128;

  private final Plan plan;
  private final DeviceSmoothing smoothing;
  private final DeviceProjection projection;
  private final PixelStep.Launcher step;
  private final boolean stepProjects;
  private final double pixelPicos;

  /** The planes of floats that each stage needs in a workspace. */
  private final int shapedPlanes;

  private final int smoothedPlanes;

  private final int projectedPlanes;
  private final int stepPlanes;

  /**
   * Reads the smoothed planes as they are, for a plan that ends with them. It is made with the
   * other tables, since a workspace may take all the memory that is left.
   */
  private final DeviceScaling unscaled;

  /** Reads the cube, for a reduction that bypasses the smoothing. */
  private final DeviceScaling direct;

  /** {@code slots} is as for {@link DeviceScaling}. */
  DevicePlan(Scope scope, Plan plan, int[] slots) {
    this(scope, plan, slots, null);
  }

  /** A plan that serves only one reduction, unless that is null, and may need fewer tables. */
  DevicePlan(Scope scope, Plan plan, int[] slots, Reduction.Launcher sums) {
    this.plan = plan;
    boolean bypassed = sums != null && isBypassedBy(sums);
    smoothing =
        plan.smoothing == null || bypassed
            ? null
            : new DeviceSmoothing(scope, plan.smoothing, slots);
    direct =
        bypassed
            ? new DeviceScaling(scope, plan.input(), slots)
            : smoothing == null ? null : smoothing.input();
    projection =
        plan.projection == null
            ? null
            : new DeviceProjection(
                scope,
                plan.projection,
                smoothing == null ? slots : plan.projection.input.bands(),
                plan.step != null);
    step = plan.step == null ? null : plan.step.onDevice(scope);
    stepProjects = step != null && step.projects();
    boolean endsWithSmoothing = !bypassed && projection == null && step == null;
    unscaled = endsWithSmoothing ? DeviceSmoothing.unscaled(scope, plan.smoothedPlanes()) : null;
    pixelPicos =
        Math.max(
            smoothing == null ? 0 : smoothing.pixelPicos(),
            Math.max(
                projection == null || stepProjects ? 0 : projection.pixelPicos(),
                step == null ? 0 : step.pixelPicos()));

    boolean projectionDecides =
        plan.decision != null && step == null && plan.planes() <= DeviceProjection.MAX_TILE;
    shapedPlanes = smoothing == null ? 0 : smoothing.shapedPlanes();
    // DeviceMoments appends a plane of ones to the last stage's planes.
    int extra = plan.decision == null ? 1 : 0;
    smoothedPlanes = plan.smoothedPlanes() + (projection == null && step == null ? extra : 0);
    int projected = plan.projectedPlanes() + (projection != null && step == null ? extra : 0);
    projectedPlanes = projectionDecides || stepProjects ? 0 : projected;
    stepPlanes = plan.stepPlanes() + (step != null ? extra : 0);
  }

  /** The bytes that a pixel takes in a {@link Workspace}. */
  long pixelBytes() {
    return (long) Float.BYTES * (shapedPlanes + smoothedPlanes + projectedPlanes + stepPlanes);
  }

  /** Whether one kernel goes from the cube to the decision, with no workspace. */
  boolean isFused() {
    return pixelBytes() == 0;
  }

  /** What one pixel adds to the longest of the launches, in picoseconds on an H100. */
  double pixelPicos() {
    return pixelPicos;
  }

  /**
   * Queues the plan on some rows.
   *
   * @param outputs {@link DecisionOutputs#NONE} if the plan has no decision
   * @return the planes of a plan that has no decision, with room for one more after them
   */
  Buffer launch(Scope scope, DeviceRows cube, Workspace space, DecisionOutputs outputs) {
    int pixels = cube.layout.pixels();
    DeviceRows input = cube;
    Buffer planes = null;
    if (smoothing != null) {
      planes = space.smoothed;
      smoothing.launch(scope, cube, space.shaped, planes);
      input = smoothedRows(cube, space);
    }
    if (projection != null && !stepProjects) {
      // Where the workspace has no planes for it, the projection makes the decision itself.
      planes = space.projected;
      projection.launch(scope, input, planes, outputs, plan.decision);
    }
    if (step != null) {
      step.launch(scope, new DeviceSpectra(input, scaling()), planes, space.stepped);
      planes = space.stepped;
    }
    if (plan.decision != null && planes != null) {
      Kernel decide = scope.kernel(PLANES, "decide").arg(planes).arg(pixels).arg(plan.planes());
      outputs.addArguments(decide, plan.decision).run(pixels, scope.traits().group(GROUP));
    }
    return planes;
  }

  /** Whether a reduction reads the cube itself, so that no stage runs and none needs memory. */
  boolean isBypassedBy(Reduction.Launcher sums) {
    return sums.readsSpectraAlone()
        && plan.projection == null
        && plan.step == null
        && plan.smoothing.plain;
  }

  /** Queues the plan on some rows, whose first pixel has some index, and then a reduction. */
  void reduce(
      Scope scope,
      DeviceRows cube,
      Workspace space,
      DecisionOutputs outputs,
      Reduction.Launcher sums,
      long first) {
    if (isBypassedBy(sums)) {
      sums.add(new DeviceSpectra(cube, direct), null, first);
      return;
    }
    Buffer planes = launch(scope, cube, space, outputs);
    DeviceRows rows = smoothing == null ? cube : smoothedRows(cube, space);

    sums.add(new DeviceSpectra(rows, projection == null ? unscaled : scaling()), planes, first);
  }

  /** How the projection reads its input, or null if there is none. */
  private DeviceScaling scaling() {
    return projection == null ? null : projection.input();
  }

  private static DeviceRows smoothedRows(DeviceRows cube, Workspace space) {
    SampleLayout planar = SampleLayout.planar(cube.layout.width, cube.layout.rows);
    return new DeviceRows(space.smoothed, PixelType.FLOAT32, planar);
  }

  /** The planes between the stages, for one queue. A stage that needs none has null. */
  final class Workspace {
    private final Buffer shaped;
    private final Buffer smoothed;
    private final Buffer projected;
    private final Buffer stepped;

    Workspace(Scope scope, long pixels) {
      this(scope, pixels, null);
    }

    /** A workspace whose last stage writes into a result, unless that is null. */
    Workspace(Scope scope, long pixels, Buffer result) {
      boolean direct = result != null;
      shaped = floats(scope, shapedPlanes * pixels);
      smoothed =
          direct && projection == null && step == null
              ? result
              : floats(scope, smoothedPlanes * pixels);
      projected =
          direct && projection != null && step == null
              ? result
              : floats(scope, projectedPlanes * pixels);
      stepped = direct && step != null ? result : floats(scope, stepPlanes * pixels);
    }

    private Buffer floats(Scope scope, long count) {
      return count == 0 ? null : scope.allocate(count * Float.BYTES);
    }
  }
}
