package kiln.install;

import static kiln.install.Desk.await;
import static kiln.install.Desk.awaitEnd;
import static kiln.install.Desk.choose;
import static kiln.install.Desk.click;
import static kiln.install.Desk.dialog;
import static kiln.install.Desk.photograph;
import static kiln.install.Desk.read;
import static kiln.install.Desk.require;
import static kiln.install.Desk.type;

import ij.IJ;
import ij.ImageJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.measure.ResultsTable;
import ij.plugin.frame.Editor;
import ij.plugin.frame.Recorder;
import ij.plugin.frame.RoiManager;
import java.awt.Dialog;
import java.awt.Menu;
import java.awt.MenuItem;
import java.awt.TextArea;
import java.awt.event.KeyEvent;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JSlider;

/**
 * Starts ImageJ and clicks through Kiln's menu. {@link InstallIT} runs it in a JVM of its own, in a
 * scratch folder, where only ImageJ's plugin loader can find Kiln. The spectral submenus and the
 * rest are two walks, which can run side by side.
 */
public final class MenuWalk {
  private static final String LABEL = "Kiln Label";
  private static final String TRAIN = "run('Kiln Spectral Train', 'model=trained.json');";

  private final Set<String> unvisited = new TreeSet<>();
  private final Recorder recorder = new Recorder();

  private MenuWalk(boolean spectral) {
    List<MenuItem> menu = Desk.kilnMenu();
    long titles = menu.stream().map(MenuItem::getLabel).distinct().count();
    require(titles == menu.size(), "A command is in the menu twice");
    menu.stream()
        .filter(item -> ((Menu) item.getParent()).getLabel().startsWith("Spectral") == spectral)
        .map(MenuItem::getLabel)
        .forEach(unvisited::add);
    recorder.setLocation(0, 760);
  }

