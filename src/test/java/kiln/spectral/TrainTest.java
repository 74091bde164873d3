package kiln.spectral;

import static kiln.testing.Asserts.refused;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.core.UsageException;
import kiln.device.Execution;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.preprocess.BandRanges;
import kiln.testing.Engine;
import kiln.testing.Monitors;
import net.imglib2.img.array.ArrayImgs;
import org.junit.Test;

/** Training, its cross-validation, and what it and its options refuse. */
public class TrainTest {
  private static final TrainOptions DEFAULTS = TrainOptions.defaults();

  private final List<String> notices = Collections.synchronizedList(new ArrayList<>());
  private final Execution execution = Execution.cpu().withMonitor(Monitors.noting(notices));

  @Test
  public void everyMethodLearnsTwoClassesOrManyAndKeepsTheirValues() {
    for (int materials : new int[] {2, 5}) {
      Scene scene = new Scene(24, 8, 24, materials, 1).lit(24);
      Scene unseen = new Scene(24, 8, 24, materials, 2).lit(24);
      Arrays.setAll(scene.labels, i -> 1000 - 7 * scene.labels[i]);
      for (Method method : Method.values()) {
        Model model = train(DEFAULTS.withMethod(method).withComponents(4), scene);
        assertEquals(1, model.crossValidatedAccuracy(), 0.01);
        ClassMap map =
            Spectral.classify(unseen.cube(), model, ClassifyOptions.defaults(), execution);
        assertArrayEquals(
            Arrays.stream(scene.labels).asDoubleStream().toArray(), Scene.values(map.classes()), 0);
      }
    }
  }

  /** At the optimum, w equals 2 C times the sum of y x over the margin's violations. */
  @Test
  public void theLinearSvmMinimisesTheSquaredHingeOnStandardisedScores() {
    Scene scene = new Scene(20, 10, 16, 3, 3);
    Arrays.setAll(scene.labels, i -> i % 11 == 0 ? 1 : scene.labels[i]);
    Model model = train(DEFAULTS.withComponents(5).withC(0.5), scene);
    Oracle oracle = new Oracle(scene, model.recipe());
    double[] variances = model.requirePca().explainedVariance();
    for (int k = 0; k < 3; k++) {
      double[] sums = new double[6];
      for (int i = 0; i < 200; i++) {
        double y = scene.labels[i] == k + 1 ? 1 : -1;
        double pull = y * Math.max(0, 1 - y * oracle.decisions(model, i)[k]);
        double[] scores = oracle.scores(model.requirePca(), i);
        Arrays.setAll(sums, c -> sums[c] + pull * (c < 5 ? scores[c] : 1));
      }
      for (int c = 0; c < 5; c++) {
        double deviation = Math.sqrt(variances[c] * 199 / 200);
        assertEquals(model.classifier().weights()[k][c] * deviation, sums[c] / deviation, 2e-3);
      }
      assertEquals(model.classifier().bias()[k], sums[5], 2e-3);
    }
  }

  /** Each patch has a spectrum of its own that says nothing of its class. */
  @Test
  public void crossValidationIsNotFlatteredByNeighbours() {
    Scene scene = new Scene(50, 40, 12, 1, 4);
    for (int i = 0; i < scene.labels.length; i++) {
      int patch = i % 50 / 5 + i / 250 * 10;
      Random own = new Random(patch * 7919L + 13);
      double[] pixel = scene.samples[i / 50][i % 50];
      Arrays.setAll(pixel, b -> pixel[b] + own.nextInt(2000));
      scene.labels[i] = i % 5 < 3 && i / 50 % 5 < 3 ? 1 + patch % 2 : 0;
    }
    Model model = train(DEFAULTS.withMethod(Method.RBF).withGamma(1), scene);
    double[] found =
        Scene.values(
            Spectral.classify(scene.cube(), model, ClassifyOptions.defaults(), execution)
                .classes());
    assertEquals(
        720, IntStream.range(0, found.length).filter(i -> found[i] == scene.labels[i]).count());
    assertTrue("" + model.crossValidatedAccuracy(), model.crossValidatedAccuracy() < 0.7);
  }

  @Test
  public void severalCubesEachGiveAClassOnEveryEngine() {
    Scene first = new Scene(8, 40, 24, 2, 6).lit(8);
    Scene second = new Scene(13, 9, 24, 2, 7).lit(13);
    Arrays.setAll(first.labels, i -> first.labels[i] == 1 && i / 8 % 19 < 2 ? 1 : 0);
    Arrays.setAll(second.labels, i -> second.labels[i] == 2 ? 2 : 0);
    for (Engine engine : Engine.values()) {
      List<LabelledCube> cubes = Arrays.asList(first.labelled(), second.labelled());
      Model model = Spectral.train(cubes, DEFAULTS.withMethod(Method.ANGLE), engine.execution());
      for (int k = 0; k < 2; k++) {
        Scene scene = k == 0 ? first : second;
        Oracle oracle = new Oracle(scene, model.recipe());
        double[] mean = new double[24];
        Arrays.setAll(
            mean,
            b ->
                IntStream.range(0, scene.labels.length)
                    .filter(i -> scene.labels[i] > 0)
                    .mapToDouble(i -> oracle.spectrum(i)[b])
                    .average()
                    .getAsDouble());
        assertArrayEquals(mean, model.classifier().weights()[k], 1e-6);
      }
    }
  }

