package kiln.command;

import ij.IJ;
import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Consumer;
import kiln.command.cubes.ClassLabels;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSource;
import kiln.core.KilnException;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.imagej.ClassMaps;
import kiln.io.image.Classes;
import kiln.spectral.classify.Confusion;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Assess: a class map against the truth. */
@Plugin(
    type = Command.class,
    name = "assess",
    label = "Kiln Assess",
    description = "Compares a class map with the truth: confusion matrix, accuracies and kappa",
    menuPath = "Plugins>Kiln>Spectral Models>Kiln Assess",
    visible = false,
    headless = true)
public final class AssessCommand extends KilnCommand {
  @Parameter(
      label = "Class map",
      description = "The class map to assess",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Truth",
      description = "A label image of the true classes. Pixels that are 0 there are left out",
      style = Role.HINT + "a label image",
      persist = false,
      required = false)
  private ImagePlus truth;

  @Parameter(
      label = "Or ROIs",
      description =
          "In place of 'truth', ROIs that are named as the map's classes: a file of ROIs, manager"
              + " or overlay",
      style = Role.ROIS,
      persist = false,
      required = false)
  private String rois;

  @Parameter(
      label = "Save table as",
      description = "Save each class's figures and its row of the matrix as .csv or .json",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Override
  void execute(Run run) {
    UsageException.require(
        (truth == null) != (rois == null), "Give either 'truth', a label image, or 'rois'.");
    BlockSource predicted = ClassMaps.of(input);
    ClassLabels drawn = truth == null ? drawnTruth(run) : null;
    BlockSource expected = truth == null ? drawn.of(0) : ClassMaps.of(truth);
    Classes named = truth == null ? drawn.classes() : ClassMaps.classesOf(truth);
    if (!expected.shape().equals(predicted.shape())) {
      throw new KilnException(
          "The class map is " + predicted.shape() + ", but the truth is " + expected.shape() + ".");
    }
    Consumer<Table> rows = run.table(ImageOutput.title(input, "assessment"), table);
    Confusion confusion = Confusion.of(predicted, expected, run.progress());
    run.print("overall_accuracy", confusion.overallAccuracy());
    run.print("average_accuracy", confusion.averageAccuracy());
    run.print("kappa", confusion.kappa());
    run.print("pixels", confusion.total());
    noteMismatches(run, confusion, ClassMaps.classesOf(input), named);
    run.onShow(() -> logFigures(confusion));
    rows.accept(tabulate(confusion, joined(run, ClassMaps.classesOf(input), named)));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.preferInput(image -> !ClassMaps.classesOf(image).isEmpty());
    rules.fitToInput("truth", ClassLabels::orActiveImage);
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("")
            .image("input", ExampleImages::classes)
            .image("truth", ExampleImages::classes));
  }

  /** Reads the ROIs. Each must bear the name of one of the map's classes, or a value. */
  private ClassLabels drawnTruth(Run run) {
    Classes known = ClassMaps.classesOf(input);
    ClassLabels drawn = ClassLabels.readAs(ClassMaps.classesOf(input), rois, run, input);
    for (int value : drawn.classes().values()) {
      String name = drawn.classes().name(value);
      if (!known.has(value) && !name.equals(Integer.toString(value))) {
        throw new KilnException(
            ("'" + input.getTitle() + "' has no class named '" + name + "'.")
                + " Name each ROI as a class of the map, or by its value.");
      }
    }
    return drawn;
  }

  /** Says which pixels count as wrong for a reason other than a classifier's mistake. */
  private static void noteMismatches(Run run, Confusion confusion, Classes ofMap, Classes ofTruth) {
    int[] values = confusion.values();
    if (values[0] == 0) {
      run.job()
          .notice(
              ("The map leaves " + confusion.predictedTotal(0) + " of the " + confusion.total())
                  + " labelled pixels unclassified, and they count as wrong.");
    }
    boolean listsClasses = Arrays.stream(ofMap.values()).anyMatch(value -> value > 0);
    for (int i = 0; i < values.length; i++) {
      if (confusion.truthTotal(i) == 0) {
        continue;
      }
      int value = values[i];
      String name = ofTruth.name(value);
      OptionalInt namesake =
          Arrays.stream(ofMap.values()).filter(v -> ofMap.name(v).equals(name)).findFirst();
      if (namesake.isPresent() && !ofMap.name(value).equals(name)) {
        run.job()
            .notice(
                ("'" + name + "' is " + namesake.getAsInt() + " in the class map and " + value)
                    + " in the truth. Classes are compared by value, not by name.");
      } else if (listsClasses && !ofMap.has(value) && confusion.predictedTotal(i) == 0) {
        run.job()
            .notice(
                ("The class map has no class " + value + ", so the truth's ")
                    + (confusion.truthTotal(i) + " pixels of '" + name + "' count as wrong."));
      }
    }
  }

  /** The status bar is soon overwritten, and these are the figures that people report. */
  private void logFigures(Confusion confusion) {
    IJ.log(
        String.format(
            Locale.ROOT,
            "%s: overall accuracy %.4f, average accuracy %.4f, kappa %.4f, on %d pixels",
            input.getTitle(),
            confusion.overallAccuracy(),
            confusion.averageAccuracy(),
            confusion.kappa(),
            confusion.total()));
  }

  /** The truth's names, and the map's for the other values. Classes are compared by value. */
  private static Classes joined(Run run, Classes ofMap, Classes ofTruth) {
    for (int value : ofTruth.values()) {
      String name = ofTruth.name(value);
      if (value != 0 && ofMap.isNamed(value) && !ofMap.name(value).equals(name)) {
        run.job()
            .notice(
                ("The value " + value + " is '" + ofMap.name(value) + "' in the class map")
                    + (" and '" + name + "' in the truth. Both count as one class."));
      }
      ofMap.add(value, name, ofTruth.colour(value));
    }
    return ofMap;
  }

  /** A row per class. Unclassified is never true, so it has a column and no row. */
  private Table tabulate(Confusion confusion, Classes classes) {
    int[] values = confusion.values();
    int first = values[0] == 0 ? 1 : 0;
    String image = input.getTitle();
    Table rows =
        new Table(values.length - first)
            .text("Image", row -> image)
            .numbers("Class", row -> values[first + row])
            .text("Name", row -> classes.name(values[first + row]))
            .numbers("Truth", row -> confusion.truthTotal(first + row))
            .numbers("Predicted", row -> confusion.predictedTotal(first + row))
            .numbers("Recall", row -> confusion.recall(first + row))
            .numbers("Precision", row -> confusion.precision(first + row))
            .numbers("F1", row -> confusion.f1(first + row))
            .numbers("IoU", row -> confusion.jaccard(first + row))
            .numbers("As.0", row -> first == 0 ? 0 : confusion.count(first + row, 0));
    for (int i = first; i < values.length; i++) {
      int column = i;
      rows.numbers("As." + values[i], row -> confusion.count(first + row, column));
    }
    return rows;
  }
}
