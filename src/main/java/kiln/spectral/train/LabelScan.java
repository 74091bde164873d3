package kiln.spectral.train;

import java.util.ArrayList;
import java.util.List;
import kiln.core.Block;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.Scratch;
import kiln.spectral.LabelledCube;
import kiln.spectral.SpectralClass;

/** Lists a cube's labelled pixels, and joins those that touch into regions, in one pass. */
final class LabelScan {
  private LabelScan() {}

  /**
   * The labelled pixels in reading order, with their classes and regions.
   *
   * @param index which of the training cubes this is
   */
  static List<LabelledPixel> pixels(LabelledCube cube, int index, Job job) {
    int width = cube.cube().width();
    List<LabelledPixel> pixels = new ArrayList<>();
    Scratch labelRows = new Scratch();
    Scratch roiRows = new Scratch();
    // Pixels join if they have one owner, which is their ROI, or with no ROIs their class. These
    // arrays describe the previous row, with a margin on each side, so column x is at x + 1.
    LabelledRegion[] above = new LabelledRegion[width + 2];
    double[] ownersAbove = new double[width + 2];
    for (int y = 0; y < cube.cube().height(); y++) {
      job.checkCancelled();
      long start = (long) y * width;
      Block values = labelRows.read(cube.labels(), start, width);
      Block rois = cube.regions() == null ? values : roiRows.read(cube.regions(), start, width);
      LabelledRegion[] row = new LabelledRegion[width + 2];
      double[] owners = new double[width + 2];
      for (int x = 0; x < width; x++) {
        int value = classValue(values.get(x));
        if (value == 0) {
          continue;
        }
        double owner = rois.get(x);
        boolean continuesLeft = owners[x] == owner;
        LabelledRegion region = continuesLeft ? row[x] : new LabelledRegion();
        for (int dx = 0; dx < 3; dx++) {
          if (ownersAbove[x + dx] == owner) {
            above[x + dx].join(region);
          }
        }
        region.add(x, y);
        owners[x + 1] = owner;
        row[x + 1] = region;
        pixels.add(new LabelledPixel(index, x, y, value, region));
      }
      above = row;
      ownersAbove = owners;
    }
    findContacts(pixels, width);
    return pixels;
  }

  /** Tells the regions of different classes that they share an edge. */
  private static void findContacts(List<LabelledPixel> pixels, int width) {
    LabelledPixel[] lastInColumn = new LabelledPixel[width + 1];
    for (LabelledPixel pixel : pixels) {
      touchIfInRow(pixel, lastInColumn[pixel.x], pixel.y);
      touchIfInRow(pixel, lastInColumn[pixel.x + 1], pixel.y - 1);
      lastInColumn[pixel.x + 1] = pixel;
    }
  }

  private static void touchIfInRow(LabelledPixel pixel, LabelledPixel other, int row) {
    if (other != null && other.y == row && other.value != pixel.value) {
      pixel.region().touch(other.region());
    }
  }

  private static int classValue(double label) {
    if (label < 0 || label > SpectralClass.MAX_VALUE || label % 1 > 0) {
      throw new KilnException(
          ("The labels hold the value " + Numbers.format(label))
              + (", but classes must be whole numbers up to " + SpectralClass.MAX_VALUE + "."));
    }
    // The cast turns NaN into 0, which is unlabelled.
    return (int) label;
  }
}
