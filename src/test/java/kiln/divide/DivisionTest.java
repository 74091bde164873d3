package kiln.divide;

import static kiln.core.PixelType.FLOAT32;
import static kiln.core.PixelType.FLOAT64;
import static kiln.core.PixelType.INT16;
import static kiln.core.PixelType.INT32;
import static kiln.core.PixelType.UINT16;
import static kiln.core.PixelType.UINT8;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.Random;
import java.util.stream.IntStream;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.OnEveryEngine;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.integer.UnsignedByteType;
import net.imglib2.view.Views;
import org.junit.Test;

/** Division against a plain reference, bit for bit, on host and device images. */
public class DivisionTest extends OnEveryEngine {
  private static final DivideOptions DEFAULTS = DivideOptions.defaults();
  private static final Shape ODD = Shape.of(67, 31, 3);

  @Test
  public void everyPairOfBytesInEveryMode() {
    Planes a = Images.of(UINT8, Shape.of(256, 256), i -> i % 256);
    Planes b = Images.of(UINT8, Shape.of(256, 256), i -> i / 256);
    for (double scale : new double[] {1, 255, 1024, -3, 0.3}) {
      checkEveryRule(a, b, UINT8, scale);
    }
    checkEveryRule(a, b, FLOAT32, 1);
    checkEveryRule(a, b, FLOAT32, -1000);
  }

  /** A quotient never falls as the dividend rises, so this covers every pair of 16-bit values. */
  @Test
  public void bothEndsOfEveryRunOfEqualQuotients() {
    IntStream.Builder pairs = IntStream.builder();
    for (int b = 1; b <= 0xffff; b++) {
      pairs.add(b).add(0xffff << 16 | b);
      for (int a = (b + 1) / 2; a <= 0xffff; a += b) {
        pairs.add(a - 1 << 16 | b).add(a << 16 | b);
      }
    }
    int[] all = pairs.build().toArray();
    Shape shape = Shape.of(all.length);
    Planes result = Planes.allocate(shape, UINT16);
    Division.divide(
        Images.of(UINT16, shape, i -> all[i] >>> 16),
        Images.of(UINT16, shape, i -> all[i] & 0xffff),
        result,
        DEFAULTS,
        engine.execution());
    assertArrayEquals(
        IntStream.of(all)
            .mapToDouble(pair -> (2 * (pair >>> 16) + (pair & 0xffff)) / (2 * (pair & 0xffff)))
            .toArray(),
        Images.values(result),
        0);
  }

  @Test
  public void randomAndExtremeValuesOfEveryType() {
    for (PixelType type : PixelType.values()) {
      for (double scale : new double[] {1, -1234.5, 1e300}) {
        checkEveryRule(Images.random(type, ODD, 1), Images.random(type, ODD, 2), type, scale);
      }
    }
  }

  @Test
  public void sixteenBitsBesideRoundingBoundaries() {
    Random random = new Random(3);
    Shape shape = Shape.of(100_003);
    Planes b = Images.of(UINT16, shape, i -> 1 + random.nextInt(1 << 1 + random.nextInt(15)));
    double[] divisors = Images.values(b);
    Planes a =
        Images.of(
            UINT16,
            shape,
            i -> {
              double boundary = random.nextInt((int) (131070 / divisors[i])) * divisors[i] / 2;
              return Math.max(0, Math.min(65535, (int) boundary + random.nextInt(3) - 1));
            });
    checkEveryRule(a, b, UINT16, 1);
    checkEveryRule(a, b, UINT16, 4);
  }

  @Test
  public void mixedTypes() {
    PixelType[][] cases = {
      {UINT16, UINT8, FLOAT32}, {FLOAT64, INT16, UINT8}, {UINT8, FLOAT32, INT32}
    };
    for (PixelType[] types : cases) {
      checkEveryRule(Images.random(types[0], ODD, 4), Images.random(types[1], ODD, 5), types[2], 1);
    }
  }

  @Test
  public void reciprocals() {
    // Each type is several programs to build, and the modest device divides all types above.
    PixelType[] types =
        engine == Engine.MODEST ? new PixelType[] {UINT16, FLOAT32} : PixelType.values();
    for (PixelType type : types) {
      checkEveryRule(null, Images.random(type, ODD, 6), type, 65535);
    }
  }

