package kiln.command.alignment;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.gui.Roi;
import ij.measure.Calibration;
import ij.process.FloatPolygon;
import ij.process.FloatProcessor;
import ij.process.ImageProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import kiln.app.Kiln;
import kiln.command.AlignCommand;
import kiln.command.ApplyTransformsCommand;
import kiln.command.MatchCommand;
import kiln.command.run.Outcome;
import kiln.core.Table;
import kiln.io.TransformFile;
import kiln.register.Alignment;
import kiln.register.Scene;
import kiln.register.Transform;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Options;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Match, Align and Apply Transforms as users run them. */
public class AlignCommandTest {
  private static final int WIDTH = 140;
  private static final int HEIGHT = 110;
  private static final Scene SCENE = Scene.texture(1, WIDTH, HEIGHT);

  @Rule public final Folder folder = new Folder();

  @Test
  public void savedTransformsGiveTheSamePixelsAgain() {
    for (Engine engine : new Engine[] {Engine.JAVA, Engine.OPENCL}) {
      for (boolean crop : new boolean[] {false, true}) {
        Options keys =
            Options.of("input", drifting(3))
                .and("transforms", folder.file("t.json"))
                .and("device", engine.key());
        ImagePlus again = apply(keys, crop);
        assertEquals(crop ? WIDTH - 6 : WIDTH, again.getWidth());
        assertEquals(crop ? HEIGHT - 4 : HEIGHT, again.getHeight());
        checkDrift(TransformFile.read(folder.file("t.json").toPath()));
      }
    }
  }

  @Test
  public void keepsCalibrationLabelsAndContrastAndLeavesTheInputAlone() {
    ImagePlus stack = drifting(3);
    Calibration calibration = stack.getCalibration();
    calibration.pixelWidth = 0.25;
    calibration.setUnit("nm");
    calibration.setFunction(Calibration.STRAIGHT_LINE, new double[] {1, 2}, "photons");
    stack.setDisplayRange(900, 1300);
    Outcome outcome =
        Session.perform(new AlignCommand(), Options.of("input", stack).and("crop", true));
    ImagePlus aligned = outcome.images().get(0);
    assertEquals("0", outcome.values().get("failed"));
    assertEquals(0.25, aligned.getCalibration().pixelWidth, 0);
    assertEquals("nm", aligned.getCalibration().getUnit());
    assertEquals(21, aligned.getCalibration().getCValue(10), 0);
    assertEquals(calibration.getY(4), aligned.getCalibration().getY(0), 0);
    assertEquals("plane 3", aligned.getStack().getSliceLabel(3));
    assertEquals(1300, aligned.getDisplayRangeMax(), 0);
    assertEquals("movie-drift", outcome.images().get(1).getTitle());
    assertArrayEquals(pixels(drifting(3)), pixels(stack));
  }

  @Test
  public void movesAllChannelsAndSlicesByOneChannelsProjection() {
    ImageStack planes = new ImageStack(WIDTH, HEIGHT);
    for (int t = 0; t < 3; t++) {
      for (int z = 0; z < 3; z++) {
        ImageProcessor marker = plane(0).createProcessor(WIDTH, HEIGHT);
        marker.set(50 + 3 * t, 50 + z - 2 * t, 7);
        planes.addSlice(marker);
        // The specimen is in focus in another slice of each frame.
        planes.addSlice(z == t ? plane(t) : marker.createProcessor(WIDTH, HEIGHT));
      }
    }
    ImagePlus hyperstack = new ImagePlus("cells", planes);
    hyperstack.setDimensions(2, 3, 3);
    Options keys =
        Options.of("input", hyperstack).and("channel", 2).and("interpolation", "nearest");
    ImagePlus aligned = Session.perform(new AlignCommand(), keys).images().get(0);
    assertArrayEquals(hyperstack.getDimensions(), aligned.getDimensions());
    for (int n = 0; n < 9; n++) {
      assertEquals(7, aligned.getStack().getProcessor(2 * n + 1).get(50, 50 + n % 3));
    }
  }