  @Test
  public void onePixelOfEachClassIsEnoughThoughNotToValidate() {
    Scene scene = new Scene(8, 1, 24, 2, 8);
    Arrays.setAll(scene.labels, i -> i % 4 == 0 ? scene.labels[i] : 0);
    Model model = train(DEFAULTS, scene);
    assertEquals(1, model.requirePca().components());
    assertTrue(Double.isNaN(model.crossValidatedAccuracy()));
    assertEquals(
        4,
        Spectral.classify(scene.cube(), model, ClassifyOptions.defaults(), execution)
            .areas()
            .pixels(2));
  }

  @Test
  public void saysWhatItLeftOut() {
    Scene scene = new Scene(24, 8, 12, 2, 9);
    scene.ignore = 7;
    scene.samples[0][0][5] = 7;
    Model model =
        train(
            DEFAULTS.withSamples(40).withPreprocessing(PreprocessOptions.defaults().withSnv(true)),
            scene);
    assertEquals(11, model.requirePca().components());
    assertEquals(3, notices.size());
    assertTrue(notices.get(0), notices.get(0).contains("80 of the 192"));
    assertTrue(notices.get(1), notices.get(1).startsWith("1 labelled"));
    assertTrue(notices.get(2), notices.get(2).contains("11 components"));
  }

  @Test
  public void refusesLabelsThatCannotTrain() {
    Scene scene = new Scene(16, 17, 12, 2, 10);
    refused("the first cube has 12", () -> train(DEFAULTS, scene, new Scene(8, 8, 13, 2, 1)));
    refused("labels are 2 x 2", () -> LabelledCube.of(scene.cube(), ArrayImgs.bytes(2, 2)));
    Arrays.setAll(scene.labels, i -> i + 1);
    refused("272 classes", () -> train(DEFAULTS, scene));
    Arrays.fill(scene.labels, 3);
    refused("1 class,", () -> train(DEFAULTS, scene));
    scene.labels[0] = 70000;
    refused("70000", () -> train(DEFAULTS, scene));
    scene.labels[0] = 1;
    scene.ignore = scene.samples[0][0][0];
    refused("No pixel of class 1", () -> train(DEFAULTS, scene));
    scene.ignore = Double.NaN;
    Arrays.stream(scene.samples).forEach(row -> Arrays.fill(row, scene.samples[0][0]));
    refused("same spectrum", () -> train(DEFAULTS, scene));
  }

  @Test
  public void aModelRefusesOtherBandsAndWarnsOfOtherReferences() {
    Scene scene = new Scene(16, 8, 12, 2, 11).lit(16);
    double[] nm = IntStream.range(0, 12).mapToDouble(b -> 400 + 10 * b).toArray();
    Cube cube = scene.cube().withWavelengths(nm);
    LabelledCube labelled = LabelledCube.of(cube, ArrayImgs.ints(scene.labels, 16, 8));
    Model model = Spectral.train(Arrays.asList(labelled), DEFAULTS.withComponents(3), execution);
    Consumer<Cube> classify =
        other -> Spectral.classify(other, model, ClassifyOptions.defaults(), execution);
    classify.accept(cube.withWavelengths(Arrays.stream(nm).map(w -> w + 0.4).toArray()));
    assertEquals(Collections.emptyList(), notices);
    refused(
        "band 1 is at 405 nm",
        () -> classify.accept(cube.withWavelengths(Arrays.stream(nm).map(w -> w + 5).toArray())));
    refused(
        "has 13 bands, but the model has 12",
        () -> classify.accept(new Scene(4, 4, 13, 2, 1).cube()));
    refused(
        "band 3 as bad", () -> classify.accept(cube.withBadBands(BitSet.valueOf(new long[] {4}))));
    refused(
        "white reference has 5 columns",
        () -> classify.accept(new Scene(16, 8, 12, 2, 1).lit(5).cube()));
    classify.accept(cube.withReferences(References.NONE));
    Spectral.classify(cube, model, ClassifyOptions.defaults().withGain(255), execution);
    assertTrue(notices.get(0), notices.get(0).contains("has no reference, but the model"));
    assertTrue(notices.get(1), notices.get(1).contains("gain=1, but this run has gain=255"));
  }

  @Test
  public void bandsAreChosenByNumberOrWavelength() {
    Cube cube =
        new Scene(1, 1, 6, 1, 1)
            .cube()
            .withWavelengths(new double[] {400, 500, 620, 600, 700, 1100});
    Function<String, String> kept =
        text -> Arrays.toString(BandRanges.parse(text).select(new CubeInfo(cube)));
    assertEquals("[0, 1, 4]", kept.apply(" 5, 1 - 2,2"));
    assertEquals("[1, 3]", kept.apply("450nm-610nm"));
    assertEquals("[0, 4, 5]", kept.apply("1,0.7-1.1um"));
    assertEquals("[2]", kept.apply("640 nm"));
    for (String wrong : new String[] {"0-3", "3-1", "1.5", "a", "1,,2", "1-2-3", "-4"}) {
      assertThrows(
          wrong, UsageException.class, () -> PreprocessOptions.defaults().withBands(wrong));
    }
    refused("has 6 bands", () -> kept.apply("450-900"));
    refused("covers 400 to 1100 nm", () -> kept.apply("2000nm"));
    refused(
        "no wavelengths",
        () -> BandRanges.parse("500nm").select(new CubeInfo(new Scene(1, 1, 6, 1, 1).cube())));
  }

  private Model train(TrainOptions options, Scene... scenes) {
    List<LabelledCube> cubes =
        Arrays.stream(scenes).map(Scene::labelled).collect(Collectors.toList());
    return Spectral.train(cubes, options, execution);
  }
}
