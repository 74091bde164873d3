package kiln.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import kiln.core.Blocks;
import kiln.core.Imgs;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.math.Matrices;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.imagej.Pixels;
import kiln.imagej.cube.Cubes;
import kiln.spectral.Cube;
import kiln.spectral.Detection;
import kiln.spectral.Detection.Detector;
import kiln.spectral.DeviceTransform;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.References;
import kiln.spectral.SpectralIndex;
import kiln.spectral.SpectralLibrary;
import kiln.spectral.Unmixing;
import kiln.spectral.Unmixing.Constraint;
import kiln.spectral.cluster.KMeans;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.detect.Background;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.PlanRunner;
import kiln.spectral.engine.Planner;
import kiln.spectral.preprocess.Recipe;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.real.FloatType;

/**
 * Predict, Index, Detect, Unmix, the covariance and a step of k-means, on a resident {@link
 * Capture}. The first four are prepared beforehand, as the classifier beside them is. The last two
 * work without the white reference, as CuPy does beside them. All but Predict are checked against
 * the Java engine.
 */
final class ExploreSuite implements Suite {
  private static final String COVARIANCE = "covariance, resident";
  private static final String K_MEANS = "k-means step, 16 classes, resident";
  private static final PreprocessOptions PLAIN = PreprocessOptions.defaults();
  private static final String FORMULA = "(B150-B100)/(B150+B100)";

  private Bench bench;
  private Scope scope;
  private DeviceImage cube;
  private double classifying;

  @Override
  public void run(Bench running) throws IOException {
    bench = running;
    if (!bench.hasDevice()) {
      return;
    }
    int side = bench.isSmall() ? 128 : 1024;
    try (Folder folder = new Folder();
        Scope opened = bench.execution().open()) {
      scope = opened;
      Capture work = new Capture(side, side, side, folder.resolve("model.json"));
      cube = scope.upload(Pixels.of(work.cube));
      classifying = work.timeResident(bench, "classify, beside predict", scope, cube);
      Predicting.run(bench, work, scope, cube, classifying);
      transforms(work);
      sums(work, side);
    }
  }

  private void transforms(Capture work) {
    Cube host = Cubes.of(work.cube).withReferences(work.references);
    References white = work.references;
    Execution java = Execution.cpu();
    time(
        "index, resident",
        2,
        SpectralIndex.onDevice(scope, cube, white, PLAIN, FORMULA),
        SpectralIndex.of(host, PLAIN, FORMULA, java));
    SpectralLibrary eight = library(8);
    time(
        "unmix, 8 spectra, full, resident",
        10,
        Unmixing.onDevice(scope, cube, white, PLAIN, eight, Constraint.FULL),
        Unmixing.of(host, PLAIN, eight, Constraint.FULL, java).abundances());
    Map<Detector, Img<FloatType>> onJava = detectOnJava(host);
    for (Detector detector : Detector.values()) {
      SpectralLibrary target = detector == Detector.RX ? null : library(1);
      String row = "detect, " + detector.name().toLowerCase(Locale.ROOT) + ", resident";
      if (detector != Detector.ANGLE) {
        bench.note(row, Bench.KILN, "with the covariance known");
      }
      time(
          row,
          2,
          Detection.onDevice(scope, cube, white, PLAIN, target, detector),
          onJava.get(detector));
    }
  }

  /** Each detector's scores on the Java engine. They share the covariance, which takes longest. */
  private static Map<Detector, Img<FloatType>> detectOnJava(Cube host) {
    Execution java = Execution.cpu();
    Planner planner = new Planner(Recipe.of(host, PLAIN), new CubeInfo(host), "the library");
    Background background =
        new Background(
            Passes.over(host, java, cube -> cube.moments(planner.preprocess())), note -> {});
    SpectralLibrary target = library(1);
    Function<Plan, Img<FloatType>> scoring =
        plan -> {
          Planes scores =
              Planes.allocate(Shape.of(host.width(), host.height(), 1), PixelType.FLOAT32);
          PlanRunner.transform(plan, host, (shape, type) -> scores, java);
          return Imgs.wrap(scores, new FloatType());
        };
    Map<Detector, Img<FloatType>> all = new EnumMap<>(Detector.class);
    all.put(Detector.ACE, scoring.apply(background.ace(planner, target.names(), target.spectra())));
    all.put(
        Detector.MATCHED,
        scoring.apply(background.matched(planner, target.names(), target.spectra())));
    all.put(Detector.RX, scoring.apply(background.rx(planner)));
    all.put(Detector.ANGLE, Detection.scores(host, PLAIN, target, Detector.ANGLE, java));
    return all;
  }

