package kiln.spectral.engine;

import java.util.function.ObjLongConsumer;
import kiln.core.Box;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.spectral.References;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.cube.SampleLayout;

/**
 * Runs a plan on cubes that are already on the device, with the axes x, y and band. A cube is read
 * where it lies, in strips that keep the launches short and the workspace small.
 */
@Internal
public final class ResidentEngine {
  /** The most memory that the planes between the stages take. */
  private static final long WORKSPACE_BYTES = 256 * Budget.MIB;

  private final Plan plan;
  private final DevicePlan device;

  /** Uploads a plan's tables, which live as long as the scope. */
  public ResidentEngine(Scope scope, Plan plan) {
    this.plan = plan;
    device = new DevicePlan(scope, plan, plan.input().bands());
  }

  /** What a {@link Planner} needs to know of a cube. Refuses one that the kernels cannot read. */
  public static CubeInfo describe(Scope scope, DeviceImage cube, References references) {
    requireAveraged(references);
    Shape plane = plane(cube);
    requireReadable(scope, cube, plane);
    int bands = Math.toIntExact(cube.shape().count() / plane.count());
    return new CubeInfo((int) plane.size(Shape.X), (int) plane.size(Shape.Y), bands, references);
  }

  /** The width and height of a cube. All its further axes count as bands. */
  public static Shape plane(DeviceImage cube) {
    return Shape.of(cube.shape().size(Shape.X), cube.shape().size(Shape.Y));
  }

  /** Refuses references with a value for each pixel, which only the host can apply. */
  public static void requireAveraged(References references) {
    if (references.frames().isPresent()) {
      throw new KilnException(
          "A cube on the device takes references that are averaged over their lines."
              + " Divide it by frames first, or keep it on the host.");
    }
  }

  /** Refuses a cube, of the given {@link #plane}, that the kernels cannot read. */
  public static void requireReadable(Scope scope, DeviceImage cube, Shape plane) {
    if (plane.count() > Integer.MAX_VALUE) {
      throw new KilnException("A cube on the device may have at most 2^31 - 1 pixels in a band.");
    }
    if (cube.type() == PixelType.FLOAT64 && !scope.traits().hasFp64()) {
      throw new KilnException(
          scope.deviceName() + " cannot read doubles. Upload the cube as floats.");
    }
  }

  /** Whether running the plan allocates memory, which stays with the scope that is passed in. */
  public boolean needsWorkspace() {
    return !device.isFused();
  }

  /** Queues a plan that has a decision. */
  public void classify(Scope scope, DeviceImage cube, DecisionOutputs outputs) {
    Tiler strips = strips(scope, cube, device.pixelPicos(), device.pixelBytes());
    DevicePlan.Workspace space = device.new Workspace(scope, strips.core(0).count());
    forEach(
        scope,
        cube,
        strips,
        (rows, first) -> device.launch(scope, rows, space, outputs.from(first)));
  }

  /** Runs a plan that has no decision, into an image of floats with room for its planes. */
  public void transform(Scope scope, DeviceImage cube, DeviceImage result) {
    long planeLength = plane(cube).count();
    Tiler strips = strips(scope, cube, device.pixelPicos(), device.pixelBytes());
    // The planes of a single strip lie as those of the result do, so they need no copy.
    Buffer direct = strips.count() == 1 ? result.buffer() : null;
    try (Scope temporary = scope.nested()) {
      DevicePlan.Workspace space = device.new Workspace(temporary, strips.core(0).count(), direct);
      forEach(
          temporary,
          cube,
          strips,
          (rows, first) -> {
            Buffer planes = device.launch(temporary, rows, space, DecisionOutputs.NONE);
            int pixels = rows.layout.pixels();
            if (direct == null) {
              temporary
                  .kernel(DevicePlan.PLANES, "storePlanes")
                  .arg(planes)
                  .arg(pixels)
                  .arg(result.buffer())
                  .arg(first)
                  .arg(planeLength)
                  .run(pixels, plan.planes(), scope.traits().group(DevicePlan.GROUP), 1);
            }
          });
    }
  }

  /** Hands every pixel to a reduction that can run on the device, and finishes that. */
  static void reduce(Scope scope, Plan plan, DeviceImage cube, Reduction reduction) {
    Reduction.Launcher sums = reduction.onDevice(scope);
    DevicePlan device = new DevicePlan(scope, plan, plan.input().bands(), sums);
    boolean staged = !device.isBypassedBy(sums);
    double picos = Math.max(staged ? device.pixelPicos() : 0, sums.pixelPicos());
    Tiler strips =
        strips(scope, cube, picos, (staged ? device.pixelBytes() : 0) + sums.pixelBytes());
    Box largest = strips.core(0);
    DevicePlan.Workspace space = staged ? device.new Workspace(scope, largest.count()) : null;
    DecisionOutputs outputs =
        sums.prepare((int) largest.size(Shape.X), (int) largest.size(Shape.Y));
    forEach(
        scope,
        cube,
        strips,
        (rows, first) -> device.reduce(scope, rows, space, outputs, sums, first));
    sums.finish();
  }

  /** Strips of whole rows, for what a pixel costs the longest launch and the workspace. */
  private static Tiler strips(Scope scope, DeviceImage cube, double pixelPicos, long pixelBytes) {
    Shape plane = plane(cube);
    long mostPixels = scope.launches().mostItems(pixelPicos);
    if (pixelBytes > 0) {
      long bytes = Math.min(WORKSPACE_BYTES, scope.largestBuffer());
      mostPixels = Math.min(mostPixels, bytes / pixelBytes);
    }
    return Tiler.grid(plane, plane.size(Shape.X), mostPixels / plane.size(Shape.X));
  }

  /** Hands each strip's rows to some work, with the index of their first pixel. */
  private static void forEach(
      Scope scope, DeviceImage cube, Tiler strips, ObjLongConsumer<DeviceRows> work) {
    int width = (int) cube.shape().size(Shape.X);
    SampleLayout whole = SampleLayout.planar(width, (int) cube.shape().size(Shape.Y));
    for (long strip = 0, count = strips.count(); strip < count; strip++) {
      scope.job().checkCancelled();
      Box rows = strips.core(strip);
      SampleLayout layout = whole.crop((int) rows.min(Shape.Y), (int) rows.size(Shape.Y));
      work.accept(new DeviceRows(cube.buffer(), cube.type(), layout), rows.min(Shape.Y) * width);
    }
  }
}
