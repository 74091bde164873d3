package kiln.bench;

import ij.ImagePlus;
import ij.ImageStack;
import java.util.Arrays;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.PixelType;

/**
 * A 16-bit mask of 1 GiB, 1024 x 1024 x 512: eight copies of a volume of blobs whose last slice is
 * empty. One flood fill of that volume gives the right labels for them all.
 */
final class Tower {
  private static final int COPIES = 8;
  private static final short FOREGROUND = 3000;

  final ImagePlus image;
  final int count;
  private final Mask part;
  private final int area;
  private final int depth;

  Tower(boolean small) {
    int side = small ? 64 : 1024;
    area = side * side;
    depth = small ? 16 : 64;
    ImagePlus blobs = LabelImages.blurred(side, depth, 2, 0.07);
    Arrays.fill((byte[]) blobs.getStack().getPixels(depth), (byte) 0);
    part = new Mask("part", blobs);
    count = COPIES * part.count;
    ImageStack stack = new ImageStack(side, side, COPIES * depth);
    for (int z = 0; z < depth; z++) {
      short[] plane = new short[area];
      for (int i = 0; i < area; i++) {
        plane[i] = part.expected[z * area + i] == 0 ? 0 : FOREGROUND;
      }
      for (int copy = 0; copy < COPIES; copy++) {
        stack.setPixels(plane, copy * depth + z + 1);
      }
    }
    image = new ImagePlus("tower", stack);
  }

  /** The right labels of a slice. */
  int[] expected(int z) {
    int[] labels = Arrays.copyOfRange(part.expected, z % depth * area, (z % depth + 1) * area);
    for (int i = 0; i < area; i++) {
      labels[i] += labels[i] == 0 ? 0 : z / depth * part.count;
    }
    return labels;
  }

  Check check(BlockSource labels) {
    boolean same =
        IntStream.range(0, COPIES * depth)
            .parallel()
            .allMatch(
                z -> {
                  int[] found = new int[area];
                  Blocks.as(PixelType.INT32, labels)
                      .read((long) z * area, Block.wrap(PixelType.INT32, found));
                  return Arrays.equals(found, expected(z));
                });
    return new Check(same, count + " objects, against a flood fill");
  }
}