  private void time(String row, double limit, DeviceTransform transform, Img<FloatType> onJava) {
    double ms = bench.time(row, Bench.KILN, Predicting.applying(transform, scope, cube));
    float[] found =
        Blocks.readAll(scope.download(transform.apply(scope, cube)), PixelType.FLOAT32).floats();
    float[] expected = Blocks.readAll(Imgs.source(onJava), PixelType.FLOAT32).floats();
    double worst =
        IntStream.range(0, found.length)
            .mapToDouble(i -> Math.abs(found[i] - expected[i]) / Math.max(1, Math.abs(expected[i])))
            .max()
            .getAsDouble();
    bench.check(row, new Check(worst < 1e-3, "at most " + (float) worst + " from the Java engine"));
    bench.report.targets.add(
        Limit.atMost(row, limit, "x", "the time to classify", ms / classifying));
  }

  private void sums(Capture work, int side) throws IOException {
    Passes passes = Passes.over(scope, cube, References.NONE);
    Planner planner = new Planner(Recipe.of(passes.info(), PLAIN), passes.info(), "the model");
    bench.time(COVARIANCE, Bench.KILN, () -> passes.moments(planner.preprocess()).covariance());
    double[][] covariance = passes.moments(planner.preprocess()).covariance();
    Cube host = Cubes.of(work.cube);
    double[][] onJava =
        Passes.over(host, Execution.cpu(), java -> java.moments(planner.preprocess()).covariance());
    bench.check(COVARIANCE, compare(covariance, onJava, 1e-9));
    Arrays.setAll(covariance, i -> Arrays.copyOf(covariance[i], Capture.BANDS));
    Object[] planes = work.cube.getStack().getImageArray();
    double[][] seeds = new double[16][Capture.BANDS];
    for (int k = 0; k < seeds.length; k++) {
      int pixel = k * side / seeds.length;
      Arrays.setAll(seeds[k], band -> ((short[]) planes[band])[pixel]);
    }
    bench.time(K_MEANS, Bench.KILN, () -> new KMeans(passes, planner, seeds).step());
    KMeans moved = new KMeans(passes, planner, seeds);
    moved.step();
    double[][] centres =
        Passes.over(
            host,
            Execution.cpu(),
            java -> {
              KMeans own = new KMeans(java, planner, seeds);
              own.step();
              return own.centres();
            });
    // A pixel that ties may go to either class, which a small cube's centres show.
    bench.check(K_MEANS, compare(moved.centres(), centres, 1e-3));
    bench.report.target(COVARIANCE, "CuPy", 3);
    bench.report.target(K_MEANS, "CuPy", 3);
    new PythonPeers(bench)
        .share("cube", Pixels.of(work.cube))
        .share("covariance", covariance)
        .share("seeds", seeds)
        .share("centres", moved.centres())
        .run("explore");
  }

  private static Check compare(double[][] found, double[][] onJava, double tolerance) {
    double worst =
        IntStream.range(0, onJava.length)
            .mapToDouble(
                i ->
                    Matrices.length(Matrices.minus(found[i], onJava[i]))
                        / Matrices.length(onJava[i]))
            .max()
            .getAsDouble();
    return new Check(
        worst < tolerance, "each row within " + (float) worst + " of the Java engine's");
  }

  private static SpectralLibrary library(int count) {
    double[][] spectra = new double[count][Capture.BANDS];
    String[] names = new String[count];
    for (int k = 0; k < count; k++) {
      int material = k;
      names[k] = "Material " + k;
      Arrays.setAll(spectra[k], band -> Capture.reflectance(material, band));
    }
    return SpectralLibrary.of(Arrays.asList(names), new double[0], spectra);
  }
}
