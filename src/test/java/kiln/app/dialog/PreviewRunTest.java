package kiln.app.dialog;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.WindowManager;
import java.awt.image.BufferedImage;
import java.util.concurrent.CancellationException;
import kiln.testing.Folder;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** The preview's work, on two channels of three slices. */
public final class PreviewRunTest {
  @Rule public final Folder folder = new Folder();
  private final ImagePlus image = IJ.createImage("image", "8-bit black", 8, 8, 2, 3, 1);
  private Form form;

  /** Channel 2 has a rod through all the slices, and a lone voxel. */
  @Before
  public void draw() {
    for (int z = 1; z <= 3; z++) {
      image.getStack().getProcessor(image.getStackIndex(2, z, 1)).set(1, 1, 200);
    }
    image.getStack().getProcessor(image.getStackIndex(2, 2, 1)).set(5, 5, 100);
    image.setPosition(2, 2, 1);
    WindowManager.setTempCurrentImage(image);
    form = Form.of("label");
    set("device", "cpu");
    set("threshold", "50");
  }

  @After
  public void forget() {
    WindowManager.setTempCurrentImage(null);
  }

  @Test
  public void countsSizesThroughTheSlicesAndSavesNothing() {
    set("min_size", "3");
    set("output", folder.name("labels.tif"));
    PreviewRun trial = new PreviewRun(form, image);
    BufferedImage picture = trial.picture(trial.visibleSlice());
    assertNotEquals(0, picture.getRGB(1, 1));
    assertEquals(0, picture.getRGB(5, 5));
    assertEquals("Objects: 1. Threshold: 50.", trial.summary());
    assertEquals(0, folder.getRoot().list().length);
  }

  @Test
  public void segmentGivesEachSlicesEstimateAndRoundsAGivenDiameter() {
    form = Form.of("segment");
    set("device", "cpu");
    set("slices", "true");
    String estimates = summary();
    assertTrue(estimates, estimates.matches(".* Diameter: [^ ,]+,[^ ,]+,[^ ,]+ pixels.*"));
    set("diameter", "3.333");
    String given = summary();
    assertTrue(given, given.contains(" Diameter: 3.3 pixels."));
  }

  @Test
  public void needsNoIntensityImageForItsScale() {
    set("pixel_size", "intensity");
    PreviewRun trial = new PreviewRun(form, image);
    trial.picture(trial.visibleSlice());
    assertEquals("Objects: 2. Threshold: 50.", trial.summary());
  }

  @Test
  public void takesTheImagesOwnThreshold() {
    set("threshold", "");
    image.getProcessor().setThreshold(90, 110);
    BufferedImage picture = new PreviewRun(form, image).picture(2);
    assertEquals(0, picture.getRGB(1, 1));
    assertNotEquals(0, picture.getRGB(5, 5));
  }

  @Test
  public void startsOverForAnotherChannelButNotAnotherSlice() {
    PreviewRun first = new PreviewRun(form, image);
    image.setPosition(2, 3, 1);
    assertTrue(new PreviewRun(form, image).isSameAs(first));
    image.setPosition(1, 3, 1);
    assertFalse(new PreviewRun(form, image).isSameAs(first));
  }

  @Test
  public void canBeCancelled() {
    PreviewRun trial = new PreviewRun(form, image);
    trial.cancel();
    assertThrows(CancellationException.class, () -> trial.picture(1));
  }

  private String summary() {
    PreviewRun trial = new PreviewRun(form, image);
    trial.picture(trial.visibleSlice());
    return trial.summary();
  }

  private void set(String name, String text) {
    form.set(form.keys().get(name), text);
  }
}
