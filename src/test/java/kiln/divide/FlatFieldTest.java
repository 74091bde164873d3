package kiln.divide;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.Random;
import kiln.core.Blocks;
import kiln.core.Imgs;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.divide.reference.Exposures;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.OnEveryEngine;
import org.junit.Test;

/** Flat-field correction against its formula. */
public class FlatFieldTest extends OnEveryEngine {
  private static final Shape SHAPE = Shape.of(83, 71, 2, 3);
  private static final int PLANE = 83 * 71;

  @Test
  public void eachChannelHasItsOwnMeanAndNothingWrapsAround() {
    Random random = new Random(1);
    Planes input = Images.of(PixelType.UINT16, SHAPE, i -> random.nextInt(400));
    Planes flat =
        Images.of(
            PixelType.UINT16, Shape.of(83, 71, 2), i -> 95 + random.nextInt(i < PLANE ? 50 : 900));
    Planes dark = Images.of(PixelType.UINT8, Shape.of(83, 71), i -> 90 + random.nextInt(20));
    double[] x = Images.values(input);
    double[] f = Images.values(flat);
    double[] d = Images.values(dark);
    double[] means = new double[2];
    int zeros = 0;
    for (int i = 0; i < f.length; i++) {
      means[i / PLANE] += f[i] - d[i % PLANE];
      zeros += f[i] == d[i % PLANE] ? 1 : 0;
    }
    FlatField field = FlatField.of(flat, dark, Job.unwatched());
    assertEquals(zeros, field.zeroDivisors());
    for (PixelType type : new PixelType[] {PixelType.FLOAT32, PixelType.UINT16}) {
      double[] expected = new double[x.length];
      for (int i = 0; i < x.length; i++) {
        DivideOptions scaled = DivideOptions.defaults().withScale(means[i / PLANE % 2] / PLANE);
        expected[i] =
            Reference.quotient(x[i] - d[i % PLANE], f[i % f.length] - d[i % PLANE], type, scaled);
      }
      check(field, input, type, expected);
    }
  }

  /** Few levels make every case common: 0 / 0, either infinity, and a negative zero. */
  @Test
  public void integerAndFloatReferencesGiveTheSameBitsUnderEveryZeroRule() {
    Random random = new Random(2);
    Shape plane = Shape.of(83, 71);
    Planes input = Images.of(PixelType.UINT16, SHAPE, i -> random.nextInt(4) * 21_845);
    Planes flat = Images.of(PixelType.UINT16, plane, i -> random.nextInt(4) * 21_845);
    Planes dark = Images.of(PixelType.UINT16, plane, i -> random.nextInt(2) * 21_845);
    for (ZeroRule zero : ZeroRule.values()) {
      float[][] results = new float[2][(int) SHAPE.count()];
      for (int i = 0; i < results.length; i++) {
        FlatField.of(i == 0 ? flat : Blocks.as(PixelType.FLOAT32, flat), dark, Job.unwatched())
            .apply(
                input,
                Planes.wrap(SHAPE, PixelType.FLOAT32, results[i]),
                DivideOptions.defaults().withZero(zero),
                engine.execution());
      }
      assertTrue(zero.name(), Arrays.equals(results[0], results[1]));
    }
  }

  @Test
  public void aFlatThatIsFreeOfDarkIsUsedAsItIs() {
    Planes flat = Images.of(PixelType.FLOAT32, Shape.of(3, 1), i -> 0.5 + 0.5 * i);
    Planes dark = Images.of(PixelType.UINT8, Shape.of(1, 1), i -> 100);
    Planes input = Images.of(PixelType.UINT16, Shape.of(3, 1), i -> 120 + 20 * i);
    FlatField field = FlatField.ofDarkFree(Imgs.wrap(flat), Imgs.wrap(dark));
    check(field, input, PixelType.FLOAT32, new double[] {40, 40, 40});
  }

  @Test
  public void withoutNormalizingTheFlatBecomesOne() {
    Planes flat = Images.of(PixelType.UINT16, Shape.of(3, 1), i -> 10 * i);
    FlatField field = FlatField.of(flat, null, Job.unwatched()).withoutNormalizing();
    check(field, flat, PixelType.FLOAT32, new double[] {0, 1, 1});
  }

  @Test
  public void stacksAreAveragedPerChannel() {
    Planes stack = Images.of(PixelType.UINT8, Shape.of(1, 1, 2, 2, 2), i -> i * i);
    assertArrayEquals(
        new double[] {14, 21},
        Images.values(Exposures.average("flat", stack, stack.shape(), Job.unwatched())),
        0);
  }

  private void check(FlatField field, Planes input, PixelType type, double[] expected) {
    for (long memory : new long[] {100_000, 1 << 24}) {
      Planes result = Planes.allocate(input.shape(), type);
      field.apply(input, result, DivideOptions.defaults(), engine.execution().withMemory(memory));
      assertArrayEquals(expected, Images.values(result), 0);
    }
    if (engine != Engine.JAVA) {
      try (Scope scope = engine.execution().open()) {
        DeviceImage result = scope.create(input.shape(), type);
        field.apply(scope, scope.upload(input), result, DivideOptions.defaults());
        assertArrayEquals(expected, Images.values(scope.download(result)), 0);
      }
    }
  }
}
