package kiln.command.objects;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.process.FloatProcessor;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.command.DistanceCommand;
import kiln.command.ExpandCommand;
import kiln.command.KilnCommand;
import kiln.command.WatershedCommand;
import kiln.command.keys.Keys;
import kiln.command.keys.MacroText;
import kiln.command.run.Outcome;
import kiln.command.samples.ExampleImages;
import kiln.core.KilnException;
import kiln.imagej.ImageInfos;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.io.disk.SampleType;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.Monitors;
import kiln.testing.OnEveryEngine;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Distance Map, Watershed and Expand Labels as users run them. Pixels are 0.25 micrometres. */
public class ShapeCommandsTest extends OnEveryEngine {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final List<String> notes = new ArrayList<>();

  @Test
  public void distancesAreCalibratedAndSlicesCanStandAlone() {
    ImagePlus stack = ExampleImages.of("stack", 2, 1, 2, (x, y, z) -> x + z);
    stack.getCalibration().pixelDepth = 1;
    Outcome outcome = run(new DistanceCommand(), "", stack);
    assertArrayEquals(new double[] {0, 0.25, 1, Math.hypot(1, 0.25)}, values(outcome), 1e-7);
    assertEquals("\u00b5m", outcome.images().get(0).getCalibration().getValueUnit());
    assertArrayEquals(
        new double[] {0, 1, 1, Math.sqrt(2)},
        values(run(new DistanceCommand(), "pixel_size=1", stack)),
        1e-7);
    assertNotes();
    double none = Double.POSITIVE_INFINITY;
    assertArrayEquals(
        new double[] {0, 0.25, none, none}, values(run(new DistanceCommand(), "slices", stack)), 0);
    assertNotes("no pixel that is 0 in 1 of its 2");
  }

  @Test
  public void twoDiscsAreCutAtTheirNeckUnlessItIsTooShallow() {
    ImagePlus discs =
        ExampleImages.of(
            "discs",
            50,
            31,
            1,
            (x, y, z) -> Math.hypot(Math.abs(x - 24.5) - 9.5, y - 15) < 12 ? 255 : 0);
    double[] mask = Images.values(Pixels.of(discs));
    double[] halves = new double[mask.length];
    Arrays.setAll(halves, i -> mask[i] == 0 ? 0 : 1 + i % 50 / 25);
    Outcome outcome = run(new WatershedCommand(), "", discs);
    assertArrayEquals(halves, values(outcome), 0);
    assertEquals("2", outcome.values().get("components"));
    assertEquals(16, outcome.images().get(0).getBitDepth());
    assertEquals("2", components("tolerance=3", discs));
    assertEquals("1", components("tolerance=1.5um", discs));
    assertNotes();
  }

  @Test
  public void seedsKeepTheirLabelsAndWhatIsOddAboutThemIsNoted() {
    ImagePlus mask = row(1, 1, 1, 1, 0, 1, 0);
    Outcome outcome =
        run(
            new WatershedCommand(),
            "",
            mask,
            "relief",
            row(0, 0, 0, 0, 0, 0, 0),
            "seeds",
            row(8, 0, 0, 3, 0, 0, 0));
    assertArrayEquals(new double[] {8, 8, 3, 3, 0, 9, 0}, values(outcome), 0);
    assertEquals("3", outcome.values().get("components"));
    assertNotes("1 object has no seed");
    run(new WatershedCommand(), "tolerance=2", mask, "seeds", row(5, 0, 0, 0, 0, 5, 5));
    assertNotes("'tolerance' was ignored", "background were left out", "have one value");
  }

  @Test
  public void labelsBeyondSixteenBitsAreKeptAndTooLittleMemoryChangesNothing() {
    ImagePlus dots = ExampleImages.of("dots", 520, 520, 1, (x, y, z) -> x % 2 * (y % 2));
    double[] labels = values(run(new WatershedCommand(), "", dots));
    assertEquals(260 * 260, labels[labels.length - 1], 0);
    assertNotes();
    assertArrayEquals(labels, values(run(new WatershedCommand(), "memory=1", dots)), 0);
    assertEquals(engine == Engine.JAVA ? 0 : 1, notes.size());
  }

