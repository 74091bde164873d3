package kiln.app.dialog;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.Prefs;
import ij.WindowManager;
import ij.gui.Plot;
import ij.io.FileInfo;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import kiln.command.keys.Key;
import kiln.command.keys.MacroText;
import kiln.core.UsageException;
import kiln.testing.Folder;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;

/** How a dialog's values fit the image and are remembered, without the window. */
public final class FormTest {
  @Rule public final Folder folder = new Folder();

  @After
  public void forget() {
    WindowManager.setTempCurrentImage(null);
    Arrays.asList("label", "train", "classify", "flat-field").forEach(FormTest::forget);
    Prefs.set("kiln.model", (String) null);
    Prefs.set("kiln.input", (String) null);
  }

  @Test
  public void offersOnlyWhatTheImageAllows() {
    activate("8-bit ramp", 1, 1);
    Form flat = Form.of("label");
    assertFalse(flat.applies(key(flat, "channel")) || flat.applies(key(flat, "slices")));
    assertEquals(Arrays.asList("", "4", "8"), flat.suggestions(key(flat, "connectivity")));

    activate("8-bit ramp", 2, 5);
    Form deep = Form.of("label");
    assertTrue(deep.applies(key(deep, "channel")) && deep.applies(key(deep, "slices")));
    assertEquals(Arrays.asList("", "1", "2"), deep.suggestions(key(deep, "channel")));
    set(deep, "connectivity", "18");
    set(deep, "slices", "true");
    assertEquals(
        "input=image threshold=Otsu histogram=full measure_input=true slices=true columns=main nan=skip",
        options(deep));
  }

  @Test
  public void remembersWhatWasTypedAsFarAsItFitsButNoOutput() {
    activate("8-bit ramp", 3, 5);
    Form first = Form.of("label");
    set(first, "channel", "3");
    set(first, "connectivity", "6");
    set(first, "min_size", "20");
    set(first, "output", "labels.tif");
    first.remember();
    assertEquals(
        "input=image channel=3 threshold=Otsu histogram=full min_size=20 measure_input=true connectivity=6 columns=main nan=skip",
        options(Form.of("label")));

    activate("8-bit ramp", 2, 1);
    Form second = Form.of("label");
    assertEquals(
        "input=image threshold=Otsu histogram=full min_size=20 measure_input=true columns=main nan=skip",
        options(second));
    second.reset();
    assertEquals(
        "input=image threshold=Otsu histogram=full measure_input=true columns=main nan=skip",
        options(second));
  }

  @Test
  public void remembersANumberThatStandsForAnImage() {
    activate("8-bit ramp", 1, 1);
    Form first = Form.of("flat-field");
    assertFalse(first.applies(key(first, "flat_has_dark")));
    set(first, "flat", "1");
    set(first, "dark", "100");
    set(first, "flat_has_dark", "false");
    first.check();
    first.remember();
    assertEquals("input=image flat=1 dark=100 flat_has_dark=false", options(Form.of("flat-field")));
  }

  @Test
  public void leavesTheThresholdToAnImageThatIsSegmented() {
    activate("8-bit ramp", 1, 1).getProcessor().setThreshold(10, 20);
    assertEquals(
        "input=image histogram=full measure_input=true columns=main nan=skip",
        options(Form.of("label")));
    activate("8-bit black", 1, 1);
    assertEquals(
        "input=image histogram=full measure_input=true columns=main nan=skip",
        options(Form.of("label")));
  }

  @Test
  public void handsATrainedModelOnToClassifyAlone() {
    activate("16-bit ramp", 8, 1);
    Form train = Form.of("train");
    assertThrows(UsageException.class, train::check);
    set(train, "model", "fields.json");
    train.check();
    train.remember();
    assertEquals("input=image model=fields.json", options(Form.of("classify")));
    assertEquals("input=image", options(Form.of("train")));
    assertEquals("input=image", options(Form.of("pca")));
    assertEquals("input=image", options(Form.of("predict")));
  }

  @Test
  public void aBatchStartsFromTheValuesThatWereTriedOnOneImage() {
    activate("8-bit ramp", 1, 1);
    Form single = Form.of("label");
    set(single, "min_size", "20");
    set(single, "intensity", "image");
    single.remember();
    Form batch = Form.forBatch("label");
    batch.check();
    assertEquals(
        "threshold=Otsu histogram=full min_size=20 measure_input=true columns=main nan=skip",
        options(batch));
    assertTrue(batch.get(key(batch, "output")).contains("{name}"));
    set(batch, "summary", "counts.csv");
    assertEquals("{sub}/{name}-label.tif", batch.options().get("output"));
    set(batch, "output", "");
    assertEquals("", batch.options().get("output"));
  }

  @Test
  public void namesTheKeyThatIsMissingOrWrong() {
    Form form = Form.of("label");
    assertTrue(assertThrows(UsageException.class, form::check).getMessage().contains("'input'"));
    set(form, "input", "cells.tif");
    set(form, "min_size", "many");
    assertTrue(assertThrows(UsageException.class, form::check).getMessage().contains("'min_size'"));
  }

