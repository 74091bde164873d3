package kiln.command.cubes;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.stream.IntStream;
import kiln.command.ClassifyCommand;
import kiln.command.KilnCommand;
import kiln.command.PcaCommand;
import kiln.command.PreprocessCommand;
import kiln.command.TrainCommand;
import kiln.command.run.Outcome;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.io.ModelFile;
import kiln.spectral.Pca;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.OnBothEngines;
import kiln.testing.Options;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;

/** The spectral commands on public data, against scikit-learn's results and the authors' own. */
public class SpectralDataTest extends OnBothEngines {
  @Rule public final Folder folder = new Folder();

  @Test
  public void scikitLearnsModelGivesItsPredictionsFusedAndStaged() {
    File model = TestData.path("hyperspectral/salinas_a/model.json").toFile();
    double[] predicted = values(salinas("predicted.tif"));
    assertArrayEquals(predicted, first(new ClassifyCommand(), keys().and("model", model)), 0);
    assertArrayEquals(
        values(salinas("predicted_majority5.tif")),
        first(
            new ClassifyCommand(),
            keys().and("model", model).and("majority", "5").and("memory", "1")),
        0);
    ImagePlus scores =
        Session.perform(new PcaCommand(), keys().and("model", model)).images().get(0);
    Options staged = keys().and("input", scores).and("model", model).and("stage", "scores");
    assertArrayEquals(predicted, first(new ClassifyCommand(), staged), 0);
  }

  @Test
  public void trainingReachesScikitLearnsAccuracyAndComponents() {
    File linear = train("linear");
    assertTrue(accuracy(linear, 0) >= 0.987);
    assertTrue(accuracy(linear, 5) >= 0.993);
    assertTrue(accuracy(train("rbf"), 0) >= 0.98);
    Pca ours = ModelFile.read(linear.toPath()).requirePca();
    Pca theirs = ModelFile.read(TestData.path("hyperspectral/salinas_a/model.json")).requirePca();
    assertArrayEquals(theirs.mean(), ours.mean(), 1e-3);
    for (int k = 0; k < 30; k++) {
      assertEquals(1, ours.explainedVariance()[k] / theirs.explainedVariance()[k], 1e-4);
      double[] loading = ours.loadings()[k];
      double[] other = theirs.loadings()[k];
      double cosine = IntStream.range(0, 204).mapToDouble(j -> loading[j] * other[j]).sum();
      assertEquals(1, Math.abs(cosine), 1e-6);
    }
  }

  @Test
  public void aFilterThatStopsAtTheBreaksIsAsAccurate() {
    File model = folder.file("stopping.json");
    Session.perform(new TrainCommand(), trainKeys("linear", model));
    assertArrayEquals(
        new int[] {31, 95, 106, 147}, ModelFile.read(model.toPath()).recipe().breaks());
    assertTrue(accuracy(model, 0) >= 0.987);
    assertTrue(accuracy(model, 5) >= 0.993);
  }

  @Test
  public void theSpectralAngleOnPlainSpectraMakesTheSameErrors() {
    File model = folder.file("angle.json");
    Session.perform(new TrainCommand(), trainKeys("angle", model).and("window", "0"));
    assertEquals(0.771102, accuracy(model, 0), 1e-6);
  }

  @Test
  public void whiteBalanceGivesTheAuthorsReflectance() {
    Options keys =
        Options.of("input", open("white_balance/core.hdr"))
            .and("white", open("white_balance/white.hdr"))
            .and("dark", open("white_balance/dark.hdr"))
            .and("device", engine.key());
    double[] found = first(new PreprocessCommand(), keys);
    assertEquals(1, Arrays.stream(found).filter(value -> value < 0).count());
    assertArrayEquals(
        values(open("white_balance/reflectance_hsitools.hdr")),
        Arrays.stream(found).map(value -> Math.max(0, value)).toArray(),
        1e-6);
  }

  /** Trains without wavelengths, so that the filter crosses their breaks as the reference's did. */
  private File train(String classifier) {
    ImagePlus plain = salinas("cube.hdr").duplicate();
    IntStream.rangeClosed(1, 204).forEach(band -> plain.getStack().setSliceLabel(null, band));
    File model = folder.file(classifier + ".json");
    Outcome outcome =
        Session.perform(
            new TrainCommand(), trainKeys(classifier, model).and("input", new ImagePlus[] {plain}));
    assertEquals(0.985, Double.parseDouble(outcome.values().get("cv_accuracy")), 0.014);
    return model;
  }

  private Options trainKeys(String classifier, File model) {
    return keys()
        .and("input", new ImagePlus[] {salinas("cube.hdr")})
        .and("labels", TestData.path("hyperspectral/salinas_a/train.tif").toString())
        .and("classifier", classifier)
        .and("model", model);
  }

  private double accuracy(File model, int majority) {
    double[] found =
        first(new ClassifyCommand(), keys().and("model", model).and("majority", majority));
    double[] truth = values(salinas("test.tif"));
    return IntStream.range(0, truth.length)
        .filter(i -> truth[i] > 0)
        .mapToDouble(i -> found[i] == truth[i] ? 1 : 0)
        .average()
        .getAsDouble();
  }

  private Options keys() {
    return Options.of("input", salinas("cube.hdr")).and("device", engine.key());
  }

  private static double[] first(KilnCommand command, Options keys) {
    return values(Session.perform(command, keys).images().get(0));
  }

  private static double[] values(ImagePlus image) {
    return Images.values(Pixels.of(image));
  }

  private static ImagePlus salinas(String name) {
    return open("hyperspectral/salinas_a/" + name);
  }

  private static ImagePlus open(String name) {
    return ImageFiles.open(TestData.path(name));
  }
}
