package kiln.command;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.gui.OvalRoi;
import ij.plugin.ImageCalculator;
import ij.process.ByteProcessor;
import ij.process.ColorProcessor;
import ij.process.FloatProcessor;
import ij.process.ShortProcessor;
import kiln.command.run.Outcome;
import kiln.core.KilnException;
import kiln.testing.OnBothEngines;
import kiln.testing.Options;
import kiln.testing.Session;
import org.junit.Test;

/** The division commands on ImageJ's kinds of image. */
public class DivisionCommandTest extends OnBothEngines {
  @Test
  public void truncatingEqualsImageCalculator() {
    ByteProcessor a = new ByteProcessor(256, 256);
    ByteProcessor b = new ByteProcessor(256, 256);
    for (int i = 0; i < 65536; i++) {
      a.set(i, i % 256);
      b.set(i, i / 256);
    }
    ImagePlus top = new ImagePlus("a", a);
    ImagePlus bottom = new ImagePlus("b", b);
    Options keys = divide(top, bottom).and("rounding", "truncate").and("zero", "imagej");
    assertArrayEquals(
        (byte[]) ImageCalculator.run(top, bottom, "divide create").getProcessor().getPixels(),
        (byte[]) pixels(new DivideCommand(), keys));
    assertArrayEquals(
        (float[])
            ImageCalculator.run(top, bottom, "divide create 32-bit").getProcessor().getPixels(),
        (float[]) pixels(new DivideCommand(), keys.and("type", "float")),
        0);
  }

  @Test
  public void rgbIsDividedPerChannel() {
    ImagePlus colour = new ImagePlus("c", new ColorProcessor(2, 1, new int[] {0x643205, 0xff0007}));
    ImagePlus grey = new ImagePlus("g", new ByteProcessor(2, 1, new byte[] {2, 0}));
    assertArrayEquals(
        new int[] {0xff321903, 0xff000000},
        (int[]) pixels(new DivideCommand(), divide(colour, grey)));
    assertArrayEquals(
        new int[] {0xff010101, 0xff010001},
        (int[]) pixels(new DivideCommand(), divide(colour, colour)));
  }

  @Test
  public void signedImagesUseTheirCalibratedValues() {
    short[] stored = {(short) (32768 - 5), (short) (32768 + 7)};
    ImagePlus signed = new ImagePlus("s", new ShortProcessor(2, 1, stored, null));
    signed.getCalibration().setSigned16BitCalibration();
    ImagePlus two = new ImagePlus("2", new FloatProcessor(1, 1, new float[] {2}));
    ImagePlus result = Session.perform(new DivideCommand(), divide(signed, two)).images().get(0);
    assertEquals(-3, result.getProcessor().getPixelValue(0, 0), 0);
    assertEquals(4, result.getProcessor().getPixelValue(1, 0), 0);
  }

  @Test
  public void pixelsOutsideTheSelectionAreCopied() {
    ImagePlus input = filled("16-bit", 40, 30, 1, 2, 1, 100);
    Options keys = divide(input, filled("8-bit", 1, 1, 1, 1, 1, 8)).and("region", "selection");
    assertThrows(KilnException.class, () -> Session.perform(new DivideCommand(), keys));
    input.setRoi(new OvalRoi(25, -5, 30, 20));
    ImagePlus result =
        Session.perform(new DivideCommand(), keys.and("type", "float")).images().get(0);
    for (int i = 0; i < 40 * 30; i++) {
      double expected = input.getRoi().contains(i % 40, i / 40) ? 12.5 : 100;
      assertEquals(expected, result.getStack().getProcessor(2).getf(i), 0);
    }
  }

  @Test
  public void resultsKeepAxesCalibrationAndLabels() {
    ImagePlus input = filled("8-bit", 5, 4, 2, 3, 4, 8);
    input.getCalibration().pixelDepth = 2.5;
    input.getStack().setSliceLabel("seventh", 7);
    Options keys = Options.of("input", input).and("scale", "100").and("device", engine.key());
    ImagePlus result = Session.perform(new ReciprocalCommand(), keys).images().get(0);
    assertArrayEquals(input.getDimensions(), result.getDimensions());
    assertEquals(2.5, result.getCalibration().pixelDepth, 0);
    assertEquals("seventh", result.getStack().getSliceLabel(7));
    assertEquals(13, result.getStack().getProcessor(24).get(0));
    assertTrue(result.getStringProperty("Kiln command").contains("scale=100"));
    assertEquals(8, input.getProcessor().get(0));
  }

  @Test
  public void flatFieldAveragesItsReferencesAndCountsZeros() {
    ImagePlus flat = filled("16-bit", 2, 1, 1, 2, 1, 10);
    flat.getStack().getProcessor(2).set(1, 30);
    Options keys =
        Options.of("input", filled("16-bit", 2, 1, 1, 1, 1, 4))
            .and("flat", flat)
            .and("dark", filled("8-bit", 2, 1, 1, 1, 3, 10))
            .and("zero", "nan")
            .and("device", engine.key());
    Outcome outcome = Session.perform(new FlatFieldCommand(), keys);
    assertEquals("1", outcome.values().get("zero_divisors"));
    assertArrayEquals(
        new float[] {Float.NaN, -3},
        (float[]) outcome.images().get(0).getProcessor().getPixels(),
        0);
  }

  private Options divide(ImagePlus input, ImagePlus divisor) {
    return Options.of("input", input).and("divisor", divisor).and("device", engine.key());
  }

  private static Object pixels(KilnCommand command, Options keys) {
    return Session.perform(command, keys).images().get(0).getProcessor().getPixels();
  }

  private static ImagePlus filled(
      String type, int width, int height, int c, int z, int t, int value) {
    ImagePlus image = IJ.createImage("image", type + " black", width, height, c, z, t);
    for (int n = 1; n <= image.getStackSize(); n++) {
      image.getStack().getProcessor(n).set(value);
    }
    return image;
  }
}
