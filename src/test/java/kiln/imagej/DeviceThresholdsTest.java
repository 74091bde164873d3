package kiln.imagej;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.process.AutoThresholder.Method;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.testing.Engine;
import kiln.threshold.ImageValues;
import org.junit.Test;

/** A device image gets exactly the threshold, and the count of outliers, of the same host image. */
public class DeviceThresholdsTest {
  private static final int WIDTH = 211;
  private static final int PIXELS = WIDTH * 97;

  private final Random random = new Random(1);

  @Test
  public void cellsOfEveryType() {
    for (PixelType type : PixelType.values()) {
      double contrast = type == PixelType.UINT8 ? 100 : type == PixelType.INT32 ? 1e8 : 3000;
      double offset = type.min() < 0 ? -contrast / 3 : contrast / 2;
      assertEquals(0, compare(cells(offset, contrast), type, Method.Otsu, Method.Triangle));
    }
  }

  @Test
  public void everyMethod() {
    compare(cells(400, 200), PixelType.UINT16, Method.values());
  }

  @Test
  public void outliersAndMissingValues() {
    double[] values = cells(300, 100);
    values[5000] = 65535;
    assertEquals(1, compare(values, PixelType.UINT16, Method.Otsu));
    values[7] = Double.NaN;
    values[8] = Double.NEGATIVE_INFINITY;
    values[9000] = -1e30;
    assertTrue(compare(values, PixelType.FLOAT32, Method.Otsu, Method.Yen) > 0);
  }

  @Test
  public void imagesWithNothingToSplit() {
    for (double value : new double[] {0, -7.5, Double.NaN, Double.POSITIVE_INFINITY}) {
      compare(new double[] {value, value, value}, PixelType.FLOAT32, Method.Otsu);
    }
    compare(new double[] {9, 9}, PixelType.UINT8, Method.Otsu);
    compare(new double[] {0, 0, 65500, 65535}, PixelType.UINT16, Method.Otsu);
  }

  private double[] cells(double offset, double contrast) {
    double[] values = new double[PIXELS];
    Arrays.setAll(
        values,
        i -> {
          boolean cell = Math.sin(i % WIDTH / 6.0) * Math.sin(i / WIDTH / 6.0) > 0.4;
          return offset + contrast * ((cell ? 1 : 0) + 0.1 * random.nextGaussian());
        });
    return values;
  }

  /** Returns the number of outliers. */
  private static long compare(double[] values, PixelType type, Method... methods) {
    BlockSource image =
        Blocks.as(type, Planes.wrap(Shape.of(values.length), PixelType.FLOAT64, values));
    AtomicLong onHost = new AtomicLong();
    for (Engine engine : new Engine[] {Engine.OPENCL, Engine.MODEST}) {
      try (Scope scope = engine.execution().open()) {
        DeviceImage resident = scope.upload(image);
        for (Method method : methods) {
          for (boolean full : new boolean[] {false, true}) {
            String what = type + " " + method + " " + full + " on " + engine;
            AtomicLong onDevice = new AtomicLong();
            onHost.set(0);
            double expected =
                Thresholds.find(
                    ImageValues.of(image, Job.unwatched()), type, method, full, onHost::set);
            assertEquals(
                what,
                expected,
                Thresholds.find(
                    ImageValues.of(scope, resident), resident.type(), method, full, onDevice::set),
                0);
            assertEquals(what, onHost.get(), onDevice.get());
          }
        }
      }
    }
    return onHost.get();
  }
}
