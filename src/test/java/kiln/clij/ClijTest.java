package kiln.clij;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.nio.FloatBuffer;
import kiln.core.KilnException;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.divide.DivideOptions;
import kiln.divide.Division;
import kiln.label.LabelOptions;
import kiln.label.Labelling;
import kiln.testing.Engine;
import kiln.testing.Images;
import net.haesleinhuepf.clij.clearcl.ClearCLBuffer;
import net.haesleinhuepf.clij.clearcl.ClearCLImage;
import net.haesleinhuepf.clij.clearcl.enums.ImageChannelDataType;
import net.haesleinhuepf.clij.coremem.enums.NativeTypeEnum;
import net.haesleinhuepf.clij2.CLIJ2;
import net.haesleinhuepf.clij2.plugins.StatisticsOfLabelledPixels.STATISTICS_ENTRY;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** Kiln between CLIJ2's own operations, with the real CLIJ2. */
public class ClijTest {
  private CLIJ2 clij;

  @Before
  public void start() {
    clij = CLIJ2.getInstance(Engine.OPENCL.device().name());
  }

  @After
  public void release() {
    if (clij != null) {
      clij.clear();
    }
  }

  @Test
  public void clijBlursKilnLabelsAndClijMeasures() {
    // Three squares, of sides 10, 14 and 18. Half their height cuts a blurred one at its old edge.
    float[] pixels = new float[96 * 40];
    for (int square = 0; square < 3; square++) {
      int side = 10 + 4 * square;
      for (int i = 0; i < side * side; i++) {
        pixels[(8 + i / side) * 96 + 6 + 30 * square + i % side] = 100;
      }
    }
    ClearCLBuffer input = push(pixels, 96, 40);
    ClearCLBuffer blurred = clij.create(input);
    ClearCLBuffer mask = clij.create(input.getDimensions(), NativeTypeEnum.UnsignedByte);
    ClearCLBuffer labels = clij.create(input);
    clij.gaussianBlur2D(input, blurred, 0.5, 0.5);
    clij.threshold(blurred, mask, 50);
    try (Scope scope = Clij.open(mask.getContext())) {
      DeviceImage into = Clij.wrap(scope, labels);
      assertEquals(
          3, Labelling.label(scope, Clij.wrap(scope, mask), into, LabelOptions.defaults()));
    }
    assertEquals(3, clij.maximumOfAllPixels(labels), 0);
    double[][] rows = clij.statisticsOfLabelledPixels(input, labels);
    for (int square = 0; square < 3; square++) {
      int side = 10 + 4 * square;
      assertEquals(side * side, rows[square][STATISTICS_ENTRY.PIXEL_COUNT.value], 0);
      assertEquals(100, rows[square][STATISTICS_ENTRY.MEAN_INTENSITY.value], 0);
      assertEquals(6 + 30 * square, rows[square][STATISTICS_ENTRY.BOUNDING_BOX_X.value], 0);
    }
  }

  @Test
  public void imageObjectsGoBothWays() {
    ClearCLBuffer buffer = push(new float[] {1, 2, 4, 8}, 2, 2);
    ClearCLImage image = clij.create(buffer.getDimensions(), ImageChannelDataType.Float);
    clij.copy(buffer, image);
    try (Scope scope = Clij.open(buffer.getContext())) {
      DeviceImage copy = Clij.wrap(scope, image).toImage();
      assertArrayEquals(new double[] {1, 2, 4, 8}, Images.values(scope.download(copy)), 0);
      Division.reciprocal(scope, copy, copy, DivideOptions.defaults());
      Clij.wrap(scope, image).copyFrom(copy);
    }
    clij.copy(image, buffer);
    assertEquals(1.875, clij.sumOfAllPixels(buffer), 0);
  }

  @Test
  public void unfitBuffersAreRefused() {
    ClearCLBuffer signed = clij.create(new long[] {2, 2}, NativeTypeEnum.Byte);
    ClearCLBuffer floats = clij.create(2, 2);
    try (Scope scope = Clij.open(signed.getContext());
        Scope own = Engine.OPENCL.execution().open()) {
      assertThrows(KilnException.class, () -> Clij.wrap(scope, signed));
      ClearCLImage released = clij.create(new long[] {2, 2}, ImageChannelDataType.Float);
      clij.release(released);
      assertThrows(KilnException.class, () -> Clij.wrap(scope, released));
      String message = assertThrows(KilnException.class, () -> Clij.wrap(own, floats)).getMessage();
      assertTrue(message, message.contains("another OpenCL context"));
    }
  }

  private ClearCLBuffer push(float[] pixels, long width, long height) {
    ClearCLBuffer buffer = clij.create(width, height);
    buffer.readFrom(FloatBuffer.wrap(pixels), true);
    return buffer;
  }
}
