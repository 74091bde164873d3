package kiln.register.warp;

import static kiln.register.warp.Rectangles.height;
import static kiln.register.warp.Rectangles.left;
import static kiln.register.warp.Rectangles.top;
import static kiln.register.warp.Rectangles.width;

import java.util.List;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Kernel;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.device.Traits;
import kiln.register.Interpolation;

/** Warps on an OpenCL device, with the transfers of some pieces overlapping the work on others. */
@Internal
public final class OpenClWarp implements WarpEngine {
  /** The cost for {@link kiln.device.Launches} of a pixel that is read or written. */
  private static final double PIXEL_PICOS = 119;

  private static final int LANES = 8;

  /** The largest piece of an image on the host. Smaller ones let transfers and kernels overlap. */
  private static final long STREAMED_PIXELS = 1 << 22;

  private static final int GROUP_WIDTH = 32;

  private final Scope scope;

  public OpenClWarp(Scope scope) {
    this.scope = scope;
  }

  /** Whether a device can do a warp: blending 32-bit integers and doubles takes fp64. */
  public static boolean supports(Traits traits, PixelType type, Interpolation interpolation) {
    return interpolation == Interpolation.NEAREST || !needsDoubles(type) || traits.hasFp64();
  }

  /** Whether a warp gives the same bytes here as on the Java engine. */
  public static boolean isExact(PixelType type, Interpolation interpolation) {
    return interpolation == Interpolation.NEAREST
        || interpolation == Interpolation.LINEAR && IntegerBlend.takes(type);
  }

  @Override
  public void warp(WarpPlan plan, BlockSource input, BlockSink output) {
    int bytes = input.type().bytes();
    long fitting = scope.largestBuffer() / (2L * bytes) - LANES * Integer.BYTES;
    int lanes = (int) Math.max(1, Math.min(LANES, fitting / WarpPlan.MIN_PIXELS));
    long plane =
        Math.max(
            Rectangles.planeOf(input.shape()).count(), Rectangles.planeOf(plan.output).count());
    long wanted = Math.min(plane, Math.min(STREAMED_PIXELS, pixelsPerLaunch()));
    long pixels = Math.max(WarpPlan.MIN_PIXELS, Math.min(fitting / lanes, wanted));
    List<WarpPlan.Piece> pieces = plan.pieces(pixels);
    scope.stream(
        pieces.size(),
        lanes,
        lane -> {
          Buffer from = lane.allocate(pixels * bytes);
          Buffer to = lane.allocate(pixels * bytes);
          return index -> {
            WarpPlan.Piece piece = pieces.get((int) index);
            Box window = piece.window();
            Box tile = piece.tile;
            if (window.count() > 0) {
              lane.transfers()
                  .upload(Rectangles.view(input, piece.plane, window), 0, window.count(), from, 0);
            }
            Kernel kernel = kernel(lane, input.type());
            kernel.arg(from).arg(0L).arg(width(window)).arg(vector(window));
            kernel.arg(to).arg(0L).arg(width(tile)).arg(vector(tile));
            launch(kernel, plan, piece);
            lane.transfers()
                .download(to, 0, Rectangles.view(output, piece.plane, tile), 0, tile.count());
          };
        });
  }

  /** Warps an image that is on the device into a new one. */
  public DeviceImage warp(WarpPlan plan, DeviceImage input) {
    if (!supports(scope.traits(), input.type(), plan.interpolation)) {
      throw new KilnException(
          scope.deviceName() + " has no doubles, which interpolating " + input.type() + " needs.");
    }
    DeviceImage output = scope.create(plan.output, input.type());
    Box from = Rectangles.planeOf(input.shape());
    Box to = Rectangles.planeOf(plan.output);
    long planeLength = Planes.planeLength(input.shape());
    for (WarpPlan.Piece piece : plan.pieces(pixelsPerLaunch())) {
      Box tile = piece.tile;
      long offset = piece.plane * to.count() + (long) top(tile) * width(to) + left(tile);
      Kernel kernel = kernel(scope, input.type());
      kernel.arg(input.buffer()).arg(piece.plane * planeLength).arg(width(from)).arg(vector(from));
      kernel.arg(output.buffer()).arg(offset).arg(width(to)).arg(vector(tile));
      launch(kernel, plan, piece);
      scope.job().checkCancelled();
    }
    return output;
  }

  private long pixelsPerLaunch() {
    return Math.max(WarpPlan.MIN_PIXELS, scope.launches().mostItems(PIXEL_PICOS));
  }

  /** Adds the arguments that follow the buffers, and queues the kernel. */
  private void launch(Kernel kernel, WarpPlan plan, WarpPlan.Piece piece) {
    for (long entry : piece.mapping.matrix) {
      kernel.arg(entry);
    }
    int group = scope.traits().group(256);
    // Narrow tiles get narrow groups, or most of a launch would be idle work-items.
    int across =
        Math.min(Math.min(group, GROUP_WIDTH), Integer.highestOneBit(2 * width(piece.tile) - 1));
    kernel.arg(piece.mapping.shift).arg(plan.interpolation.ordinal());
    kernel.run(width(piece.tile), height(piece.tile), across, group / across);
  }

  private static Kernel kernel(Scope scope, PixelType type) {
    boolean fp64 = scope.traits().hasFp64();
    // Without fp64, doubles are only ever copied, so they can pass as 64-bit integers.
    String name = type == PixelType.FLOAT64 && !fp64 ? "ulong" : type.openClName();
    Program program =
        Program.of("register/warp.cl")
            .define("T", name)
            .define("REAL", needsDoubles(type) && fp64 ? "double" : "float")
            .define("IN_INTEGERS", IntegerBlend.takes(type) ? "1" : "0")
            .define("STORE", "convert_" + name + (type.isInteger() ? "_sat_rte" : ""));
    return scope.kernel(program, "warp");
  }

  private static boolean needsDoubles(PixelType type) {
    return type == PixelType.INT32 || type == PixelType.FLOAT64;
  }

  private static int[] vector(Box box) {
    return new int[] {left(box), top(box), width(box), height(box)};
  }
}
