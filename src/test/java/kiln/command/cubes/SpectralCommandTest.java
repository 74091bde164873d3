package kiln.command.cubes;

import static kiln.testing.Asserts.says;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.VirtualStack;
import ij.process.ByteProcessor;
import ij.process.ImageProcessor;
import ij.process.ShortProcessor;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.command.ClassifyCommand;
import kiln.command.PreprocessCommand;
import kiln.imagej.ClassMaps;
import kiln.imagej.Pixels;
import kiln.imagej.cube.Cubes;
import kiln.imagej.draw.Fonts;
import kiln.imagej.file.ImageFiles;
import kiln.io.image.Classes;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Options;
import kiln.testing.Session;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;

/** Preprocess, PCA, Train and Classify from the shell and from a macro. */
public class SpectralCommandTest {
  @ClassRule public static final Folder FOLDER = new Folder();

  /** Writes an ENVI cube of 8 x 4 x 12, whose left and right halves differ, and trains on it. */
  @BeforeClass
  public static void train() throws IOException {
    byte[] samples = new byte[8 * 12 * 4];
    for (int i = 0; i < samples.length; i++) {
      int band = i / 8 % 12;
      samples[i] = (byte) (20 + (i % 8 < 4 ? 5 * band : 60 - 5 * band) + i * i % 7);
    }
    Files.write(Paths.get(FOLDER.name("cube.raw")), samples);
    String header =
        "ENVI\nsamples = 8\nlines = 4\nbands = 12\ndata type = 1\ninterleave = bil\n"
            + "map info = {UTM, 1, 1, 500000, 4000000, 2, 2, 10, North, WGS-84, units=Meters}\n"
            + "wavelength units = nm\nbbl = {0,1,1,1,1,1,1,1,1,1,1,1}\n"
            + "wavelength = {400,410,420,430,440,450,460,470,480,490,500,510}\n";
    Files.write(Paths.get(FOLDER.name("cube.hdr")), header.getBytes(StandardCharsets.UTF_8));
    ByteProcessor labels = new ByteProcessor(8, 4);
    IntStream.range(0, 32).forEach(i -> labels.set(i, i % 8 == 0 ? 3 : i % 8 == 7 ? 9 : 0));
    ImagePlus image = new ImagePlus("labels", labels);
    ClassMaps.setClasses(image, new Classes().add(3, "=dry, \"old\"", 0xff8000));
    IJ.saveAsTiff(image, FOLDER.name("labels.tif"));
    Session session =
        shell(
            "train",
            "labels=" + FOLDER.name("labels.tif"),
            "components=1",
            "model=" + FOLDER.name("model.json"));
    assertEquals("1", session.succeeded().value("cv_accuracy"));
  }

  @Test
  public void classifySavesAMapWithItsClassesAreasAndPlace() throws IOException {
    Session session =
        shell(
            "classify",
            "model=" + FOLDER.name("model.json"),
            "output=" + FOLDER.name("map.hdr"),
            "table=" + FOLDER.name("areas.csv"),
            "confidence=" + FOLDER.name("sure.tif"));
    assertEquals("0", session.succeeded().value("unclassified"));
    ImagePlus map = open("map.hdr");
    assertArrayEquals(
        IntStream.range(0, 32).mapToDouble(i -> i % 8 < 4 ? 3 : 9).toArray(),
        Images.values(Pixels.of(map)),
        0);
    assertEquals(0xff8000, ClassMaps.classesOf(map).colour(3));
    assertTrue(
        String.join("\n", Files.readAllLines(Paths.get(FOLDER.name("map.hdr"))))
            .contains("500000"));
    List<String> areas = Files.readAllLines(Paths.get(FOLDER.name("areas.csv")));
    assertEquals("Image,Class,Name,PixelCount,Area,Fraction", areas.get(0));
    assertTrue(areas.get(1), areas.get(1).endsWith("=dry, \"\"old\"\"\",16,64,0.5"));
    assertEquals("cube.hdr,0,Unclassified,0,0,0", areas.get(3));
    assertTrue(open("sure.tif").getStatistics().min > 1);
  }

  @Test
  public void theLegendShowsTheColoursOrIsRefusedWithoutFonts() {
    Session session =
        shell("classify", "model=" + FOLDER.name("model.json"), "legend=" + FOLDER.name("key.png"));
    if (Fonts.available()) {
      session.succeeded();
      assertEquals(0xff8000, open("key.png").getProcessor().get(14, 14) & 0xffffff);
    } else {
      session.failed(1, "needs fonts");
    }
  }

