package kiln.command;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.gui.Roi;
import ij.measure.Calibration;
import ij.process.ByteProcessor;
import ij.process.FloatProcessor;
import ij.process.ImageProcessor;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import kiln.command.keys.Keys;
import kiln.command.keys.MacroText;
import kiln.command.run.Outcome;
import kiln.core.UsageException;
import kiln.imagej.Metadata;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageNames;
import kiln.imagej.file.Tiffs;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Monitors;
import kiln.testing.OnBothEngines;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;

/** What the division commands refuse or remark on, and the numbers that they take for images. */
public class DivisionNotesTest extends OnBothEngines {
  private static final double NAN = Double.NaN;

  @Rule public final Folder folder = new Folder();
  private final List<String> notes = new CopyOnWriteArrayList<>();

  @Test
  public void aFlatOfMeanOneIsRefusedUntilItIsCalledFreeOfDark() {
    ImagePlus shaded = ImageNames.find(TestData.path("cases/shaded.tif").toString());
    ImagePlus flat = ImageNames.find(TestData.path("cases/flat_of_mean_one.tif").toString());
    UsageException refusal =
        assertThrows(UsageException.class, () -> run("flat-field dark=100", shaded, flat));
    assertTrue(refusal.getMessage().contains("flat_has_dark"));
    double[] corrected = values(run("flat-field dark=100 flat_has_dark=false", shaded, flat));
    // The input was rounded to whole counts, where the flat is as low as 0.6.
    Arrays.stream(corrected).forEach(value -> assertEquals(1000, value, 0.5 / 0.6));
    assertNotes();
  }

  @Test
  public void aScaledFlatIsNotedWhereTheDarkIsTooSmallToProveIt() {
    run("flat-field dark=0.25", floats(50.25, 150.25), floats(0.5, 1.5));
    assertNotes("flat_has_dark=false");
    run("flat-field dark=0.25", bytes(50, 100), floats(0.5, 1));
    assertNotes("flat_has_dark=false");
    assertValues(run("flat-field dark=0", bytes(50, 150), floats(0.5, 1.5)), 100, 100);
    assertNotes();
  }

  @Test
  public void badPixelsOfAFlatAreCounted() {
    ImagePlus input = floats(30, 30, 30, 30, 30);
    assertValues(run("flat-field dark=10", input, floats(5, 10, NAN, 30, 35)), -40, 0, NAN, 10, 8);
    assertNotes(
        "zero at 1 ", "negative at 1 ", "missing (NaN, infinite or its ignore value) at 1 ");
  }

  @Test
  public void planesThatMayNotBeExposuresAreNoted() {
    DoubleBinaryOperator even = (plane, x) -> 1000;
    DoubleBinaryOperator tilted = (plane, x) -> 1000 + (plane % 2 - 0.5) * 20 * (x - 20);
    run("flat-field", noisy(2, 1, even), noisy(1, 2, even));
    assertNotes("2 planes of 'flat' were averaged, and serve all 2 channels");
    run("flat-field flat=2000", noisy(3, 1, even), null, noisy(1, 3, even));
    assertNotes("3 planes of 'dark' were averaged");
    run("flat-field", noisy(2, 1, even), noisy(1, 6, tilted));
    assertNotes("6 planes of 'flat' were averaged");
    run("flat-field", noisy(1, 4, even), noisy(1, 4, tilted));
    assertNotes("they differ");
    run("flat-field", noisy(1, 1, even), noisy(1, 5, (plane, x) -> plane == 3 ? 0 : 1000));
    assertNotes("they differ");
  }

  @Test
  public void exposuresOfOneSceneGetNoNote() {
    DoubleBinaryOperator ramp = (plane, x) -> 1000 + 10 * x;
    run("flat-field", noisy(2, 1, ramp), noisy(1, 10, ramp), noisy(1, 200, (plane, x) -> 0));
    run("flat-field", noisy(1, 4, ramp), noisy(1, 4, ramp), noisy(1, 4, (plane, x) -> 100));
    run("flat-field", noisy(2, 1, ramp), noisy(2, 2, (plane, x) -> 1000 + plane % 2 * 5000));
    run("flat-field", noisy(1, 1, ramp), noisy(1, 3, (plane, x) -> 900 + 100 * plane));
    assertNotes();
  }

  @Test
  public void anIgnoreValueIsMissing() {
    ImagePlus holed = signedCube(20, -9999, 40);
    assertValues(run("divide divisor=8 type=float", holed), 2.5, NAN, 5);
    assertValues(run("divide", floats(10, 10, 10), holed), 0.5, NAN, 0.25);
    assertValues(run("reciprocal scale=80 type=float", holed), 4, NAN, 2);
    assertValues(run("flat-field flat=9 dark=4", holed), 16, NAN, 36);
    assertNotes();
    assertValues(run("flat-field", floats(2, 2, 2), holed), 3, NAN, 1.5);
    assertNotes("ignore value) at 1 ");
    ImagePlus whole = run("divide divisor=8", holed);
    assertEquals(16, whole.getBitDepth());
    assertValues(whole, 3, 0, 5);
    assertNotes("became 0");
    holed.setRoi(new Roi(0, 0, 1, 1));
    assertValues(run("divide divisor=8 region=selection type=float", holed), 2.5, NAN, 40);
    assertValues(run("divide divisor=8 region=selection", holed), 3, 0, 40);
    assertNotes("became 0");
  }

