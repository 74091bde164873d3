package kiln.bench;

import ij.plugin.ImageCalculator;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.IntStream;
import kiln.core.BlockSource;
import kiln.core.Budget;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.divide.DivideOptions;
import kiln.divide.Division;
import kiln.divide.Rounding;
import kiln.imagej.Pixels;
import kiln.testing.Images;

/** Two 16-bit stacks of 2048 x 2048 x 32 with random values, and plain transfers of one. */
final class DivideSuite implements Suite {
  private static final String RESIDENT = "divide, resident";
  private static final String WHOLE = "divide, whole";
  private static final String THROUGH_DEVICE = "divide, whole, through the device";
  private static final String CALCULATOR = "Image Calculator";

  @Override
  public void run(Bench bench) throws IOException {
    Quotients work = new Quotients(bench.isSmall() ? 64 : 2048, 32);
    if (bench.hasDevice()) {
      resident(bench, work);
      bench.whole(WHOLE, work);
      bench.bandwidths.whole(
          THROUGH_DEVICE, work, bench.command(THROUGH_DEVICE, work, bench.deviceName()));
      transfers(bench, work);
    }
    bench.command(Bench.onJava(WHOLE), work, Bench.JAVA_ENGINE);
    bench.report.target(WHOLE, CALCULATOR, 8);
    bench.report.target(THROUGH_DEVICE, CALCULATOR, 8);
    bench.report.target(Bench.onJava(WHOLE), CALCULATOR, 1.5);
    if (bench.wantsPeers()) {
      Runnable peer = () -> ImageCalculator.run(work.dividend, work.divisor, "divide create stack");
      double ms = bench.stopwatch.median(peer);
      bench.recordOnHost(WHOLE, CALCULATOR, ms);
      bench.report.row(THROUGH_DEVICE).milliseconds.put(CALCULATOR, ms);
      ClijPeer.divide(bench, RESIDENT, WHOLE, work);
      new PythonPeers(bench)
          .share("a", Pixels.of(work.dividend))
          .share("b", Pixels.of(work.divisor))
          .share("even", everyPairOfBytes())
          .run("divide");
    }
  }

  private static void resident(Bench bench, Quotients work) {
    try (Scope scope = bench.execution().open()) {
      DeviceImage a = scope.upload(Pixels.of(work.dividend));
      DeviceImage b = scope.upload(Pixels.of(work.divisor));
      DeviceImage result = scope.create(a.shape(), a.type());
      bench.time(
          RESIDENT,
          Bench.KILN,
          () -> {
            Division.divide(scope, a, b, result, DivideOptions.defaults());
            scope.finish();
          });
      bench.check(RESIDENT, work.check(scope.download(result)));
      long bytes = Bandwidths.bytes(result);
      double share = bench.bandwidths.resident(RESIDENT, 2 * bytes, bytes).share;
      bench.report.targets.add(
          Limit.atLeast(RESIDENT, 85, "%", "of the copy bandwidth", 100 * share));
    }
  }

  private static void transfers(Bench bench, Quotients work) {
    BlockSource stack = Pixels.of(work.dividend);
    long bytes = Bandwidths.bytes(stack);
    String up = "upload " + bytes / Budget.MIB + " MiB";
    String down = "download " + bytes / Budget.MIB + " MiB";
    Planes back = Planes.allocate(stack.shape(), stack.type());
    try (Scope scope = bench.execution().open()) {
      DeviceImage far = scope.create(stack.shape(), stack.type());
      scope.fill(far.buffer(), 0);
      bench.time(
          up,
          Bench.KILN,
          () -> {
            scope.transfers().upload(stack, 0, stack.shape().count(), far.buffer(), 0);
            scope.finish();
          });
      bench.time(down, Bench.KILN, () -> scope.download(far, back));
    }
    Object[] sent = work.dividend.getStack().getImageArray();
    boolean same =
        IntStream.range(0, back.count()).allMatch(z -> Objects.deepEquals(sent[z], back.array(z)));
    Check roundTrip = new Check(same, "what went up came back");
    bench.check(up, roundTrip);
    bench.check(down, roundTrip);
    bench.bandwidths.overLink(up, bytes, 0);
    bench.bandwidths.overLink(down, 0, bytes);
  }

  /** Row y, column x holds x / y with ties to even, for OpenCV to check. */
  private static Planes everyPairOfBytes() {
    Shape square = Shape.of(256, 256);
    Planes result = Planes.allocate(square, PixelType.UINT8);
    Division.divide(
        Images.of(PixelType.UINT8, square, i -> i % 256),
        Images.of(PixelType.UINT8, square, i -> i / 256),
        result,
        DivideOptions.defaults().withRounding(Rounding.EVEN),
        Execution.cpu());
    return result;
  }
}