  @Test
  public void theStagesKeepWavelengthsAndChainThroughFiles() throws IOException {
    shell("preprocess", "bands=400nm-430nm", "output=" + FOLDER.name("kept.hdr")).succeeded();
    assertArrayEquals(new double[] {410, 420, 430}, Cubes.of(open("kept.hdr")).wavelengths(), 0);
    Session pca = shell("pca", "table=" + FOLDER.name("pca.csv")).succeeded();
    assertEquals("11", pca.value("components"));
    assertEquals(1, Double.parseDouble(pca.value("explained")), 1e-9);
    String columns = Files.readAllLines(Paths.get(FOLDER.name("pca.csv"))).get(0);
    assertTrue(columns, columns.startsWith("Component,Variance,Explained,Cumulative,410nm,420nm"));
    shell("pca", "model=" + FOLDER.name("model.json"), "output=" + FOLDER.name("scores.tif"))
        .succeeded();
    Session.shell(
            "classify",
            "input=" + FOLDER.name("scores.tif"),
            "model=" + FOLDER.name("model.json"),
            "stage=scores",
            "device=cpu",
            "output=" + FOLDER.name("staged.tif"))
        .succeeded();
    assertEquals(6, open("staged.tif").getStatistics().mean, 0);
  }

  @Test
  public void theWrongStagesResultIsWarnedOf() {
    String model = "model=" + FOLDER.name("model.json");
    for (String made : new String[] {model, "components=1"}) {
      shell("pca", made, "output=" + FOLDER.name("axes.hdr")).succeeded();
      String err = on("axes.hdr", "classify", model, "stage=scores").succeeded().err();
      assertEquals(err, !made.equals(model), err.contains("not the model's"));
    }
    String ofGood = "model=" + FOLDER.name("good.json");
    shell("preprocess", "output=" + FOLDER.name("good.tif")).succeeded();
    on("good.tif", "train", "labels=" + FOLDER.name("labels.tif"), ofGood).succeeded();
    assertFalse(on("good.tif", "classify", ofGood).succeeded().err().contains("raw cube"));
    on("good.tif", "preprocess", ofGood, "output=" + FOLDER.name("filtered.tif")).succeeded();
    says("Give it the raw cube", on("filtered.tif", "classify", ofGood));
  }

  @Test
  public void anotherScaleFactorIsWarnedOfUnlessWhiteCancelsIt() throws IOException {
    Files.copy(Paths.get(FOLDER.name("cube.raw")), Paths.get(FOLDER.name("scaled.raw")));
    String header = EnviFiles.text(Paths.get(FOLDER.name("cube.hdr")));
    EnviFiles.save(
        Paths.get(FOLDER.name("scaled.hdr")), header + "reflectance scale factor = 10000\n");
    String labels = "labels=" + FOLDER.name("labels.tif");
    String model = "model=" + FOLDER.name("scaled.json");
    String white = "white=" + FOLDER.name("scaled.hdr");
    on("scaled.hdr", "train", labels, model).succeeded();
    for (String verb : new String[] {"classify", "preprocess", "pca"}) {
      says("1 for this cube, but 10000 for the model", shell(verb, model));
      assertFalse(on("scaled.hdr", verb, model).succeeded().err().contains("factor"));
    }
    says("10000 for the white reference", shell("preprocess", white));
    says(
        "1 for the first cube",
        on(
            "cube.hdr," + FOLDER.name("scaled.hdr"),
            "train",
            labels + "," + FOLDER.name("labels.tif")));
    assertFalse(
        on("scaled.hdr", "classify", "model=" + FOLDER.name("model.json"), white)
            .succeeded()
            .err()
            .contains("factor"));
  }

  @Test
  public void wrongSettingsAreRefusedWithTheReasonAndLeaveNoFile() {
    String model = "model=" + FOLDER.name("model.json");
    String output = "output=" + FOLDER.name("never.tif");
    shell("preprocess", "window=4", output).failed(2, "must be odd");
    shell("preprocess", "window=13", output).failed(1, "longer than the 11 kept bands");
    shell("preprocess", "window=3", "order=3", output).failed(2, "must be below 'window'");
    shell("preprocess", "derivative=1", output).failed(2, "needs a 'window'");
    shell("preprocess", "window=5", "edges=interp", "bands=2-7,9-12", output)
        .failed(1, "bands 9-12");
    shell("preprocess", "bands=1", output).failed(1, "every chosen band as bad");
    shell("preprocess", "white=" + FOLDER.name("labels.tif"), output)
        .failed(1, "8 columns and 1 bands");
    shell("preprocess", model, "window=5", output).failed(2, "leave out 'window'");
    shell("pca", model, "components=2", output).failed(2, "leave out 'components'");
    shell("classify", model, "majority=4", output).failed(2, "must be odd");
    shell("classify", model, "stage=scores", output).failed(1, "but it has 12 bands");
    shell("classify", "model=" + FOLDER.name("cube.hdr"), output).failed(1, "is not a model");
    shell("classify", "model=" + FOLDER.name("absent.json"), output).failed(1, "no such file");
    shell("train", "labels=" + FOLDER.name("labels.tif"), "gamma=1").failed(2, "classifier=rbf");
    shell("train", "labels=" + FOLDER.name("labels.tif"), "model=" + FOLDER.name("never.tif"))
        .failed(2, ".json");
    shell("train", "model=" + FOLDER.name("never.json")).failed(1, "no ROIs");
    assertFalse(
        new File(FOLDER.name("never.tif")).exists()
            || new File(FOLDER.name("never.json")).exists());
  }

