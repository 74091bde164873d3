package kiln.bench;

import ij.ImagePlus;
import ij.measure.ResultsTable;
import ij.plugin.filter.ParticleAnalyzer;
import ij.process.ImageProcessor;
import java.io.IOException;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import kiln.core.PixelType;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.device.Transfers;
import kiln.imagej.Pixels;
import kiln.label.DeviceMeasurements;
import kiln.label.LabelOptions;
import kiln.label.Labelling;
import kiln.label.Labels;
import kiln.label.MeasureOptions;
import kiln.label.Measurements;
import kiln.label.Measuring;
import kiln.label.Region;

/** Blobs, noise and a spiral of 4096 x 4096, and a volume of 512 x 512 x 256. */
final class LabelSuite implements Suite {
  private static final String CUPY = "CuPy";
  private static final String PARTICLES = "Analyze Particles";
  private static final String BLOBS = "blobs, labels alone";
  private static final String VOLUME = "volume, labels alone";
  private static final String DOTS = "a million dots, resident, measured";
  private static final String MEASURED = "blobs, resident, measured";
  private static final LabelOptions DEFAULTS = LabelOptions.defaults();

  private Bench bench;
  private PythonPeers python;

  @Override
  public void run(Bench harness) throws IOException {
    bench = harness;
    python = new PythonPeers(bench);
    int side = bench.isSmall() ? 256 : 4096;
    Mask blobs = shared("blobs", LabelImages.blurred(side, 1, 4, 0.3));
    Mask volume = shared("volume", LabelImages.blurred(side / 8, side / 16, 2, 0.07));
    if (bench.hasDevice()) {
      bench.warmUp(blobs, bench.deviceKey());
    }
    bench.whole(BLOBS, blobs);
    bench.whole(VOLUME, volume);
    bench.whole(whole(blobs), blobs.withTable());
    bench.whole(whole(volume), volume.withTable());
    bench.warmUp(blobs, Bench.JAVA_ENGINE);
    bench.command(Bench.onJava(BLOBS), blobs, Bench.JAVA_ENGINE);
    bench.command(Bench.onJava(VOLUME), volume, Bench.JAVA_ENGINE);
    bench.command(Bench.onJava(whole(blobs)), blobs.withTable(), Bench.JAVA_ENGINE);
    bench.command(Bench.onJava(whole(volume)), volume.withTable(), Bench.JAVA_ENGINE);
    if (bench.hasDevice()) {
      resident(blobs, volume, side);
    }
    if (bench.wantsPeers()) {
      bench.recordOnHost(BLOBS, PARTICLES, bench.stopwatch.median(() -> countMasks(blobs.image)));
    }
    bench.report.target(BLOBS, "OpenCV", 1.5);
    bench.report.target(VOLUME, CUPY, 3);
    bench.report.target(Bench.onJava(BLOBS), PARTICLES, 5);
    python.run("label");
  }

  private Mask shared(String name, ImagePlus image) {
    Mask mask = new Mask(name, image);
    python.share(name, Pixels.of(image)).share(name + "-labels", mask.expectedLabels());
    return mask;
  }

  private void resident(Mask blobs, Mask volume, int side) {
    Mask noise = shared("noise", LabelImages.blurred(side, 1, 0, 0.5));
    Mask spiral = shared("spiral", LabelImages.spiral(side));
    double onBlobs = resident(blobs);
    double onNoise = resident(noise);
    double onSpiral = resident(spiral);
    resident(volume);
    repeat(noise);
    repeat(volume);
    ImagePlus values = LabelImages.values(side);
    double measured = measured(MEASURED, blobs.image, values, false);
    measured(MEASURED + " and read back", blobs.image, values, true);
    double huge =
        measured("one huge object, resident, measured", LabelImages.dots(side, 1), values, false);
    double dots = measured(DOTS, LabelImages.dots(side, 4), values, false);
    Report report = bench.report;
    report.target(row(blobs), CUPY, 8);
    report.target(row(noise), CUPY, 4);
    report.targets.add(Limit.atMost(row(spiral), 1, "x", "the time on noise", onSpiral / onNoise));
    report.target(row(volume), CUPY, 6);
    report.targets.add(Limit.atMost(MEASURED, 3, "x", "the labelling alone", measured / onBlobs));
    double apart = Math.max(huge, dots) / Math.min(huge, dots);
    report.targets.add(Limit.atMost(DOTS, 10, "x", "apart from one huge object", apart));
    report.goals.add(Limit.atMost(row(blobs), 0.1, " ms", "", onBlobs));
    for (Mask mask : Arrays.asList(blobs, noise, volume)) {
      ClijPeer.label(bench, row(mask), mask);
    }
  }

