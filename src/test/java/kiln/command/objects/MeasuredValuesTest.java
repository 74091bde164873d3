package kiln.command.objects;

import static kiln.command.objects.LabelDataTest.column;
import static kiln.command.objects.LabelDataTest.mainTable;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import ij.ImagePlus;
import ij.process.ImageProcessor;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import kiln.command.run.Outcome;
import kiln.core.Table;
import kiln.imagej.file.ImageFiles;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import org.junit.Rule;
import org.junit.Test;

/** Missing values, wide integers and frames in Kiln Label and Kiln Measure. */
public class MeasuredValuesTest extends LabelCases {
  private static final double NAN = Double.NaN;

  @Rule public final Folder folder = new Folder();

  @Test
  public void missingIntensitiesAreKeptOrSkipped() {
    ImagePlus labels = image(8, 8, 1, 1, i -> new int[] {1, 1, 1, 0, 5, 0, 9, 9}[i]);
    for (int type : new int[] {2, 3, 4, 5}) {
      double hole = type == 5 ? NAN : -9999;
      ImagePlus values = envi(type, 8, "-9999", 2, 4, hole, hole, hole, 1, 7, 9);
      expect(measure(labels, "intensity", values), "Mean", NAN, NAN, 8);
      noted("nan=skip", "2 rows");
      Object[] keys = {"intensity", values, "nan", "skip"};
      for (Outcome outcome : Arrays.asList(measure(labels, keys), label(labels, keys))) {
        expect(outcome, "PixelCount", 3, 1, 2);
        expect(outcome, "Mean", 3, NAN, 8);
        expect(outcome, "StdDev", 1, NAN, 1);
        expect(outcome, "Min", 2, NAN, 7);
        expect(outcome, "CenterOfMass.X", 7 / 6.0, NAN, 113 / 16.0);
      }
      noted();
    }
    measure(labels, "intensity", envi(4, 8, "-9999", 1, 1, 1, NAN, 1, -9999, 1, 1));
    noted();
  }

  @Test
  public void anIgnoreValueIsNoObjectAndMovesNoThreshold() {
    double[] row = {-9999, -9999, -9999, 10, 12, 200, 210, 11, 205, 10};
    ImagePlus image = envi(2, row.length, "-9999", row);
    double alone = threshold(envi(2, 7, "", Arrays.copyOfRange(row, 3, 10)), "Otsu", "imagej");
    assertEquals(alone, threshold(image, "Otsu", "imagej"), 0);
    expect(label(image, "threshold", "Otsu"), "PixelCount", 2, 1);
    expect(label(image, "threshold", "100", "objects", "dark"), "PixelCount", 2, 1, 1);
    expect(label(envi(1, 4, "255", 9, 255, 9, 9)), "PixelCount", 1, 2);
    expect(measure(envi(1, 4, "255", 3, 255, 9, 9)), "Label", 3, 9);
    expect(measure(envi(3, 3, "-1", 16_777_217, -1, 2)), "Label", 2, 16_777_217);
  }

  @Test
  public void integersOfThirtyTwoBitsAreSummedExactly() {
    ImagePlus labels = image(8, 102, 1, 1, i -> i < 100 ? 1 : 2);
    for (double value : new double[] {20_000_201, 4_294_967_293.0, -2_000_000_001}) {
      double[] row = IntStream.range(0, 102).mapToDouble(i -> i < 101 ? value : 1).toArray();
      int type = value < 0 ? 3 : 13;
      Table table =
          mainTable(label(labels, "by_value", "true", "intensity", envi(type, 102, "", row)));
      assertArrayEquals(new double[] {100 * value, value + 1}, column(table, "Sum"), 0);
      assertArrayEquals(new double[] {value, Math.max(1, value)}, column(table, "Max"), 0);
      assertEquals(50, column(table, "CenterOfMass.X")[0], 1e-9);
      ImagePlus holed = envi(type, 102, "1", row);
      table = mainTable(measure(labels, "intensity", holed));
      assertArrayEquals(new double[] {100 * value, NAN}, column(table, "Sum"), 0);
      table = mainTable(measure(labels, "intensity", holed, "nan", "skip"));
      assertArrayEquals(new double[] {100 * value, value}, column(table, "Sum"), 0);
    }
  }

  @Test
  public void oneFrameOfLabelsMeasuresEveryFrame() {
    ImagePlus labels = image(8, 3, 1, 1, i -> new int[] {1, 0, 2}[i]);
    ImagePlus movie = image(16, 3, 1, 4, i -> i);
    movie.setDimensions(2, 1, 2);
    for (Outcome outcome :
        Arrays.asList(measure(labels, "intensity", movie), label(labels, "intensity", movie))) {
      assertEquals("2", outcome.values().get("components"));
      expect(outcome, "Frame", 1, 1, 1, 1, 2, 2, 2, 2);
      expect(outcome, "Label", 1, 1, 2, 2, 1, 1, 2, 2);
      expect(outcome, "Channel", 1, 2, 1, 2, 1, 2, 1, 2);
      expect(outcome, "Mean", 0, 3, 2, 5, 6, 9, 8, 11);
    }
    movie.setDimensions(1, 2, 2);
    Outcome planes =
        measure(image(8, 3, 1, 2, i -> i % 4 / 3), "intensity", movie, "slices", "true");
    expect(planes, "Slice", 2, 2);
    expect(planes, "Mean", 3, 9);
  }

  @Test
  public void whatIsIgnoredIsNoted() {
    ImagePlus image = image(8, 4, 1, 1, i -> 10 * i);
    image.setRoi(0, 0, 2, 1);
    label(image);
    noted("selection");
    image.deleteRoi();
    image.getProcessor().setThreshold(20, 30, ImageProcessor.NO_LUT_UPDATE);
    label(image, "objects", "dark");
    noted("objects=dark");
  }

  /** A row of an ENVI data type, with an ignore value unless that is empty. */
  private ImagePlus envi(int type, int width, String ignored, double... values) {
    int[] size = {width, 1, 1};
    String name = "row" + folder.path().toFile().list().length;
    byte[] bytes = EnviFiles.encode(values, size, type, "bsq", ByteOrder.LITTLE_ENDIAN);
    EnviFiles.save(folder.path(name + ".raw"), bytes);
    String more = "byte order = 0\n" + (ignored.isEmpty() ? "" : "data ignore value = " + ignored);
    String header = EnviFiles.header(size, type, "bsq") + more;
    return ImageFiles.open(EnviFiles.save(folder.path(name + ".hdr"), header));
  }
}
