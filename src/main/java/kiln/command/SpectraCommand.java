package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import kiln.command.cubes.CubeObjects;
import kiln.command.cubes.MeanSpectra;
import kiln.command.forms.Example;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.KilnException;
import kiln.core.Table;
import kiln.imagej.draw.Fonts;
import kiln.spectral.Cube;
import kiln.spectral.preprocess.Recipe;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Plot Spectra: each class's mean spectrum and its spread. */
@Plugin(
    type = Command.class,
    name = "spectra",
    label = "Kiln Plot Spectra",
    description = "Plots and tabulates the mean spectrum and spread of each ROI or class",
    menuPath = "Plugins>Kiln>Spectral Cubes>Kiln Plot Spectra",
    visible = false,
    headless = true)
public final class SpectraCommand extends CubeObjectCommand {
  /** More lines than this cannot be told apart. */
  private static final int MAX_PLOTTED = 20;

  /** With no other key the spectra are measured as they are stored. */
  private static final List<String> NOT_PREPROCESSING =
      Arrays.asList("layout", "labels", "parents", "background", "min_size", "repair", "saturated");

  @Parameter(
      label = "Table layout",
      description = "A row for each class and band, or a row for each class and a column per band",
      choices = {"long", "wide"},
      persist = false)
  private String layout = "long";

  @Parameter(
      label = "Save table as",
      description = "Save the spectra as .csv or .json",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Parameter(
      label = "Save plot as",
      description = "Save the plot as .png or .tif",
      style = Role.SAVES_IMAGE + Role.MAIN + Role.USUALLY + ".png",
      persist = false,
      required = false)
  private File output;

  @Override
  void execute(Run run) {
    CubeObjects objects = objects(run);
    String title = title("spectra");
    Consumer<Table> rows = run.table(title, table);
    ImageOutput picture = run.image(title, output);
    withCube(
        run,
        cube -> {
          objects.find(cube);
          MeanSpectra spectra =
              isPreprocessed()
                  ? MeanSpectra.prepared(
                      run, cube, Recipe.of(cube, preprocessing()), objects.labels())
                  : MeanSpectra.stored(run, cube, objects.labels());
          if (spectra.labels().length == 0 && !objects.areFound()) {
            throw new KilnException("No pixel of '" + input().getTitle() + "' is labelled.");
          }
          run.print("classes", spectra.labels().length);
          rows.accept(tabulate(spectra, objects));
          if (run.wantsPicture(output)) {
            picture.setPlot(plot(run, title, cube, spectra, objects));
          }
        });
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("").image("input", ExampleImages::labelledCube),
        new Example("layout=wide window=5")
            .image("input", ExampleImages::labelledCube)
            .image("white", ExampleImages::white)
            .within(1e-3));
  }

  private boolean isPreprocessed() {
    return Keys.of(this).all().stream()
        .filter(key -> !key.isInput() && !key.isSaved() && !key.has(Role.EXECUTION))
        .anyMatch(key -> !key.isDefault() && !NOT_PREPROCESSING.contains(key.name()));
  }

  private ImagePlus plot(
      Run run, String title, Cube cube, MeanSpectra spectra, CubeObjects objects) {
    if (spectra.labels().length > MAX_PLOTTED) {
      run.job().notice("The plot shows the first " + MAX_PLOTTED + " classes. The table has all.");
    }
    if (!Fonts.available()) {
      run.job().notice("Java finds no fonts, so the plot has no axes or legend.");
    }
    boolean reflectance = !isPreprocessed() && cube.scaleFactor() != 1;
    return spectra.plot(title, objects.names(), MAX_PLOTTED, reflectance);
  }

  private Table tabulate(MeanSpectra spectra, CubeObjects objects) {
    int[] labels = spectra.labels();
    boolean wide = layout.equals("wide");
    int rowsEach = wide ? 1 : spectra.bands();
    IntUnaryOperator label = row -> labels[row / rowsEach];
    String image = input().getTitle();
    Table rows =
        new Table(Math.multiplyExact(labels.length, rowsEach))
            .text("Image", row -> image)
            .numbers("Class", label::applyAsInt)
            .text("Name", row -> objects.names().name(label.applyAsInt(row)));
    if (wide) {
      objects.addPlaces(rows, label);
      objects.addParents(rows, label);
      spectra.addWide(rows);
    } else {
      spectra.addLong(rows);
      objects.addParents(rows, label);
    }
    return rows;
  }
}