  @Test
  public void suggestsFileNamesThatTheCommandCanWrite() {
    activate("8-bit ramp", 1, 1);
    Form form = Form.of("label");
    assertEquals("image-label.tif", FilePicker.suggestedName(form, key(form, "output")));
    assertEquals("image-label-table.csv", FilePicker.suggestedName(form, key(form, "table")));
    assertEquals("image-label-rois.zip", FilePicker.suggestedName(form, key(form, "rois")));
  }

  @Test
  public void startsWithNoPlotAndNoImageThatDoesNotFit() {
    ImagePlus input = activate("8-bit ramp", 1, 1);
    ImagePlus flat = IJ.createImage("Flat 2", "8-bit", 16, 16, 1);
    ImagePlus field = IJ.createImage("field", "8-bit", 16, 16, 1);
    ImagePlus small = IJ.createImage("small flat", "8-bit", 16, 8, 1);
    ImagePlus plot = IJ.createImage("plot of the flat", "8-bit", 16, 16, 1);
    plot.setProperty(Plot.PROPERTY_KEY, "a plot");
    List<ImagePlus> open = Arrays.asList(flat, field, small, plot, input);

    Key flatKey = key(Form.of("flat-field"), "flat");
    assertEquals(Optional.of(flat), OpenImages.guess(flatKey, input, open));
    assertEquals(Optional.empty(), OpenImages.guess(flatKey, input, open.subList(1, 5)));
    assertEquals(
        Optional.of(field), OpenImages.guess(key(Form.of("divide"), "divisor"), input, open));
    assertEquals(
        Optional.of(small), OpenImages.guess(key(Form.of("match"), "target"), input, open));
    assertTrue(OpenImages.fits(key(Form.of("classify"), "white"), small, input));

    WindowManager.setTempCurrentImage(plot);
    assertEquals("", Form.of("label").text("input"));
  }

  @Test
  public void addsTheExtensionToAFileWithoutOne() {
    Form form = Form.of("label");
    set(form, "table", "day 1.5/counts");
    set(form, "output", "labels.png");
    set(form, "rois", "manager");
    form.completeFileNames();
    assertEquals("day 1.5/counts.csv", form.text("table"));
    assertEquals("labels.png", form.text("output"));
    assertEquals("manager", form.text("rois"));
    assertEquals("", form.text("summary"));
  }

  @Test
  public void savesABareNameBesideTheInput() throws IOException {
    FileInfo origin = new FileInfo();
    origin.directory = folder.path().toString();
    activate("8-bit ramp", 1, 1).setFileInfo(origin);
    Form form = Form.of("label");
    set(form, "table", "counts");
    set(form, "output", "out/labels.tif");
    form.completeFileNames();
    assertEquals(folder.name("counts.csv"), form.text("table"));
    assertEquals("out/labels.tif", form.text("output"));
    folder.newFile("raw.tif");
    set(form, "output", "raw");
    assertThrows(UsageException.class, form::completeFileNames);
    form.completeFileNames();
    assertEquals(folder.name("raw.tif"), form.text("output"));
  }

  @Test
  public void handsTheTilesToEstimateFlatAndItsFlatBackToStitch() {
    String tiles = folder.path().toString();
    Form first = Form.of("stitch");
    set(first, "input", tiles);
    first.remember();
    ImagePlus shown = activate("8-bit ramp", 1, 1);
    assertEquals(tiles, Form.of("estimate-flat").text("input"));
    assertEquals("", Form.of("stitch").text("flat"));

    shown.setTitle(folder.getRoot().getName() + "-flat");
    Form second = Form.of("stitch");
    assertEquals(shown.getTitle(), second.text("flat"));
    set(second, "input", "other");
    assertEquals("", second.text("flat"));

    activate("8-bit ramp", 1, 5);
    assertEquals("image", Form.of("estimate-flat").text("input"));
  }

  @Test
  public void saysWhatAnEmptyFieldMeans() {
    Form form = Form.of("regress");
    assertEquals("required", form.hint(key(form, "model")));
    assertEquals("optional", form.hint(key(form, "white")));
    assertEquals("automatic", form.hint(key(form, "components")));
  }

  @Test
  public void aNoteNamesTheLabelsOfItsKeys() {
    assertEquals(
        "Give repair=true (\"Repair dead elements\" in the dialog).",
        Form.of("train").inDialogWords("Give repair=true."));
    assertEquals("Give \"Diameter\".", Form.of("segment").inDialogWords("Give 'diameter'."));
  }

  private static ImagePlus activate(String type, int channels, int slices) {
    ImagePlus image = IJ.createImage("image", type, 16, 16, channels * slices);
    image.setDimensions(channels, slices, 1);
    WindowManager.setTempCurrentImage(image);
    return image;
  }

  private static void forget(String verb) {
    for (Key key : Form.of(verb).keys().all()) {
      Prefs.set("kiln." + verb + "." + key.name(), (String) null);
    }
  }

  private static Key key(Form form, String name) {
    return form.keys().get(name);
  }

  private static void set(Form form, String name, String text) {
    form.set(key(form, name), text);
  }

  private static String options(Form form) {
    return MacroText.format(form.options());
  }
}