  @Test
  public void alignsRgb() {
    ImageStack planes = new ImageStack(WIDTH, HEIGHT);
    for (int t = 0; t < 3; t++) {
      ImageProcessor grey = plane(t);
      grey.setMinAndMax(500, 1500);
      planes.addSlice(grey.convertToRGB());
      planes.getProcessor(t + 1).and(0x00ffff);
    }
    Options keys =
        Options.of("input", new ImagePlus("rgb", planes)).and("transforms", folder.file("t.json"));
    ImagePlus aligned = Session.perform(new AlignCommand(), keys).images().get(0);
    checkDrift(TransformFile.read(folder.file("t.json").toPath()));
    assertEquals(
        planes.getProcessor(1).get(70, 60), aligned.getStack().getProcessor(3).get(70, 60));
  }

  @Test
  public void streamsAVirtualStackWithLittleMemory() {
    ImagePlus virtual = IJ.openVirtual(save(drifting(9), "movie.tif"));
    assertTrue(virtual.getStack().isVirtual());
    Options streamed = Options.of("input", virtual).and("memory", 8);
    assertArrayEquals(
        pixels(
            Session.perform(new AlignCommand(), Options.of("input", drifting(9))).images().get(0)),
        pixels(Session.perform(new AlignCommand(), streamed).images().get(0)));
  }

  @Test
  public void theShellReportsABlankPlaneEverywhere() throws IOException {
    ImagePlus stack = drifting(4);
    stack.getStack().getProcessor(2).set(0);
    Session run =
        Session.shell(
                "align",
                "input=" + save(stack, "gap.tif"),
                "transforms=" + folder.file("t.json"),
                "table=" + folder.file("drift.csv"),
                "plot=" + folder.file("drift.png"))
            .succeeded();
    assertEquals("1", run.value("failed"));
    assertEquals("2", run.value("failed_planes"));
    assertTrue(run.err(), run.err().contains("Not aligned: slice 2."));
    Alignment saved = TransformFile.read(folder.file("t.json").toPath());
    assertArrayEquals(new int[] {1}, saved.failed());
    checkDrift(saved);
    List<String> rows = Files.readAllLines(folder.file("drift.csv").toPath());
    assertEquals("Slice,DriftX,DriftY,Rotation,Scale,Aligned", rows.get(0));
    assertTrue(rows.get(2).endsWith(",0"));
    double[] last =
        Arrays.stream(rows.get(4).split(",")).mapToDouble(Double::parseDouble).toArray();
    assertArrayEquals(new double[] {4, 9, -6, 0, 1, 1}, last, 0.05);
    assertNotNull(IJ.openImage(folder.file("drift.png").getPath()));
  }

  @Test
  public void plotsOnAServerWithoutFonts() throws IOException {
    Files.write(folder.file("fonts.conf").toPath(), Collections.singleton("<fontconfig/>"));
    List<String> ownHome = Collections.singletonList("-Duser.home=" + folder.getRoot());
    String input = "input=" + save(drifting(3), "movie.tif");
    ProcessBuilder shell =
        new ProcessBuilder(
            Session.java(
                ownHome,
                Kiln.class,
                "align",
                input,
                "device=cpu",
                "plot=" + folder.file("drift.png")));
    shell.environment().put("FONTCONFIG_FILE", folder.file("fonts.conf").getPath());
    Session.run(shell).succeeded();
    int[] colours =
        (int[]) IJ.openImage(folder.file("drift.png").getPath()).getProcessor().getPixels();
    assertTrue(Arrays.stream(colours).distinct().count() >= 3);
  }