  /** The command with the table, which a user gets by default. */
  private static String whole(Mask work) {
    return work.name + ", whole";
  }

  private static String row(Mask work) {
    return work.name + ", resident";
  }

  private double resident(Mask work) {
    try (Scope scope = bench.execution().open()) {
      DeviceImage mask = scope.upload(Mask.volumeOf(work.image));
      DeviceImage labels = scope.create(mask.shape(), PixelType.INT32);
      double ms =
          bench.time(
              row(work),
              Bench.KILN,
              () -> {
                Labelling.label(scope, mask, labels, DEFAULTS);
                scope.finish();
              });
      bench.check(row(work), work.check(scope.download(labels)));
      bench.bandwidths.resident(row(work), Bandwidths.bytes(mask), Bandwidths.bytes(labels));
      return ms;
    }
  }

  /** Threads race to join the runs, so this checks that their order never shows. */
  private void repeat(Mask work) {
    try (Scope scope = bench.execution().open()) {
      int repeats = scope.traits().isGpu() && !bench.isSmall() ? 100 : 3;
      DeviceImage mask = scope.upload(Mask.volumeOf(work.image));
      DeviceImage labels = scope.create(mask.shape(), PixelType.UINT16);
      short[] expected = new short[work.expected.length];
      for (int i = 0; i < expected.length; i++) {
        expected[i] = (short) work.expected[i];
      }
      AtomicInteger wrong = new AtomicInteger();
      Transfers.Chunks compare =
          (offset, bytes, scratch) -> {
            ShortBuffer part =
                ShortBuffer.wrap(expected, (int) (offset / 2), bytes.remaining() / 2);
            wrong.addAndGet(part.equals(bytes.asShortBuffer()) ? 0 : 1);
          };
      for (int i = 0; i < repeats; i++) {
        scope.fill(labels.buffer(), -1);
        Labelling.label(scope, mask, labels, DEFAULTS);
        scope.transfers().download(labels.buffer(), 0, 2L * expected.length, compare);
      }
      bench.check(row(work), new Check(wrong.get() == 0, "the same bytes " + repeats + " times"));
    }
  }

  /** Labelling, then size, box, centroid and intensity. */
  private double measured(String row, ImagePlus image, ImagePlus values, boolean readBack) {
    MeasureOptions options = MeasureOptions.defaults().withShape(false);
    try (Scope scope = bench.execution().open()) {
      DeviceImage mask = scope.upload(Mask.volumeOf(image));
      List<DeviceImage> intensity = Collections.singletonList(scope.upload(Mask.volumeOf(values)));
      Runnable work =
          () -> {
            try (Scope step = scope.nested()) {
              DeviceMeasurements sums =
                  Measuring.measure(
                      step, Labelling.label(step, mask, DEFAULTS), intensity, options);
              if (readBack) {
                sums.download();
              }
            }
          };
      double ms = bench.time(row, Bench.KILN, work);
      Labels<DeviceImage> labels = Labelling.label(scope, mask, DEFAULTS);
      Measurements found = Measuring.measure(scope, labels, intensity, options).download();
      checkSums(row, found, new Mask(row, image).expected, values.getProcessor());
      long inputs = Bandwidths.bytes(mask) + Bandwidths.bytes(intensity.get(0));
      bench.bandwidths.resident(row, inputs, Bandwidths.bytes(labels.image()));
      return ms;
    }
  }

  private void checkSums(String row, Measurements found, int[] labels, ImageProcessor values) {
    long[][] sums = new long[3][Arrays.stream(labels).max().orElse(0) + 1];
    for (int i = 0; i < labels.length; i++) {
      sums[0][labels[i]]++;
      sums[1][labels[i]] += i % values.getWidth();
      sums[2][labels[i]] += values.get(i);
    }
    boolean right = found.size() == sums[0].length - 1;
    for (Region region : found) {
      int label = region.label();
      right &= region.pixelCount() == sums[0][label];
      right &= region.centroid(0) == sums[1][label] / (double) sums[0][label] + 0.5;
      right &= region.intensity(0).sum() == sums[2][label];
    }
    bench.check(row, new Check(right, found.size() + " objects, against plain sums"));
  }

  private static void countMasks(ImagePlus mask) {
    ParticleAnalyzer analyzer =
        new ParticleAnalyzer(
            ParticleAnalyzer.SHOW_ROI_MASKS, 0, new ResultsTable(), 0, Double.MAX_VALUE);
    analyzer.setHideOutputImage(true);
    mask.getProcessor().setThreshold(1, 255, ImageProcessor.NO_LUT_UPDATE);
    analyzer.analyze(mask);
    mask.getProcessor().resetThreshold();
  }
}