  /** Takes {@code spectra} or {@code images}, and exits with 0 if all is well. */
  public static void main(String[] arguments) {
    int status = 1;
    try {
      if (IJ.getInstance() == null) {
        new ImageJ(ImageJ.EMBEDDED);
      }
      if (arguments[0].equals("spectra")) {
        new MenuWalk(true).walkSpectra();
      } else {
        new MenuWalk(false).walkImages();
      }
      status = 0;
    } catch (RuntimeException | AssertionError e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }

  private void walkSpectra() {
    visit("Kiln Save Cube", sample("cube"), "output=saved [1].hdr");
    visit("Kiln Open Cube", "", "input=saved [1].hdr");
    visit("Kiln False Colour", sample("cube"), "red=800nm");
    visit("Kiln Plot Spectra", sample("cube"));
    visit("Kiln Spectral Preprocess", sample("cube"), "window=5");
    visit("Kiln Spectral PCA", sample("cube"), "components=4");
    visit("Kiln Spectral Train", sample("cube"), "model=fields.json");
    visit("Kiln Spectral Classify", sample("cube"), "majority=3");
    visit("Kiln Assess", sample("cube") + TRAIN + classify(), "truth=cube-classes");
    followsTheCursor();
    unvisited.forEach(title -> opensAndCancels(title, "cube"));
  }

  private void walkImages() {
    visit("Kiln Sample Images", "", "sample=uneven");
    visit("Kiln Divide", sample("uneven"), "divisor=flat", "scale=1000");
    visit("Kiln Reciprocal", sample("cells"), "type=float");
    visit("Kiln Flat Field", sample("uneven"), "dark=dark");
    visit(LABEL, sample("cells"), "min_size=20");
    visit(
        "Kiln Measure",
        sample("cells") + "run('Kiln Label', 'threshold=900 measure=false');",
        "intensity=cells");
    visit("Kiln SIFT Detect", sample("pair"), "contrast=0.1");
    visit("Kiln SIFT Match", sample("pair"), "model=rigid", "upscale=false");
    visit("Kiln SIFT Align", sample("drift"), "upscale=false", "transforms=drift.json");
    visit("Kiln Apply Transforms", sample("drift"));
    visit("Kiln Devices", "");
    runsABatch();
    opensAnExample();
    unvisited.forEach(title -> opensAndCancels(title, "cells"));
    fillsTheRoiManager();
    sendsBadValuesBack();
    previewsAndLeavesNoTrace();
    passesOverAPlot();
    escapeCancels();
  }

  /** Runs an entry from its dialog, then the recorder's line, and compares the results. */
  private void visit(String title, String setUp, String... typed) {
    require(unvisited.remove(title), title + " is not in the menu");
    List<String> before = prepare(setUp);
    List<File> earlier = files();
    choose(title);
    Dialog dialog = dialog(title);
    for (String entry : typed) {
      type(dialog, entry.split("=")[0], entry.split("=")[1]);
    }
    photograph(title + " dialog");
    click(dialog, "OK");
    awaitEnd(title);
    photograph(title + " result");
    List<String> clicked = results();
    List<File> written = files();
    written.removeAll(earlier);
    require(!clicked.equals(before) || IJ.getLog() != null, title + " made nothing");
    List<String> lines = recorded();
    require(lines.size() == 1 && lines.get(0).contains(title), title + " recorded " + lines);
    System.out.println(lines.get(0));

    prepare(setUp);
    // A file that the replay failed to write must not pass as the dialog's.
    written.forEach(File::delete);
    IJ.runMacro(lines.get(0));
    require(results().equals(clicked), title + " gave " + clicked + ", replayed " + results());
  }

  /** The least that any other entry must do, so that a new command needs no line here. */
  private void opensAndCancels(String title, String sample) {
    List<String> before = prepare(sample(sample));
    choose(title);
    Dialog dialog = dialog(title);
    photograph(title + " dialog");
    click(dialog, "Cancel");
    awaitEnd(title);
    require(results().equals(before) && recorded().isEmpty(), title + " left something behind");
  }

  private void runsABatch() {
    String title = "Kiln Batch";
    unvisited.remove(title);
    File inputs = new File("inputs").getAbsoluteFile();
    prepare(
        "File.makeDirectory('inputs'); run('Kiln Sample Images', 'sample=pair folder=inputs');");
    choose(title);
    Dialog files = dialog(title);
    click(files, "OK");
    require(files.isShowing(), "The batch went on with no folders");
    for (String name : Arrays.asList("command", "folder", "pattern", "outputs", "redo")) {
      require(
          ((JComponent) Desk.widget(files, name)).getToolTipText() != null,
          name + " has no tooltip");
    }
    type(files, "folder", inputs + "-absent");
    type(files, "outputs", inputs + "-labelled");
    click(files, "OK");
    click(dialog(title + ": "), "OK");
    Dialog again = dialog(title);
    await("the reason", () -> read(again, "message").contains("-absent"));
    type(again, "folder", inputs.getPath());
    photograph(title + " dialog");
    click(again, "OK");
    Dialog keys = dialog(title + ": ");
    photograph(title + " second dialog");
    click(keys, "OK");
    Dialog plan = dialog(title + " Plan");
    require(read(plan, "summary").contains("2 to run"), "The plan lacks a file");
    require(
        !new File(inputs + "-labelled").exists(), "The batch wrote before its plan was accepted");
    photograph(title + " plan");
    click(plan, "Back");
    click(dialog(title + ": "), "OK");
    click(dialog(title + " Plan"), "OK");
    awaitEnd(title);
    photograph(title + " result");
    require(ResultsTable.getResultsTable().size() == 2, "The manifest lacks a file");
    String line = recorded().get(0);
    prepare(line.replace("-labelled", "-replayed"));
    require(ResultsTable.getResultsTable().size() == 2, "The replay lacks a file");
    File[] first = new File(inputs + "-labelled").listFiles((in, name) -> name.endsWith(".tif"));
    require(first.length == 2, "The batch saved " + Arrays.toString(first));
    for (File file : first) {
      Object replayed = pixels(new File(inputs + "-replayed", file.getName()));
      require(Objects.deepEquals(pixels(file), replayed), file + " differs");
    }
  }

  private void opensAnExample() {
    String title = "Kiln Example Macros";
    unvisited.remove(title);
    prepare("");
    choose(title);
    type(dialog(title), "names", "flat-field.ijm");
    photograph(title + " dialog");
    click(dialog(title), "OK");
    awaitEnd(title);
    Editor editor = (Editor) WindowManager.getWindow("flat-field.ijm");
    IJ.runMacro(editor.getText());
    photograph(title + " result");
    require(WindowManager.getImageCount() > 0, "The example shows nothing");
    editor.close();
  }

  private void followsTheCursor() {
    require(unvisited.remove(LiveSpectrumVisit.TITLE), "The live plot is not in the menu");
    prepare(sample("cube"));
    LiveSpectrumVisit.run();
  }

  private void fillsTheRoiManager() {
    prepare(sample("cells") + "run('Kiln Label', 'threshold=900 measure=false rois=manager');");
    RoiManager manager = RoiManager.getInstance();
    require(manager.getCount() == 120, "The ROI Manager has " + manager.getCount() + " ROIs");
    require(manager.getName(119).equals("120"), "The last ROI is named " + manager.getName(119));
    manager.reset();
    manager.close();
  }

  private void sendsBadValuesBack() {
    String title = "Kiln Divide";
    prepare(sample("uneven"));
    choose(title);
    Dialog first = dialog(title);
    require(read(first, "scale").equals("1000"), "The scale was not remembered");
    type(first, "scale", "1,5");
    click(first, "OK");
    require(
        read(first, "message").startsWith("\"Scale\" must be a number"), read(first, "message"));
    type(first, "scale", "3");
    type(first, "divisor", "absent.tif");
    click(first, "OK");
    await("the dialog's return", () -> Desk.showing(title).filter(d -> d != first).isPresent());
    Dialog second = dialog(title);
    await("the reason", () -> read(second, "message").contains("absent.tif"));
    require(read(second, "scale").equals("3"), "What was typed is lost");
    click(second, "more");
    click(second, "Help");
    photograph("bad value and help");
    dialog(title + " Help").dispose();
    click(second, "Cancel");
    awaitEnd(title);
    require(recorded().isEmpty(), "A failure was recorded");
    IJ.runMacro("selectImage('flat'); run('Kiln Divide', 'divisor=flat');");
    require(IJ.getImage().getProcessor().get(0) == 1, "A macro took the remembered scale");
  }

  private void previewsAndLeavesNoTrace() {
    List<String> before = prepare(sample("volume") + "setSlice(24);");
    ImagePlus volume = WindowManager.getImage("volume");
    choose(LABEL);
    Dialog dialog = dialog(LABEL);
    click(dialog, "Defaults");
    await("60 objects", () -> read(dialog, "message").startsWith("Objects: 60."));
    require(volume.getCanvas().getShowAllList() != null, "The preview is not drawn");
    require(!Desk.widget(dialog, "channel").isShowing(), "One channel needs no choice");
    click(dialog, "more");
    photograph("preview of a volume");
    JSlider slider = (JSlider) Desk.widget(dialog, "threshold slider");
    await("the slider to follow the method", () -> slider.getValue() > 0);
    type(dialog, "threshold", "60000");
    await("the slider to follow the number", () -> slider.getValue() == slider.getMaximum());
    await("no objects", () -> read(dialog, "message").startsWith("Objects: 0."));
    Desk.onEventThread(() -> volume.getProcessor().xor(0xFFFF));
    await("a new preview", () -> read(dialog, "message").startsWith("Objects: 1."));
    Desk.onEventThread(() -> volume.getProcessor().xor(0xFFFF));
    click(dialog, "Cancel");
    awaitEnd(LABEL);
    require(volume.getCanvas().getShowAllList() == null, "The preview stays");
    require(results().equals(before), "The preview left something behind");
  }

  private void passesOverAPlot() {
    String title = "Kiln SIFT Match";
    prepare(
        sample("drift") + "run('Kiln SIFT Align', 'upscale=false'); selectImage('drift-drift');");
    choose(title);
    Dialog dialog = dialog(title);
    String images = read(dialog, "input") + " " + read(dialog, "target");
    require(images.equals("drift-aligned drift"), "The dialog starts with " + images);
    click(dialog, "Cancel");
    awaitEnd(title);
  }

  private void escapeCancels() {
    String title = "Kiln SIFT Detect";
    List<String> before = prepare("newImage('noise', '8-bit noise', 1024, 1024, 100);");
    choose(title);
    type(dialog(title), "device", "cpu");
    click(dialog(title), "OK");
    ImageJ window = IJ.getInstance();
    await("progress", () -> status().contains("Escape cancels"));
    photograph("progress");
    // This returns only if the event thread is free.
    Desk.onEventThread(
        () ->
            window.keyPressed(
                new KeyEvent(window, KeyEvent.KEY_PRESSED, 0, 0, KeyEvent.VK_ESCAPE, '\u001B')));
    awaitEnd(title);
    require(results().equals(before) && recorded().isEmpty(), "Escape did not cancel");
  }

  private static String status() {
    return Desk.partsOf(IJ.getInstance()).stream()
        .filter(JLabel.class::isInstance)
        .map(label -> ((JLabel) label).getText())
        .collect(Collectors.joining());
  }

  /** Starts from an empty screen and recorder, and returns what the macro leaves. */
  private List<String> prepare(String macro) {
    Desk.clear();
    IJ.runMacro(macro);
    Desk.partsOf(recorder).stream()
        .filter(TextArea.class::isInstance)
        .forEach(text -> ((TextArea) text).setText(""));
    return results();
  }

  private List<String> recorded() {
    return Arrays.stream(recorder.getText().split("\n"))
        .filter(line -> line.startsWith("run("))
        .collect(Collectors.toList());
  }

  /** What is on the screen and in the working folder. */
  private static List<String> results() {
    List<String> results = new ArrayList<>(Desk.contents());
    for (File file : files()) {
      results.add(file + " " + hash(file));
    }
    results.sort(null);
    return results;
  }

  private static List<File> files() {
    return new ArrayList<>(Arrays.asList(new File(".").listFiles(File::isFile)));
  }

  private static Object pixels(File file) {
    return IJ.openImage(file.getPath()).getProcessor().getPixels();
  }

  private static int hash(File file) {
    try {
      return Arrays.hashCode(Files.readAllBytes(file.toPath()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String sample(String name) {
    return "run('Kiln Sample Images', 'sample=" + name + "');";
  }

  private static String classify() {
    return "run('Kiln Spectral Classify', 'input=cube model=trained.json'); close('Results');";
  }
}
