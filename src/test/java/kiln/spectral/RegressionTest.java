package kiln.spectral;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.Budget;
import kiln.core.Imgs;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.math.Matrices;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.imagej.Pixels;
import kiln.imagej.cube.Cubes;
import kiln.imagej.file.ImageFiles;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.OnEveryEngine;
import kiln.testing.TestData;
import net.imglib2.img.Img;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.real.DoubleType;
import org.junit.Test;

/** Partial least squares against a plain NIPALS and scikit-learn, and its cross-validation. */
public class RegressionTest extends OnEveryEngine {
  private static final int WIDTH = 36;
  private static final int HEIGHT = 30;
  private static final int PIXELS = WIDTH * HEIGHT;
  private static final int BANDS = 120;
  private static final int SIDE = 6;
  private static final int OBJECTS = PIXELS / SIDE / SIDE;
  private static final PreprocessOptions PLAIN = PreprocessOptions.defaults();

  private final Random random = new Random(3);

  @Test
  public void pixelsGiveTheFitOfNipalsUnderEveryPreprocessing() {
    Cube cube = cube(i -> 5 + random.nextGaussian());
    double[] values = random.doubles(PIXELS).map(v -> v < 0.7 ? Double.NaN : 9 * v).toArray();
    int[] known = IntStream.range(0, PIXELS).filter(i -> values[i] > 0).toArray();
    for (PreprocessOptions options :
        Arrays.asList(PLAIN, PLAIN.withBands("3-50").withFilter(5, 2, 1), PLAIN.withSnv(true))) {
      double[][] spectra = spectra(cube, options);
      RegressionModel model =
          Regression.fit(
              cube, plane(values), options, 4, engine.execution().withMemory(Budget.MIB));
      double[] expected =
          nipals(
              Arrays.stream(known).mapToObj(i -> spectra[i]).toArray(double[][]::new),
              Arrays.stream(known).mapToDouble(i -> values[i]).toArray(),
              4,
              spectra);
      assertArrayEquals(expected, predict(cube, model), 1e-4);
    }
  }

  @Test
  public void objectsGiveTheFitOfTheirMeanSpectra() {
    Cube cube = cube(i -> 5 + random.nextGaussian());
    PreprocessOptions snv = PLAIN.withSnv(true);
    double[][] spectra = spectra(cube, snv);
    double[][] means = new double[OBJECTS][BANDS];
    IntStream.range(0, PIXELS)
        .forEach(i -> Matrices.add(means[objectOf(i)], 1.0 / SIDE / SIDE, spectra[i]));
    double[] values = random.doubles(OBJECTS).toArray();
    Map<Integer, Double> byLabel = new HashMap<>();
    IntStream.range(0, OBJECTS).forEach(object -> byLabel.put(object + 1, values[object]));
    int[] labels = IntStream.range(0, PIXELS).map(i -> objectOf(i) + 1).toArray();
    RegressionModel model =
        Regression.fit(
            cube,
            ArrayImgs.ints(labels, WIDTH, HEIGHT),
            byLabel,
            snv,
            3,
            engine.execution().withMemory(Budget.MIB));
    assertArrayEquals(nipals(means, values, 3, spectra), predict(cube, model), 1e-4);
  }

  /** Each object can be recognised by its spectrum, but that says nothing of another's value. */
  @Test
  public void crossValidationIsNotFlatteredByTheOtherPixelsOfAnObject() {
    double[] own = random.doubles(OBJECTS * BANDS).toArray();
    Cube cube =
        cube(i -> own[objectOf(i % PIXELS) * BANDS + i / PIXELS] + random.nextDouble() / 99);
    double[] assays = random.doubles(OBJECTS).toArray();
    assays[0] = 0;
    double[] values = IntStream.range(0, PIXELS).mapToDouble(i -> assays[objectOf(i)]).toArray();
    RegressionModel model = Regression.fit(cube, plane(values), PLAIN, 10, engine.execution());
    assertArrayEquals(values, predict(cube, model), 0.02);
    assertTrue("" + model.crossValidatedError(), model.crossValidatedError() > 0.2);
  }

  @Test
  public void spectraOfLowRankGiveFewerComponentsAndTheExactValues() {
    double[] values = random.ints(PIXELS, 0, 50).asDoubleStream().toArray();
    Cube cube = cube(i -> 100 + values[i % PIXELS] * (i / PIXELS));
    RegressionModel model = Regression.fit(cube, plane(values), PLAIN, 9, engine.execution());
    assertEquals(1, model.components());
    assertArrayEquals(values, predict(cube, model), 1e-3);
  }

  @Test
  public void valuesThatTeachNothingAreRefused() {
    Cube cube = cube(i -> random.nextDouble());
    double[] values = new double[PIXELS];
    assertRefused("Every known value is 0", cube, values);
    Arrays.fill(values, Double.NaN);
    assertRefused("but there are 0", cube, values);
    values[7] = 1;
    values[9] = 2;
    assertRefused("at least 4 spectra", cube, values);
    assertRefused("do not vary", cube(i -> 0.1), random.doubles(PIXELS).toArray());
  }

