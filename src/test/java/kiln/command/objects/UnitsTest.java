package kiln.command.objects;

import static kiln.command.objects.LabelDataTest.column;
import static kiln.command.objects.LabelDataTest.mainTable;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.Random;
import kiln.command.run.Outcome;
import kiln.core.Table;
import kiln.core.UsageException;
import org.junit.Test;

/** Pixel sizes and units in Kiln Label and Kiln Measure, with the notes that they cause. */
public class UnitsTest extends LabelCases {
  private static final String MICRONS = "\u00b5m";

  @Test
  public void radiiAreGeometrys() {
    Outcome outcome = measure(open("ellipse_in_mm.tif"));
    expect(outcome, "Ellipse.Radius1", 20 * 0.00065 / Math.sqrt(3));
    expect(outcome, "Ellipse.Radius2", 6 * 0.00065 / Math.sqrt(3));
    assertEquals("mm", unit(mainTable(outcome)));
    noted();
    Outcome oblong = measure(open("ellipse_in_mm.tif"), "pixel_size", "2,10nm");
    expect(oblong, "Ellipse.Radius1", 60 / Math.sqrt(3));
    expect(oblong, "Ellipse.Radius2", 40 / Math.sqrt(3));
    expect(oblong, "MaxFeretDiam", Math.hypot(40, 60));
  }

  @Test
  public void everyColumnScalesWithTheUnit() {
    Random random = new Random(1);
    for (int depth : new int[] {1, 6}) {
      ImagePlus labels = image(32, 9, 8, depth, i -> random.nextInt(4));
      Table ones = mainTable(measure(labels, "pixel_size", "1,2,5m"));
      for (double by : new double[] {1e-9, 0.00065, 3e4}) {
        String size = by + "," + 2 * by + "," + 5 * by + "m";
        Table scaled = mainTable(measure(labels, "pixel_size", size));
        for (Table.Column each : ones.columns().subList(4, ones.columns().size() - 1)) {
          String name = each.name();
          int power = name.matches("Cent.*|Box.*|Perimeter|.*Center.*|.*Radius.|.*Diam") ? 1 : 0;
          power = name.equals("Volume") ? 3 : name.endsWith("Area") ? 2 : power;
          double factor = Math.pow(by, power);
          double[] found = Arrays.stream(column(scaled, name)).map(v -> v / factor).toArray();
          assertArrayEquals(name + " at " + size, column(ones, name), found, 1e-7);
        }
      }
    }
  }

  @Test
  public void axesAreConvertedToTheUnitOfX() {
    Outcome outcome = label(open("two_units.tif"));
    expect(outcome, "Volume", 1e9);
    outcome.tables().values().forEach(table -> assertEquals("nm", unit(table)));
    noted();
    ImagePlus cube = scaled(image(8, 2, 2, 2, i -> 1), 0.5, "microns");
    cube.getCalibration().setYUnit("nm");
    cube.getCalibration().pixelHeight = 250;
    cube.getCalibration().yOrigin = -4;
    expect(measure(cube), "Box.Y.Max", 1.5);
    noted();
    cube.getCalibration().setZUnit("sec");
    expect(measure(cube), "Volume", 1);
    noted("1 sec");
    measure(cube, "slices", "true");
    noted();
  }

  @Test
  public void eachRowSaysItsUnitAndDoubtfulScalesAreNoted() {
    Object[][] cases = {
      {1.0, "pixels", "pixel", null},
      {0.5, "micron", MICRONS, null},
      {500.0, "nm", "nm", null},
      {5e-5, "cm", "cm", null},
      {2.0, "furlong", "furlong", null},
      {1 / 300.0, "inch", "inch", "300 dpi"},
      {1 / 28.35, "cm", "cm", "72 dpi"},
      {1 / 72.0, " ", "unit", "names no unit"}
    };
    for (Object[] each : cases) {
      double size = (Double) each[0];
      Outcome outcome = measure(scaled(image(8, 10, 10, 1, i -> 1), size, (String) each[1]));
      expect(outcome, "Area", 100 * size * size);
      assertEquals(each[2], unit(mainTable(outcome)));
      noted(each[3] == null ? new String[0] : new String[] {(String) each[3], "pixel_size"});
    }
  }

  @Test
  public void theScaleCanComeFromTheIntensityImage() {
    ImagePlus labels = open("unscaled_labels.tif");
    ImagePlus cells = open("scaled_cells.tif");
    expect(measure(labels, "intensity", cells), "Area", 100, 40);
    noted("pixel_size=intensity");
    Outcome outcome = measure(labels, "intensity", cells, "pixel_size", "intensity");
    expect(outcome, "Area", 25, 10);
    assertEquals(MICRONS, unit(mainTable(outcome)));
    noted();
    measure(scaled(labels, 500, "nm"), "intensity", cells);
    noted();
    measure(scaled(labels, 1, "um"), "intensity", cells);
    noted("pixel_size=intensity");
  }

  @Test
  public void pixelSizeSetsTheScaleOfTheTableAndOfTheLabels() {
    ImagePlus cube = scaled(image(8, 2, 2, 2, i -> 1), 1 / 72.0, "inch");
    for (String size : Arrays.asList("0.5,0.5,2um", " .5 \u03bcm, 5e2 nm , 2 Microns")) {
      Outcome outcome = label(cube, "pixel_size", size);
      expect(outcome, "Volume", 4);
      noted();
      expect(measure(outcome.images().get(0)), "Volume", 4);
    }
    assertEquals("inch", cube.getCalibration().getUnit());
    expect(measure(cube, "pixel_size", "1"), "Volume", 8);
    noted();
    expect(measure(cube, "pixel_size", "2um"), "Volume", 64);
    noted("no depth");
    for (String bad : "0.5 0,5um 1,1um -1um 1,1,1,1um 2sec um 1e999um intensity".split(" ")) {
      Exception error = assertThrows(UsageException.class, () -> measure(cube, "pixel_size", bad));
      assertTrue(error.getMessage(), error.getMessage().contains("pixel_size"));
    }
  }

  private static String unit(Table table) {
    Table.Column last = table.columns().get(table.columns().size() - 1);
    assertEquals("Unit", last.name());
    return last.text(table.rows() - 1);
  }

  private static ImagePlus scaled(ImagePlus image, double size, String unit) {
    image.getCalibration().pixelWidth = size;
    image.getCalibration().pixelHeight = size;
    image.getCalibration().setUnit(unit);
    return image;
  }
}
