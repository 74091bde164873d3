package kiln.register;

import java.util.Collections;
import java.util.Random;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.device.HeadStart;
import kiln.register.refine.CoarseSearch;
import kiln.register.refine.Level;
import kiln.register.refine.Pyramid;
import kiln.register.refine.Refinement;
import kiln.register.warp.JavaWarp;
import kiln.register.warp.OpenClWarp;
import kiln.register.warp.WarpPlan;

/**
 * Shortens the first alignment in a process. It keeps a warp from waiting for a GPU that has yet to
 * start, and has small jobs with which idle cores get the slowest loops compiled early.
 */
@Internal
public final class ColdAlignment {
  /** What shifting a pixel takes the Java engine on one core, while all cores are busy. */
  private static final double SHIFT_SECONDS = 8e-9;

  /** The same under any other transform. */
  private static final double WARP_SECONDS = 20e-9;

  private static final HeadStart GPU = new HeadStart(ColdAlignment::warpOn);

  /** The side of the sample plane, which is just too large to be its own overview. */
  private static final int SIDE = 528;

  // So many runs get the loops to the optimising compiler.
  private static final int SEARCHES = 2;
  private static final int BINNINGS = 6;
  private static final int WARPS = 16;

  private static final Transform NUDGE = Transform.similarity(1, 2e-3, 0.2, -0.7);

  private ColdAlignment() {}

  /** The execution for a warp. The engines are interchangeable only if they give the same bytes. */
  static Execution choose(Execution execution, WarpPlan plan, PixelType type) {
    double seconds = (plan.onlyShifts() ? SHIFT_SECONDS : WARP_SECONDS) * plan.output.count();
    return OpenClWarp.isExact(type, plan.interpolation)
        ? execution.unlessCold(GPU, seconds)
        : execution;
  }

  /** Searches a sample from coarse to fine, on the calling thread. */
  public static void rehearseSearch() {
    Job job = Job.unwatched().alone();
    Block pixels = sample();
    for (int i = 0; i < BINNINGS; i++) {
      // Larger planes than the sample are binned by another loop.
      new Level(pixels, SIDE, SIDE).coarser(4).middle(SIDE);
    }
    for (int i = 0; i < SEARCHES; i++) {
      Pyramid plane = new Pyramid(new Level(pixels, SIDE, SIDE), false, job);
      new CoarseSearch(AlignOptions.defaults().matching(), plane, plane, job).find();
    }
  }

  /** Refines a transform of a sample, on the calling thread. */
  public static void rehearseRefinement() {
    Job job = Job.unwatched().alone();
    Block pixels = sample();
    for (int i = 0; i < SEARCHES; i++) {
      Pyramid plane = new Pyramid(new Level(pixels, SIDE, SIDE), false, job);
      new Refinement(TransformModel.RIGID, plane, plane, job).refine(NUDGE);
    }
  }

  /** Shifts and turns a sample, on the calling thread. */
  public static void rehearseWarp() {
    BlockSource plane = Planes.wrap(Shape.of(SIDE, SIDE), PixelType.UINT16, sample().array());
    JavaWarp warp = new JavaWarp(Job.unwatched().alone());
    for (int i = 0; i < WARPS; i++) {
      Transform motion = i % 2 == 0 ? NUDGE : Transform.translation(-2.5, 1.5);
      WarpPlan plan = new WarpPlan(plane.shape(), only(motion), Interpolation.LINEAR);
      warp.warp(plan, plane, Blocks.sink(plan.output, plane.type(), (start, block) -> {}));
    }
  }

  private static void warpOn(Execution gpu) {
    Planes plane = Planes.allocate(Shape.of(SIDE, SIDE), PixelType.UINT16);
    Registration.warp(plane, only(NUDGE), Interpolation.LINEAR, Planes::allocate, gpu);
  }

  private static Alignment only(Transform transform) {
    return Alignment.of(Collections.singletonList(transform));
  }

  /** A plane of noise, whose rows are all the first one, rotated by random amounts. */
  private static Block sample() {
    short[] pixels = new short[SIDE * SIDE];
    Random random = new Random(1);
    for (int i = 0; i < SIDE; i++) {
      pixels[i] = (short) random.nextInt(Short.MAX_VALUE);
    }
    for (int y = 1; y < SIDE; y++) {
      int turn = y % 2 * random.nextInt(SIDE);
      System.arraycopy(pixels, (y - 1) * SIDE + turn, pixels, y * SIDE, SIDE - turn);
      System.arraycopy(pixels, (y - 1) * SIDE, pixels, (y + 1) * SIDE - turn, turn);
    }
    return Block.wrap(PixelType.UINT16, pixels);
  }
}
