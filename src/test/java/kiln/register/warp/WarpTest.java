package kiln.register.warp;

import static kiln.register.warp.Rectangles.height;
import static kiln.register.warp.Rectangles.left;
import static kiln.register.warp.Rectangles.top;
import static kiln.register.warp.Rectangles.width;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Box;
import kiln.core.Imgs;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.register.Alignment;
import kiln.register.Interpolation;
import kiln.register.Registration;
import kiln.register.Transform;
import kiln.testing.Engine;
import kiln.testing.OnEveryEngine;
import kiln.testing.ShortLaunches;
import net.imglib2.FinalInterval;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.integer.UnsignedByteType;
import net.imglib2.view.Views;
import org.junit.Test;

/** Warps against a naive reference in double precision. */
public class WarpTest extends OnEveryEngine {
  private static final Transform TURN = Transform.similarity(0.8123, 0.5712, 21.37, -14.71);
  private static final Transform TILT =
      new Transform(1.1031, 0.2113, -5.317, -0.1307, 0.9211, 7.713, 0.00213, -0.00311, 1);

  @Test
  public void agreesWithTheReferenceOnEveryType() {
    Transform mirror = new Transform(-1.7013, 0, 90.111, 0, 0.4307, 3.313, 0, 0, 1);
    Alignment alignment = alignment(TURN, TILT, mirror);
    for (PixelType type : PixelType.values()) {
      Planes input = noise(Shape.of(67, 45, 2, 3), type);
      for (Interpolation interpolation : Interpolation.values()) {
        check(input, alignment, interpolation, warp(input, alignment, interpolation, execution()));
      }
    }
  }

  @Test
  public void blendsSmallIntegersToTheSameBytesOnEveryEngine() {
    Alignment alignment =
        alignment(TURN, TILT, Transform.translation(2.5, -1.5), Transform.translation(-0.37, 8.1));
    for (PixelType type : new PixelType[] {PixelType.UINT8, PixelType.UINT16, PixelType.INT16}) {
      Planes input = noise(Shape.of(131, 75, 4), type);
      BlockSource blended = warp(input, alignment, Interpolation.LINEAR, execution());
      BlockSource doubles = Blocks.as(PixelType.FLOAT64, input);
      double[] exact = values(warp(doubles, alignment, Interpolation.LINEAR, Execution.cpu()));
      assertArrayEquals(Arrays.stream(exact).map(Math::rint).toArray(), values(blended), 0);
    }
  }

  @Test
  public void wholeShiftsCopyPixelsAndSpreadNoNaN() {
    float nan = Float.NaN;
    float infinity = Float.POSITIVE_INFINITY;
    float[] pixels = {1, nan, 3, 4, infinity, 6, 7, 8, 9};
    BlockSource input = Planes.wrap(Shape.of(3, 3), PixelType.FLOAT32, pixels);
    for (Interpolation interpolation : Interpolation.values()) {
      assertArrayEquals(
          new double[] {0, 0, 0, nan, 3, 0, infinity, 6, 0},
          values(warp(input, alignment(Transform.translation(-1, 1)), interpolation, execution())),
          0);
    }
  }

  @Test
  public void givesTheSameBytesInPieces() {
    // The horizon of this one crosses the output.
    Transform steep = new Transform(1, 0.1, 3, 0.05, 1, -4, 0.011, 0.003, 1);
    Transform shrink = Transform.similarity(0.02, 0.01, 40, 40);
    Alignment alignment =
        alignment(TURN, steep, shrink, Transform.translation(1e9, -1e300))
            .withRegion(FinalInterval.createMinSize(-9, 4, 211, 130));
    Planes input = noise(Shape.of(190, 150, 4), PixelType.UINT16);
    for (Interpolation interpolation : Interpolation.values()) {
      BlockSource whole = warp(input, alignment, interpolation, execution());
      check(input, alignment, interpolation, whole);
      BlockSource pieces = warp(input, alignment, interpolation, execution().withMemory(24 << 10));
      assertArrayEquals(values(whole), values(pieces), 0);
    }
  }

  @Test
  public void positionsStayExactFarFromTheOrigin() {
    int width = 3_000_000;
    BlockSource stripes =
        Blocks.source(
            Shape.of(width, 1),
            PixelType.FLOAT32,
            (start, into) ->
                IntStream.range(0, into.length()).forEach(i -> into.set(i, (start + i) % 2)));
    Alignment end =
        alignment(Transform.translation(1 / 64.0, 0))
            .withRegion(FinalInterval.createMinSize(width - 2, 0, 3, 1));
    assertArrayEquals(
        new double[] {1 / 64.0, 63 / 64.0, 0},
        values(warp(stripes, end, Interpolation.LINEAR, execution())),
        0);
  }

  @Test
  public void warpsAViewFromItsMinimum() {
    RandomAccessibleInterval<UnsignedByteType> view =
        Views.translate(ArrayImgs.unsignedBytes(new byte[] {10, 20, 31}, 3, 1), 50, 60);
    Alignment half = alignment(Transform.translation(0.5, 0));
    assertArrayEquals(
        new double[] {10, 15, 26},
        values(Imgs.source(Registration.warp(view, half, Interpolation.LINEAR, execution()))),
        0);
  }

