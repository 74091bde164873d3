package kiln.imagej;

import static org.junit.Assert.assertEquals;

import ij.IJ;
import ij.ImagePlus;
import kiln.imagej.cube.CubeViewing;
import org.junit.Test;

/** The band that a person sees first. */
public final class CubeViewingTest {
  @Test
  public void onlyACubeThatLooksBlackTurnsToItsBrightestBand() {
    assertEquals(3, shownPlane(4, 20, 300, 900, 500));
    assertEquals(1, shownPlane(4, 400, 300, 900, 500));
    // These planes are the slices of a volume.
    assertEquals(1, shownPlane(1, 20, 300, 900, 500));
  }

  private static int shownPlane(int channels, int... levels) {
    ImagePlus image = IJ.createImage("", "16-bit black", 5, 3, levels.length);
    image.setDimensions(channels, levels.length / channels, 1);
    for (int i = 0; i < levels.length; i++) {
      image.getStack().getProcessor(i + 1).add(levels[i]);
    }
    image.setDisplayRange(0, 1000);
    CubeViewing.leaveDarkBand(image);
    assertEquals(1000, image.getDisplayRangeMax(), 0);
    return image.getCurrentSlice();
  }
}
