package kiln.command.forms;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import kiln.command.run.Outcome;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.View;
import kiln.imagej.Pixels;

/** What an {@link Example} gave, as numbers by name, for comparing one engine with another. */
@Internal
public final class ExampleResults {
  private ExampleResults() {}

  /** Each image's size and pixels, each column of numbers and each printed number. */
  public static Map<String, double[]> of(Outcome outcome) {
    Map<String, double[]> results = new LinkedHashMap<>();
    for (int i = 0; i < outcome.images().size(); i++) {
      addImage(results, i, Pixels.of(outcome.images().get(i)));
    }
    int number = 0;
    for (Table table : outcome.tables().values()) {
      for (Table.Column column : table.columns()) {
        if (!column.isText()) {
          double[] cells = IntStream.range(0, table.rows()).mapToDouble(column::number).toArray();
          results.put("table " + number + " " + column.name(), cells);
        }
      }
      number++;
    }
    outcome
        .values()
        .forEach(
            (name, value) -> {
              if (Numbers.isDecimal(value)) {
                results.put(name, new double[] {Double.parseDouble(value)});
              }
            });
    return results;
  }

  public static void addImage(Map<String, double[]> results, int number, BlockSource image) {
    results.put(
        "image " + number + " size",
        Arrays.stream(asVolume(image).shape().sizes()).asDoubleStream().toArray());
    results.put("image " + number, Blocks.readAll(image, PixelType.FLOAT64).doubles());
  }

  /** An image with all its planes along a third axis, or with two axes if it has one plane. */
  public static BlockSource asVolume(BlockSource image) {
    Shape plane = Shape.of(image.shape().size(Shape.X), image.shape().size(Shape.Y));
    long planes = image.shape().count() / plane.count();
    return View.reshape(image, planes == 1 ? plane : plane.with(2, planes));
  }

  /** A sentence on the first value that differs by more than {@link Example#within} allows. */
  public static Optional<String> difference(
      String name, double[] expected, double[] found, double share) {
    if (found == null || found.length != expected.length) {
      int count = found == null ? 0 : found.length;
      return Optional.of("'" + name + "' has " + count + " values, not " + expected.length + ".");
    }
    double allowed =
        share
            * Arrays.stream(expected).filter(Double::isFinite).map(Math::abs).reduce(1, Math::max);
    for (int i = 0; i < found.length; i++) {
      if (Double.compare(expected[i], found[i]) != 0
          && !(Math.abs(expected[i] - found[i]) <= allowed)) {
        return Optional.of(
            "Value " + i + " of '" + name + "' is " + found[i] + ", not " + expected[i] + ".");
      }
    }
    return Optional.empty();
  }
}