  @Test
  public void clippingIsNotedOnlyWhereItChangesAPixel() {
    assertValues(run("divide scale=3", bytes(170, 9), bytes(2, 0)), 255, 0);
    assertValues(run("divide scale=1.5 rounding=truncate", bytes(170), floats(0.997)), 255);
    assertValues(run("flat-field flat=50 dark=10.4 type=same", bytes(10)), 0);
    assertNotes();
    assertValues(run("divide scale=3", bytes(171, 9), bytes(2, 1)), 255, 27);
    assertNotes("outside 0 to 255");
    assertValues(run("flat-field flat=50 dark=10.6 type=same", bytes(10)), 0);
    assertNotes("clipped");
    ImagePlus selected = bytes(10, 200);
    selected.setRoi(new Roi(0, 0, 1, 1));
    assertValues(run("divide divisor=0.5 region=selection", selected), 20, 200);
    assertNotes();
  }

  @Test
  public void whatIsLeftAsideIsNoted() {
    ImagePlus calibrated = bytes(8);
    calibrated.getCalibration().setFunction(Calibration.STRAIGHT_LINE, new double[] {1, 2}, "OD");
    assertValues(run("divide divisor=2", calibrated), 4);
    assertNotes("calibrated values");
    run("reciprocal rounding=even", floats(2));
    assertNotes("'rounding' was ignored");
  }

  @Test
  public void aNumberStandsForAnImageUnlessOneHasThatName() {
    ImagePlus tenth = run("divide divisor=1e-1", floats(3));
    assertValues(tenth, 30);
    assertTrue(Metadata.lastCommand(tenth).contains("divisor=1e-1"));
    ImagePlus named = floats(3);
    named.setTitle("2");
    WindowManager.setTempCurrentImage(named);
    try {
      assertValues(run("divide divisor=2", floats(12)), 4);
    } finally {
      WindowManager.setTempCurrentImage(null);
    }
    for (String wrong : new String[] {"1,5", "1e999"}) {
      assertThrows(UsageException.class, () -> run("divide divisor=" + wrong, floats(1)));
    }
  }

  @Test
  public void aBatchTakesNumbers() {
    assertTrue(folder.file("in").mkdir());
    Tiffs.write(bytes(110, 130), folder.path("in/a.tif"));
    String[] words = {
      "batch",
      "command=flat-field",
      "inputs=" + folder.name("in"),
      "outputs=" + folder.name("out"),
      "flat=120",
      "dark=100",
      "normalize=none",
      "output={name}.tif",
      "device=" + engine.key()
    };
    assertFalse(Session.shell(words).succeeded().err().contains("note"));
    assertValues(ImageNames.find(folder.name("out/a.tif")), 0.5, 1.5);
  }

  /** Runs a verb with its keys. The images are its input, its divisor or flat, and its dark. */
  private ImagePlus run(String line, ImagePlus... images) {
    String[] parts = (line + " device=[" + engine.key() + "]").split(" ", 2);
    KilnCommand command = Catalogue.create(parts[0]);
    Keys keys = Keys.of(command);
    String[] names = {"input", parts[0].equals("divide") ? "divisor" : "flat", "dark"};
    IntStream.range(0, images.length).forEach(i -> keys.get(names[i]).set(images[i]));
    keys.parse(MacroText.parse(parts[1]));
    return command.perform(Monitors.noting(notes), Outcome.Unsaved.KEEP).images().get(0);
  }

  /** Asserts one note for each phrase since the last call, and no other. */
  private void assertNotes(String... phrases) {
    assertEquals(notes.toString(), phrases.length, notes.size());
    for (int i = 0; i < phrases.length; i++) {
      assertTrue(notes.get(i), notes.get(i).contains(phrases[i]));
    }
    notes.clear();
  }

  private static void assertValues(ImagePlus image, double... expected) {
    assertArrayEquals(expected, values(image), 0);
  }

  private static double[] values(ImagePlus image) {
    return Images.values(Pixels.of(image));
  }

  private ImagePlus signedCube(double... values) {
    int[] size = {values.length, 1, 1};
    EnviFiles.save(
        folder.path("cube.raw"), EnviFiles.encode(values, size, 2, "bil", ByteOrder.LITTLE_ENDIAN));
    String header = EnviFiles.header(size, 2, "bil") + "data ignore value = -9999\n";
    Path file = EnviFiles.save(folder.path("cube.hdr"), header);
    return ImageNames.find(file.toString());
  }

  private static ImagePlus floats(double... values) {
    return new ImagePlus("floats", new FloatProcessor(values.length, 1, values));
  }

  private static ImagePlus bytes(int... values) {
    ByteProcessor row = new ByteProcessor(values.length, 1);
    IntStream.range(0, values.length).forEach(x -> row.set(x, values[x]));
    return new ImagePlus("bytes", row);
  }

  /** A float image whose level depends on the plane and on x, with noise of deviation 30. */
  private static ImagePlus noisy(int channels, int slices, DoubleBinaryOperator level) {
    ImagePlus image = IJ.createImage("noisy", "32-bit black", 40, 36, channels, slices, 1);
    Random random = new Random(slices);
    for (int n = 0; n < image.getStackSize(); n++) {
      ImageProcessor plane = image.getStack().getProcessor(n + 1);
      for (int i = 0; i < plane.getPixelCount(); i++) {
        plane.setf(i, (float) (level.applyAsDouble(n, i % 40) + 30 * random.nextGaussian()));
      }
    }
    return image;
  }
}