  @Test
  public void warpsOnTheDeviceAsFromTheHost() {
    assumeTrue(engine != Engine.JAVA);
    Planes input = noise(Shape.of(67, 45, 2), PixelType.UINT16);
    Alignment alignment = alignment(TURN, TILT).withRegion(new FinalInterval(50, 70));
    Planes result = Planes.allocate(Shape.of(50, 70, 2), PixelType.UINT16);
    try (Scope scope = execution().open()) {
      DeviceImage warped =
          Registration.warp(scope, scope.upload(input), alignment, Interpolation.CUBIC);
      scope.download(warped, result);
    }
    assertArrayEquals(
        values(warp(input, alignment, Interpolation.CUBIC, execution())), values(result), 0);
  }

  @Test
  public void aPlaneOnTheDeviceThatTakesSeveralLaunchesHasNoSeam() {
    assumeTrue(engine != Engine.JAVA);
    Planes input = noise(Shape.of(420, 410), PixelType.UINT8);
    // Few pixels come of it, but they read more than one launch may.
    Alignment shrink =
        alignment(Transform.similarity(0.05, 0.0001, 0, 0)).withRegion(new FinalInterval(21, 20));
    ShortLaunches limits = new ShortLaunches(engine, 2e6);
    try (Scope scope = limits.execution().open()) {
      DeviceImage plane = scope.upload(input);
      int before = limits.launches();
      DeviceImage warped = Registration.warp(scope, plane, shrink, Interpolation.NEAREST);
      assertTrue(limits.launches() - before > 10);
      assertArrayEquals(
          values(warp(input, shrink, Interpolation.NEAREST, Execution.cpu())),
          values(scope.download(warped)),
          0);
    }
  }

  @Test
  public void refusesTheWrongNumberOfTransforms() {
    Planes input = noise(Shape.of(4, 4, 3), PixelType.UINT8);
    KilnException e =
        assertThrows(
            KilnException.class,
            () -> warp(input, alignment(TURN, TILT), Interpolation.LINEAR, execution()));
    assertTrue(e.getMessage(), e.getMessage().contains("2 transforms for an image of 4 x 4 x 3"));
  }

  private Execution execution() {
    return engine.execution();
  }

  private static Alignment alignment(Transform... transforms) {
    return Alignment.of(Arrays.asList(transforms));
  }

  private static BlockSource warp(
      BlockSource input, Alignment alignment, Interpolation interpolation, Execution execution) {
    Planes[] result = new Planes[1];
    Registration.warp(
        input,
        alignment,
        interpolation,
        (shape, type) -> result[0] = Planes.allocate(shape, type),
        execution);
    return result[0];
  }

  private static Planes noise(Shape shape, PixelType type) {
    Random random = new Random(3);
    Block block = Block.allocate(type, (int) shape.count());
    for (int i = 0; i < block.length(); i++) {
      block.set(i, Math.max(-1e3, type.min()) + random.nextDouble() * (highest(type) + 1));
    }
    return Planes.wrap(shape, type, block.array());
  }

  private static double highest(PixelType type) {
    return Math.min(type.max(), Integer.MAX_VALUE);
  }

  private static double[] values(BlockSource image) {
    return Blocks.readAll(image, PixelType.FLOAT64).doubles();
  }

  private static void check(
      BlockSource input, Alignment alignment, Interpolation interpolation, BlockSource result) {
    PixelType type = input.type();
    Box from = Rectangles.planeOf(input.shape());
    Box to = alignment.regionFor(input.shape());
    double[] source = values(input);
    double[] actual = values(result);
    // Positions are rounded to 2^-16 pixel.
    double tolerance = (type.isInteger() ? 0.5 : 0) + highest(type) * 3e-5;
    for (int i = 0; i < actual.length; i++) {
      int plane = (int) (i / to.count());
      int which = (int) ((long) i * alignment.transforms().size() / actual.length);
      Transform back = alignment.transforms().get(which).inverse();
      double x = back.x(left(to) + i % width(to), top(to) + i / width(to) % height(to));
      double y = back.y(left(to) + i % width(to), top(to) + i / width(to) % height(to));
      if (Math.min(Math.abs(Math.abs(x % 1) - 0.5), Math.abs(Math.abs(y % 1) - 0.5)) < 1e-4) {
        continue; // On the border between two pixels, either will do.
      }
      double expected = 0;
      if (x > -0.5 && y > -0.5 && x < width(from) - 0.5 && y < height(from) - 0.5) {
        for (int v = (int) y - 2; v <= y + 2; v++) {
          for (int u = (int) x - 2; u <= x + 2; u++) {
            int row = plane * height(from) + Math.max(0, Math.min(height(from) - 1, v));
            double pixel = source[row * width(from) + Math.max(0, Math.min(width(from) - 1, u))];
            expected += weight(interpolation, u - x) * weight(interpolation, v - y) * pixel;
          }
        }
      }
      assertEquals(
          type + " " + interpolation + " at " + i,
          Math.max(type.min(), Math.min(type.max(), expected)),
          actual[i],
          interpolation == Interpolation.NEAREST ? 0 : tolerance);
    }
  }

  private static double weight(Interpolation interpolation, double offset) {
    double d = Math.abs(offset);
    switch (interpolation) {
      case NEAREST:
        return d < 0.5 ? 1 : 0;
      case LINEAR:
        return Math.max(0, 1 - d);
      default:
        return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((2.5 - 0.5 * d) * d - 4) * d + 2 : 0;
    }
  }
}