  @Test
  public void wrongKeysAreNamedAndLeaveNoFile() {
    String input = "input=" + save(drifting(3), "movie.tif");
    String output = "output=" + folder.file("out.tif");
    Session.shell("align", input, output, "reference=first").failed(2, "'reference'");
    Session.shell("align", input, output, "reference=0").failed(2, "'reference'");
    Session.shell("align", input, output, "reference=4").failed(1, "has 3 slices");
    Session.shell("align", input, output, "channel=2").failed(1, "has 1 channel.");
    Session.shell("align", input, output, "tolerance=0").failed(2, "'tolerance'");
    Session.shell("align", input, output, "transforms=" + folder.file("t.txt")).failed(2, ".json");
    Session.shell("align", "input=" + save(drifting(1), "one.tif")).failed(1, "nothing to align");
    String two = "transforms=" + folder.file("two.json");
    Session.shell("apply-transforms", input, output, two).failed(1, "no such file");
    TransformFile.write(
        Alignment.of(Arrays.asList(Transform.IDENTITY, Transform.IDENTITY)),
        folder.file("two.json").toPath());
    Session.shell("apply-transforms", input, output, two).failed(1, "holds 2 transforms");
    assertFalse(folder.file("out.tif").exists());
  }

  @Test
  public void matchWarpsOntoTheTargetAndSelectsThePoints() {
    ImagePlus input = new ImagePlus("moving", plane(2));
    ImageProcessor whole = plane(0);
    whole.setRoi(10, 20, 120, 80);
    ImagePlus target = new ImagePlus("fixed", whole.crop());
    target.getCalibration().pixelWidth = 3;
    Outcome outcome =
        Session.perform(
            new MatchCommand(),
            Options.of("input", input)
                .and("target", target)
                .and("transform", folder.file("t.json")));

    ImagePlus warped = outcome.images().get(0);
    assertArrayEquals(target.getDimensions(), warped.getDimensions());
    assertEquals(3, warped.getCalibration().pixelWidth, 0);
    assertEquals(target.getProcessor().get(60, 40), warped.getProcessor().get(60, 40), 3);
    Options keys = Options.of("input", input).and("transforms", folder.file("t.json"));
    ImagePlus again = Session.perform(new ApplyTransformsCommand(), keys).images().get(0);
    assertArrayEquals(pixels(warped), pixels(again));
    assertTrue(outcome.images().get(1).getWidth() > WIDTH + 120);

    Table table = outcome.tables().get("moving-matches");
    assertEquals(
        Arrays.asList("X", "Y", "TargetX", "TargetY", "Distance", "Inlier"),
        table.columns().stream().map(Table.Column::name).collect(Collectors.toList()));
    assertEquals(outcome.values().get("matches"), Integer.toString(table.rows()));

    outcome.effects().forEach(Runnable::run);
    assertEquals(Roi.POINT, input.getRoi().getType());
    FloatPolygon from = input.getRoi().getFloatPolygon();
    FloatPolygon to = target.getRoi().getFloatPolygon();
    assertTrue(from.npoints > 20 && from.npoints == to.npoints);
    for (int i = 0; i < from.npoints; i++) {
      assertEquals(
          0,
          Math.hypot(from.xpoints[i] - 16 - to.xpoints[i], from.ypoints[i] - 16 - to.ypoints[i]),
          3.1);
    }
  }

  @Test
  public void matchSaysWhenThereIsNoTransform() {
    String input = "input=" + save(drifting(1), "one.tif");
    String target = "target=" + save(IJ.createImage("blank", 50, 50, 1, 8), "blank.tif");
    Session run =
        Session.shell("match", input, target, "transform=" + folder.file("t.json")).succeeded();
    assertEquals("0", run.value("inliers"));
    assertTrue(run.err(), run.err().contains("No homography fit"));
    Session.shell("apply-transforms", input, "transforms=" + folder.file("t.json"))
        .failed(1, "failed");
    Session.shell("match", input, target, "output=" + folder.file("out.tif"))
        .failed(1, "No homography");
  }

