package kiln.command.objects;

import static kiln.command.objects.LabelDataTest.column;
import static kiln.command.objects.LabelDataTest.mainTable;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.process.ImageProcessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import kiln.command.KilnCommand;
import kiln.command.LabelCommand;
import kiln.command.MeasureCommand;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.run.Outcome;
import kiln.imagej.file.ImageFiles;
import kiln.testing.Monitors;
import kiln.testing.OnBothEngines;
import kiln.testing.TestData;

/** Runs Kiln Label and Kiln Measure on images in memory, and keeps the notes of the last run. */
abstract class LabelCases extends OnBothEngines {
  private final List<String> notes = new ArrayList<>();

  /** Asserts that the last run gave one note with all these words, or with no words none. */
  void noted(String... words) {
    assertEquals(notes.toString(), Math.min(1, words.length), notes.size());
    Arrays.stream(words).forEach(word -> assertTrue(notes.get(0), notes.get(0).contains(word)));
  }

  static void expect(Outcome outcome, String name, double... values) {
    double largest = Arrays.stream(values).filter(Double::isFinite).max().orElse(0);
    assertArrayEquals(name, values, column(mainTable(outcome), name), 1e-6 * largest);
  }

  double threshold(ImagePlus image, String method, String histogram) {
    Outcome outcome = label(image, "threshold", method, "histogram", histogram, "measure", "false");
    return Double.parseDouble(outcome.values().get("threshold"));
  }

  Outcome label(ImagePlus input, Object... more) {
    return run(new LabelCommand(), input, more);
  }

  Outcome measure(ImagePlus input, Object... more) {
    return run(new MeasureCommand(), input, more);
  }

  private Outcome run(KilnCommand command, ImagePlus input, Object[] pairs) {
    Keys keys = Keys.of(command);
    keys.get("input").set(input);
    keys.get("device").parse(engine.key());
    for (int i = 0; i < pairs.length; i += 2) {
      Key key = keys.get((String) pairs[i]);
      if (pairs[i + 1] instanceof String) {
        key.parse((String) pairs[i + 1]);
      } else {
        key.set(pairs[i + 1]);
      }
    }
    notes.clear();
    return command.perform(Monitors.noting(notes), Outcome.Unsaved.KEEP);
  }

  static ImagePlus image(int bits, int width, int height, int depth, IntToDoubleFunction values) {
    ImagePlus image = IJ.createImage("image", width, height, depth, bits);
    for (int z = 0, i = 0; z < depth; z++) {
      ImageProcessor plane = image.getStack().getProcessor(z + 1);
      for (int pixel = 0; pixel < width * height; pixel++) {
        plane.setf(pixel, (float) values.applyAsDouble(i++));
      }
    }
    return image;
  }

  static ImagePlus open(String name) {
    return ImageFiles.open(TestData.path("cases/" + name));
  }
}