  @Test
  public void oneMaskServesEveryFrameOfARing() {
    ImagePlus movie = ExampleImages.of("movie", 6, 1, 2, (x, y, t) -> x == 2 + t ? 7 + t : 0);
    movie.setDimensions(1, 1, 2);
    Outcome outcome =
        run(new ExpandCommand(), "distance=0.5um ring", movie, "mask", row(1, 0, 1, 1, 1, 1));
    assertArrayEquals(new double[] {7, 0, 0, 7, 7, 0, 0, 0, 8, 0, 8, 8}, values(outcome), 0);
    assertNotes();
  }

  @Test
  public void labelsThatImageJHasRoundedAreRefused() {
    String file = folder.getRoot() + "/labels.tif";
    ImagePlus mask = row(1, 0, 1);
    ImagePlus seed = new ImagePlus("seed", new FloatProcessor(3, 1, new float[] {70_000, 0, 0}));
    run(new WatershedCommand(), "output=[" + file + "]", mask, "seeds", seed);
    Session.shell(
            "expand",
            "input=" + file,
            "distance=1",
            "device=" + engine.key(),
            "output=" + file + ".tif")
        .succeeded();
    ImagePlus grown = ImageFiles.open(Paths.get(file + ".tif"));
    assertArrayEquals(new double[] {70_000, 70_000, 70_001}, Images.values(Pixels.of(grown)), 0);
    assertEquals(SampleType.INT32, ImageInfos.storedType(grown));
    Outcome viaImageJ = run(new ExpandCommand(), "distance=1", IJ.openImage(file));
    assertArrayEquals(new double[] {70_000, 70_000, 70_001}, values(viaImageJ), 0);
    seed.getProcessor().setf(0, 1 << 24);
    run(new WatershedCommand(), "output=[" + file + "]", mask, "seeds", seed);
    refused("has rounded", new ExpandCommand(), "distance=1", IJ.openImage(file));
  }

  @Test
  public void badKeysNameTheirCause() {
    ImagePlus plain = row(1, 0, 1);
    plain.setCalibration(null);
    refused("has no scale", new ExpandCommand(), "distance=2um", plain);
    refused("has no scale", new WatershedCommand(), "tolerance=2um", plain);
    refused("0 or more", new ExpandCommand(), "distance=-1", plain);
    refused(
        "number in its values", new WatershedCommand(), "tolerance=2um", plain, "relief", plain);
    refused(
        "'seeds' must have the input's size", new WatershedCommand(), "", plain, "seeds", row(1));
  }

  private void refused(
      String cause, KilnCommand command, String options, ImagePlus input, Object... images) {
    String message =
        assertThrows(KilnException.class, () -> run(command, options, input, images)).getMessage();
    assertTrue(message, message.contains(cause));
  }

  private String components(String options, ImagePlus input) {
    return run(new WatershedCommand(), options, input).values().get("components");
  }

  /** Checks the notes since the last call, by a part of each. */
  private void assertNotes(String... parts) {
    List<String> taken = new ArrayList<>(notes);
    notes.clear();
    assertEquals(taken.toString(), parts.length, taken.size());
    for (int i = 0; i < parts.length; i++) {
      assertTrue(taken.get(i), taken.get(i).contains(parts[i]));
    }
  }

  /** Takes further images as pairs of a key and its image. */
  private Outcome run(KilnCommand command, String options, ImagePlus input, Object... images) {
    Keys keys = Keys.of(command);
    MacroText.parse(options).forEach(keys::set);
    keys.set("device", engine.key());
    keys.get("input").setImage(input);
    for (int i = 0; i < images.length; i += 2) {
      keys.get((String) images[i]).setImage((ImagePlus) images[i + 1]);
    }
    return command.perform(Monitors.noting(notes), Outcome.Unsaved.KEEP);
  }

  private static ImagePlus row(int... values) {
    return ExampleImages.of("row", values.length, 1, 1, (x, y, z) -> values[x]);
  }

  private static double[] values(Outcome outcome) {
    return Images.values(Pixels.of(outcome.images().get(0)));
  }
}