  @Test
  public void aCubeOnTheDeviceGetsTheSameValues() {
    assumeTrue(engine != Engine.JAVA);
    Cube cube = cube(i -> i == 77 ? Double.NaN : random.nextDouble());
    RegressionModel model =
        Regression.fit(cube, plane(random.doubles(PIXELS).toArray()), PLAIN, 2, engine.execution());
    double[] expected = predict(cube, model);
    assertEquals(1, Arrays.stream(expected).filter(Double::isNaN).count());
    try (Scope scope = engine.execution().open()) {
      DeviceImage map =
          Regression.predict(scope, scope.upload(cube.samples()), model, References.NONE);
      assertArrayEquals(expected, Images.values(scope.download(map)), 1e-5);
    }
  }

  @Test
  public void theTabletsArePredictedAsByScikitLearn() {
    Cube cube = Cubes.of(ImageFiles.open(TestData.path("hyperspectral/tablets/cube.hdr")));
    Img<DoubleType> known = ArrayImgs.doubles(tablets("train.tif"), 31, 10);
    PreprocessOptions snv = PLAIN.withSnv(true);
    double[] seven = predict(cube, Regression.fit(cube, known, snv, 7, engine.execution()));
    assertEquals(0.3159714, testError(seven), 1e-5);
    double chosen =
        testError(predict(cube, Regression.fit(cube, known, snv, 0, engine.execution())));
    assertTrue("" + chosen, chosen <= 0.33);
  }

  private static double testError(double[] predicted) {
    double[] truth = tablets("test.tif");
    return Math.sqrt(
        IntStream.range(0, truth.length)
            .filter(i -> !Double.isNaN(truth[i]))
            .mapToDouble(i -> Math.pow(predicted[i] - truth[i], 2))
            .average()
            .getAsDouble());
  }

  private static double[] tablets(String name) {
    return Images.values(
        Pixels.of(ImageFiles.open(TestData.path("hyperspectral/tablets/" + name))));
  }

  private void assertRefused(String words, Cube cube, double[] values) {
    String message =
        assertThrows(
                KilnException.class,
                () -> Regression.fit(cube, plane(values), PLAIN, 0, engine.execution()))
            .getMessage();
    assertTrue(message, message.contains(words));
  }

  /** The textbook method, which deflates the known spectra and those to predict alike. */
  private static double[] nipals(double[][] known, double[] y, int components, double[][] others) {
    double[][] x = Matrices.copy(known);
    double[][] z = Matrices.copy(others);
    double[] mean = new double[x[0].length];
    Arrays.stream(x).forEach(row -> Matrices.add(mean, 1.0 / x.length, row));
    Arrays.stream(x).forEach(row -> Matrices.add(row, -1, mean));
    Arrays.stream(z).forEach(row -> Matrices.add(row, -1, mean));
    double[] predicted = new double[z.length];
    Arrays.fill(predicted, Arrays.stream(y).average().getAsDouble());
    for (int k = 0; k < components; k++) {
      double[] w = Matrices.multiply(new double[][] {y}, x)[0];
      double[] t = Arrays.stream(x).mapToDouble(row -> Matrices.dot(row, w)).toArray();
      double[] scaled = Matrices.scaled(t, 1 / Matrices.dot(t, t));
      double[] p = Matrices.multiply(new double[][] {scaled}, x)[0];
      IntStream.range(0, x.length).forEach(i -> Matrices.add(x[i], -t[i], p));
      for (int i = 0; i < z.length; i++) {
        double score = Matrices.dot(z[i], w);
        predicted[i] += score * Matrices.dot(scaled, y);
        Matrices.add(z[i], -score, p);
      }
    }
    return predicted;
  }

  private double[] predict(Cube cube, RegressionModel model) {
    return Images.values(Imgs.source(Regression.predict(cube, model, engine.execution())));
  }

  private double[][] spectra(Cube cube, PreprocessOptions options) {
    double[] all =
        Images.values(Imgs.source(Spectral.preprocess(cube, options, engine.execution())));
    double[][] spectra = new double[PIXELS][all.length / PIXELS];
    IntStream.range(0, all.length).forEach(i -> spectra[i % PIXELS][i / PIXELS] = all[i]);
    return spectra;
  }

  private static Cube cube(IntToDoubleFunction samples) {
    Planes planes = Images.of(PixelType.FLOAT32, Shape.of(WIDTH, HEIGHT, BANDS), samples);
    return Cube.ofPlanes(planes);
  }

  private static Img<DoubleType> plane(double[] values) {
    return ArrayImgs.doubles(values, WIDTH, HEIGHT);
  }

  private static int objectOf(int pixel) {
    return pixel / WIDTH / SIDE * (WIDTH / SIDE) + pixel % WIDTH / SIDE;
  }
}
