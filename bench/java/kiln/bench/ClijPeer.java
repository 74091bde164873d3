package kiln.bench;

import ij.ImagePlus;
import java.util.function.Consumer;
import net.haesleinhuepf.clij.clearcl.ClearCLBuffer;
import net.haesleinhuepf.clij.coremem.enums.NativeTypeEnum;
import net.haesleinhuepf.clij2.CLIJ2;

/** CLIJ2 as a peer, on Kiln's device. Each of its calls waits for its kernels. */
final class ClijPeer {
  private static final String NAME = "CLIJ2";

  private ClijPeer() {}

  static void divide(Bench bench, String resident, String whole, Quotients work) {
    ifPresent(
        bench,
        whole,
        clij -> {
          ImagePlus[] result = new ImagePlus[1];
          bench.time(
              whole,
              NAME,
              () -> {
                ClearCLBuffer a = clij.push(work.dividend);
                ClearCLBuffer out = clij.create(a);
                clij.divideImages(a, clij.push(work.divisor), out);
                result[0] = clij.pull(out);
                clij.clear();
              });
          ClearCLBuffer a = clij.push(work.dividend);
          ClearCLBuffer b = clij.push(work.divisor);
          ClearCLBuffer out = clij.create(a);
          bench.time(resident, NAME, () -> clij.divideImages(a, b, out));
          String note = "truncates; " + work.countNotTruncated(result[0]) + " pixels are off";
          bench.note(whole, NAME, note);
          bench.note(resident, NAME, note);
        });
  }

  /** Labels into floats: CLIJ2's default, and the only type that it renumbers in bulk. */
  static void label(Bench bench, String row, Mask work) {
    ifPresent(
        bench,
        row,
        clij -> {
          ClearCLBuffer mask = clij.push(work.image);
          ClearCLBuffer labels = clij.create(mask.getDimensions(), NativeTypeEnum.Float);
          bench.time(row, NAME, () -> clij.connectedComponentsLabelingBox(mask, labels));
          long count = (long) clij.maximumOfAllPixels(labels);
          bench.note(row, NAME, "counts " + count + " objects; there are " + work.count);
        });
  }

  private static void ifPresent(Bench bench, String row, Consumer<CLIJ2> work) {
    if (!bench.wantsPeers() || !bench.hasDevice()) {
      return;
    }
    try {
      CLIJ2 clij = CLIJ2.getInstance(bench.deviceName());
      try {
        work.accept(clij);
      } finally {
        clij.clear();
      }
    } catch (NoClassDefFoundError e) {
      String advice = ". Set KILN_PEERS to a Fiji's jars folder.";
      System.out.println(row + ": CLIJ2 is left out, as it needs " + e.getMessage() + advice);
    } catch (RuntimeException | LinkageError e) {
      System.out.println(row + ": CLIJ2 is left out, as it failed with " + e);
    }
  }
}