  @Test
  public void aMacroTrainsOnNamedRoisAndFindsEachResultByTitle() {
    String macro =
        String.join(
            "\n",
            "model = getArgument() + 'rois.json';",
            "run('Kiln Open Cube', 'input=[' + getArgument() + 'cube.hdr]');",
            "rename('cube');",
            "makeRectangle(0, 0, 2, 4); Roi.setName('left'); Overlay.addSelection();",
            "makeRectangle(6, 0, 2, 4); Roi.setName('right'); Overlay.addSelection();",
            "run('Select None');",
            "run('Kiln Spectral Train', 'components=1 device=cpu model=[' + model + ']');",
            "run('Kiln Spectral Preprocess', 'input=cube snv device=cpu');",
            "run('Kiln Spectral PCA', 'input=cube components=2 device=cpu');",
            "run('Kiln Spectral Classify', 'input=cube device=cpu model=[' + model + ']');",
            "print('active=' + getTitle());",
            "print('row=' + getResultString('Name', 1) + ' ' + getResult('PixelCount', 1));",
            "selectImage('cube-preprocessed'); print('bands=' + nSlices);",
            "selectImage('cube-scores'); print('scores=' + nSlices);",
            "selectImage('cube-confidence'); print('legend=' + isOpen('cube-legend'));",
            "selectImage('cube-classes'); print('classes=' + getPixel(3, 1) + ' ' + getPixel(4, 1));");
    Session session =
        Session.macro(FOLDER.path(), macro, FOLDER.getRoot() + File.separator).succeeded();
    assertEquals("cube-classes", session.value("active"));
    assertEquals("right 16", session.value("row"));
    assertEquals(Fonts.available() ? "1" : "0", session.value("legend"));
    assertEquals("11", session.value("bands"));
    assertEquals("2", session.value("scores"));
    assertEquals("1 2", session.value("classes"));
  }

  @Test
  public void oneOddPixelDoesNotSetTheConfidencesDisplayRange() {
    ImageStack bands = new ImageStack(300, 20);
    for (int band = 0; band < 12; band++) {
      ImageProcessor plane = new ShortProcessor(300, 20);
      for (int i = 0; i < plane.getPixelCount(); i++) {
        plane.set(i, i == 0 ? 200 * band : 20 + band * (1 + i % 300 / 30));
      }
      bands.addSlice(400 + 10 * band + " nm", plane);
    }
    Options keys =
        Options.of("input", new ImagePlus("odd", bands))
            .and("model", FOLDER.file("model.json"))
            .and("device", "cpu");
    ImagePlus sure = Session.perform(new ClassifyCommand(), keys).images().get(1);
    ImageProcessor values = sure.getProcessor();
    assertEquals(values.getf(299, 9), sure.getDisplayRangeMax(), 0.15 * values.getf(299, 9));
    assertTrue(values.getf(0) > 10 * sure.getDisplayRangeMax());
  }

  @Test
  public void aVirtualStackOfSlicesIsLoadedOnceAndKeepsItsAxis() {
    AtomicInteger loads = new AtomicInteger();
    ImageStack lazy =
        new VirtualStack(4, 70, 300) {
          @Override
          public ImageProcessor getProcessor(int n) {
            loads.incrementAndGet();
            ImageProcessor plane = new ShortProcessor(4, 70);
            plane.set(n);
            return plane;
          }
        };
    Options keys =
        Options.of("input", new ImagePlus("lazy", lazy)).and("bands", "2-300").and("device", "cpu");
    ImagePlus result = Session.perform(new PreprocessCommand(), keys).images().get(0);
    assertTrue("" + loads, loads.get() < 320);
    assertEquals(299, result.getNSlices());
    assertEquals("Band 300", result.getStack().getSliceLabel(299));
    assertEquals(300, result.getStack().getProcessor(299).getf(3, 69), 0);
  }

  @Test
  public void aCubeStreamsThroughAHeapOfHalfItsSize() throws IOException {
    StreamedCube.classify(FOLDER.newFolder().toPath(), 256, "bil", "-Xmx64m", "cpu");
  }

  private static Session shell(String verb, String... keys) {
    return on("cube.hdr", verb, keys);
  }

  private static Session on(String input, String verb, String... keys) {
    Stream<String> lead = Stream.of(verb, "input=" + FOLDER.name(input), "device=cpu");
    return Session.shell(Stream.concat(lead, Stream.of(keys)).toArray(String[]::new));
  }

  private static ImagePlus open(String name) {
    return ImageFiles.open(Paths.get(FOLDER.name(name)));
  }
}