  @Test
  public void anIntegerNoDataValueIsNotBlended() throws IOException {
    Files.write(folder.path("gap.raw"), new byte[] {10, 20, -1, 40, 50, 61});
    Files.write(
        folder.path("gap.hdr"),
        Arrays.asList(
            "ENVI",
            "samples = 6",
            "lines = 1",
            "bands = 1",
            "data type = 1",
            "interleave = bsq",
            "byte order = 0",
            "data ignore value = 255"));
    TransformFile.write(
        Alignment.of(Arrays.asList(Transform.translation(0.5, 0))), folder.path("t.json"));
    for (Engine engine : new Engine[] {Engine.JAVA, Engine.OPENCL}) {
      Session.shell(
              "apply-transforms",
              "input=" + folder.file("gap.hdr"),
              "transforms=" + folder.file("t.json"),
              "output=" + folder.file("out.hdr"),
              "device=" + engine.key())
          .succeeded();
      assertArrayEquals(
          new byte[] {10, 15, -1, -1, 45, 56}, Files.readAllBytes(folder.path("out.img")));
      assertTrue(Files.readAllLines(folder.path("out.hdr")).contains("data ignore value = 255"));
    }
  }

  @Test
  public void allThreeRunFromAMacro() {
    save(drifting(3), "movie.tif");
    String macro =
        String.join(
            "\n",
            "dir = getArgument() + '/';",
            "open(dir + 'movie.tif');",
            "run('Kiln SIFT Align', 'model=translation crop transforms=[' + dir + 't.json]');",
            "print('active=' + getTitle());",
            "selectImage('movie-drift'); selectImage('movie-aligned');",
            "print('failed=' + call('kiln.app.Kiln.value', 'failed'));",
            "run('Kiln Apply Transforms', 'input=movie.tif transforms=[' + dir + 't.json]');",
            "selectImage('movie-transformed'); print('width=' + getWidth());",
            "run('Kiln SIFT Match', 'input=movie.tif target=movie-aligned model=rigid');",
            "selectImage('movie-warped'); selectImage('movie-matches');",
            "print('shift=' + round(getResult('Y', 5) - getResult('TargetY', 5)));",
            "selectImage('movie.tif'); print('selection=' + selectionType());");
    Session run = Session.macro(folder.path(), macro, folder.getRoot().getPath());
    assertEquals("movie-aligned", run.succeeded().value("active"));
    assertEquals("0", run.value("failed"));
    assertEquals(Integer.toString(WIDTH - 6), run.value("width"));
    assertEquals("4", run.value("shift"));
    assertEquals(Integer.toString(Roi.POINT), run.value("selection"));
  }

  /** Aligns, applies the saved transforms to the same input, and checks that the two agree. */
  private static ImagePlus apply(Options keys, boolean crop) {
    Options aligning = Options.of("crop", crop);
    aligning.putAll(keys);
    ImagePlus aligned = Session.perform(new AlignCommand(), aligning).images().get(0);
    ImagePlus again = Session.perform(new ApplyTransformsCommand(), keys).images().get(0);
    assertArrayEquals(pixels(aligned), pixels(again));
    int first = aligned.getStack().getProcessor(1).get(70, 50);
    assertEquals(first, aligned.getStack().getProcessor(3).get(70, 50), 1);
    return again;
  }

  private static void checkDrift(Alignment alignment) {
    for (int t = 0; t < alignment.transforms().size(); t++) {
      if (alignment.isAligned(t)) {
        assertEquals(0, SCENE.error(correction(t), alignment.transforms().get(t)), 0.05);
      }
    }
  }

  /** Each plane is shifted by (3, -2) from the one before. */
  private static Transform correction(int t) {
    return Transform.translation(-3 * t, 2 * t);
  }

  private static ImageProcessor plane(int t) {
    return new FloatProcessor(WIDTH, HEIGHT, SCENE.render(correction(t))).convertToShort(false);
  }

  private static ImagePlus drifting(int planes) {
    ImageStack stack = new ImageStack(WIDTH, HEIGHT);
    for (int t = 0; t < planes; t++) {
      stack.addSlice("plane " + (t + 1), plane(t));
    }
    return new ImagePlus("movie", stack);
  }

  private static Object[] pixels(ImagePlus image) {
    return Arrays.copyOf(image.getStack().getImageArray(), image.getStackSize());
  }

  private String save(ImagePlus image, String name) {
    IJ.saveAsTiff(image, folder.file(name).getPath());
    return folder.file(name).getPath();
  }
}