  @Test
  public void divisorsRepeatAlongAnyAxesWithAnyMemory() {
    Shape shape = Shape.of(61, 37, 3, 2, 5);
    Planes a = Images.random(UINT16, shape, 7);
    for (int kept = 0; kept < 32; kept++) {
      Shape divisor = shape;
      for (int d = 0; d < 5; d++) {
        divisor = (kept >> d & 1) == 0 ? divisor.with(d, 1) : divisor;
      }
      Planes b = Images.random(UINT16, divisor, kept);
      check(
          a, b, UINT16, DEFAULTS, engine.execution().withMemory(kept % 3 == 0 ? 1 << 15 : 1 << 24));
    }
  }

  @Test
  public void anIntervalIsDividedInPlace() {
    byte[] pixels = {10, 20, 30, 40, 50, 60, 70, 80, 90};
    RandomAccessibleInterval<UnsignedByteType> corner =
        Views.interval(ArrayImgs.unsignedBytes(pixels, 3, 3), new long[] {1, 1}, new long[] {2, 2});
    Img<UnsignedByteType> row = ArrayImgs.unsignedBytes(new byte[] {4, 7}, 2, 1);
    Img<UnsignedByteType> copy = Division.divide(corner, row, DEFAULTS, engine.execution());
    assertEquals(13, copy.getAt(0, 0).get());
    Division.divide(corner, row, corner, DEFAULTS, engine.execution());
    assertArrayEquals(new byte[] {10, 20, 30, 40, 13, 9, 70, 20, 13}, pixels);
  }

  @Test
  public void aStackIsDividedInPlaceByItsFirstPlane() {
    int plane = 300 * 300;
    byte[] pixels = new byte[4 * plane];
    byte[] expected = new byte[pixels.length];
    for (int i = 0; i < pixels.length; i++) {
      expected[i] = (byte) (1 + i / plane);
      pixels[i] = (byte) (10 * expected[i]);
    }
    Img<UnsignedByteType> stack = ArrayImgs.unsignedBytes(pixels, 300, 300, 4);
    Division.divide(stack, Views.hyperSlice(stack, 2, 0), stack, DEFAULTS, engine.execution());
    assertArrayEquals(expected, pixels);
  }

  @Test
  public void badInputIsNamed() {
    Planes a = Images.random(UINT8, ODD, 8);
    Planes b = Images.random(UINT8, Shape.of(67, 31, 2), 9);
    Execution execution = engine.execution();
    String message =
        assertThrows(KilnException.class, () -> check(a, b, UINT8, DEFAULTS, execution))
            .getMessage();
    assertTrue(message, message.contains("67 x 31 x 3") && message.contains("67 x 31 x 2"));
    assertThrows(
        UsageException.class, () -> check(a, a, UINT8, DEFAULTS.withZero(ZeroRule.NAN), execution));
    assertThrows(
        KilnException.class,
        () -> Division.reciprocal(ArrayImgs.bytes(2), ArrayImgs.bytes(2), DEFAULTS, execution));
  }

  private void checkEveryRule(Planes a, Planes b, PixelType type, double scale) {
    DivideOptions scaled = DEFAULTS.withScale(scale);
    for (int rule = 0; rule < 3; rule++) {
      ZeroRule zero = ZeroRule.values()[type.isInteger() && rule == 1 ? 0 : rule];
      check(
          a,
          b,
          type,
          scaled.withRounding(Rounding.values()[rule]).withZero(zero),
          engine.execution());
    }
  }

  private void check(
      Planes a, Planes b, PixelType type, DivideOptions options, Execution execution) {
    Shape shape = (a == null ? b : a).shape();
    Planes streamed = Planes.allocate(shape, type);
    Division.divide(a, b, streamed, options, execution);
    Reference.check(a, b, streamed, options);
    if (engine != Engine.JAVA) {
      try (Scope scope = engine.execution().open()) {
        DeviceImage result = scope.create(shape, type);
        Division.divide(
            scope, a == null ? null : scope.upload(a), scope.upload(b), result, options);
        Reference.check(a, b, scope.download(result), options);
      }
    }
  }
}
