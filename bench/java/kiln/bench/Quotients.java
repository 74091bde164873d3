package kiln.bench;

import ij.ImagePlus;
import ij.ImageStack;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import kiln.command.DivideCommand;
import kiln.command.KilnCommand;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.PixelType;
import kiln.imagej.Pixels;
import kiln.testing.Options;

/** Dividing one 16-bit stack of random values by another. */
final class Quotients implements Workload.OfImage {
  final ImagePlus dividend;
  final ImagePlus divisor;

  Quotients(int side, int depth) {
    dividend = random(side, depth, 1);
    divisor = random(side, depth, 2);
  }

  @Override
  public KilnCommand command() {
    return new DivideCommand();
  }

  @Override
  public Options keys() {
    return Options.of("input", dividend).and("divisor", divisor);
  }

  @Override
  public Check check(ImagePlus result) {
    return check(Pixels.of(result));
  }

  Check check(BlockSource result) {
    long wrong = countWrong(result, (a, b, found) -> found != (b == 0 ? 0 : (2 * a + b) / (2 * b)));
    return new Check(wrong == 0, wrong + " pixels differ from integer arithmetic");
  }

  /** The pixels of a peer's result that are not the truncated quotient, where there is one. */
  long countNotTruncated(ImagePlus result) {
    return countWrong(Pixels.of(result), (a, b, found) -> b != 0 && found != a / b);
  }

  private long countWrong(BlockSource result, Judge judge) {
    return IntStream.range(0, dividend.getStackSize())
        .parallel()
        .mapToLong(
            z -> {
              short[] a = (short[]) dividend.getStack().getPixels(z + 1);
              short[] b = (short[]) divisor.getStack().getPixels(z + 1);
              short[] found = new short[a.length];
              result.read((long) z * a.length, Block.wrap(PixelType.UINT16, found));
              long wrong = 0;
              for (int i = 0; i < a.length; i++) {
                wrong += judge.isWrong(a[i] & 0xffff, b[i] & 0xffff, found[i] & 0xffff) ? 1 : 0;
              }
              return wrong;
            })
        .sum();
  }

  private static ImagePlus random(int side, int depth, int seed) {
    ImageStack stack = new ImageStack(side, side, depth);
    IntStream.range(0, depth)
        .parallel()
        .forEach(
            z -> {
              SplittableRandom random = new SplittableRandom(1000L * seed + z);
              short[] plane = new short[side * side];
              for (int i = 0; i < plane.length; i++) {
                plane[i] = (short) random.nextInt();
              }
              stack.setPixels(plane, z + 1);
            });
    return new ImagePlus("random " + seed, stack);
  }

  private interface Judge {
    boolean isWrong(int a, int b, int found);
  }
}
