package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import kiln.command.cubes.Capture;
import kiln.command.cubes.ClassReport;
import kiln.command.cubes.CubeReader;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Table;
import kiln.imagej.Metadata;
import kiln.imagej.cube.CubeViewing;
import kiln.imagej.cube.Cubes;
import kiln.imagej.draw.Fonts;
import kiln.io.ModelFile;
import kiln.spectral.ClassAreas;
import kiln.spectral.ClassifyOptions;
import kiln.spectral.Cube;
import kiln.spectral.Method;
import kiln.spectral.Model;
import kiln.spectral.References;
import kiln.spectral.Spectral;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Classify: a class map, its confidence, its legend and the area of each class. */
@Plugin(
    type = Command.class,
    name = "classify",
    label = "Kiln Spectral Classify",
    description = "Gives each pixel of a cube a class, by a trained model",
    menuPath = "Plugins>Kiln>Spectral Models>Kiln Spectral Classify",
    visible = false,
    headless = true)
public final class ClassifyCommand extends KilnCommand {
  /** The share of the confidences that their display range leaves out at each end. */
  private static final double EXTREME = 0.005;

  @Parameter(
      label = "Cube",
      description = "The cube: its bands are channels or slices",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Model",
      description = "A model from Kiln Spectral Train or scikit-learn: .json",
      style = Role.HANDED_ON + Role.ON_DEVICE,
      persist = false)
  private File model;

  @Parameter(
      label = "White reference",
      description = PreprocessingCommand.WHITE_HELP,
      style = Role.ON_DEVICE + Role.ANY_HEIGHT,
      persist = false,
      required = false)
  private ImagePlus white;

  @Parameter(
      label = "Dark reference",
      description = PreprocessingCommand.DARK_HELP,
      style = Role.ON_DEVICE + Role.ANY_HEIGHT,
      persist = false,
      required = false)
  private ImagePlus dark;

  @Parameter(
      label = "References hold",
      description = PreprocessingCommand.REFERENCE_HELP,
      choices = {"lines", "frame"},
      persist = false)
  private String reference = "lines";

  @Parameter(
      label = "Majority window",
      description = "Each pixel takes the commonest class in this odd window. 0 is no filter",
      min = "0",
      style = Role.ON_DEVICE,
      persist = false)
  private int majority = ClassifyOptions.defaults().majority();

  @Parameter(
      label = "Rejection limit",
      description =
          "Leave pixels with a lower confidence unclassified, or with a larger angle in radians",
      min = "0",
      style = Role.ON_DEVICE,
      persist = false,
      required = false)
  private Double reject;

  @Parameter(
      label = "Input holds",
      description = "Spectra, or the scores that Kiln Spectral PCA made with this model",
      choices = {"cube", "scores"},
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private String stage = "cube";

  @Parameter(
      label = "Gain",
      description = "The value of the white reference after balancing. By default the model's",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false,
      required = false)
  private Double gain;

  @Parameter(
      label = "Repair dead elements",
      description = PreprocessingCommand.REPAIR_HELP,
      style = Role.ADVANCED,
      persist = false)
  private boolean repair;

  @Parameter(
      label = "Saturated from",
      description = PreprocessingCommand.SATURATED_HELP,
      style = Role.ADVANCED,
      persist = false,
      required = false)
  private Double saturated;

  @Parameter(
      label = "Save map as",
      description = "File for the class map: .tif, .hdr or .png",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save confidence as",
      description = "File for each pixel's best score less its second, or its angle: .tif or .hdr",
      style = Role.SAVES_IMAGE,
      persist = false,
      required = false)
  private File confidence;

  @Parameter(
      label = "Save table as",
      description = "File for the area of each class: .csv",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Parameter(
      label = "Save legend as",
      description = "File for a picture of the classes' colours and names: .png or .tif",
      style = Role.SAVES_IMAGE + Role.USUALLY + ".png" + Role.ADVANCED,
      persist = false,
      required = false)
  private File legend;

  @Override
  boolean alwaysUsesDevice() {
    return true;
  }

  @Override
  void execute(Run run) {
    ClassifyOptions options = options();
    if (legend != null && !Fonts.available()) {
      throw new KilnException("A legend needs fonts, and this Java has none. Leave out 'legend'.");
    }
    Model trained = ModelFile.read(run.load(model));
    warnOfWrongStage(run.job());
    ClassReport report = new ClassReport(trained, input);
    ImageOutput map = image(run, "classes", output).like(input).labels().decorate(report::colour);
    ImageOutput sure = image(run, "confidence", confidence).like(input);
    if (confidence == null && run.wantsPicture(null)) {
      // One odd pixel can be so far from every other class that the rest would look black.
      sure.decorate(shown -> CubeViewing.stretch(shown, Cubes.ofAllPlanes(shown), EXTREME));
    }
    ImageOutput key = image(run, "legend", legend);
    Consumer<Table> areaTable = run.table(ImageOutput.title(input, "areas"), table);
    ClassAreas areas;
    try (CubeReader reader = new CubeReader(run)) {
      Capture capture = new Capture(reference, repair, saturated);
      Cube cube =
          reader.read(
              input,
              white,
              dark,
              capture,
              any ->
                  options.fromScores()
                      ? IntStream.range(0, any.bands()).toArray()
                      : trained.recipe().kept());
      areas =
          Spectral.classify(
              cube, trained, options, map, run.wants(confidence) ? sure : null, run.execution());
    }
    run.print("unclassified", areas.pixels(0));
    run.print(CubeCommand.UNBALANCED, areas.unbalanced());
    long lacking = areas.pixels(0) - areas.unbalanced();
    if (reject == null && lacking > 0) {
      boolean byAngle = trained.classifier().method() == Method.ANGLE;
      run.job()
          .notice(
              (lacking + " pixels get no class: they lack a value in some kept band")
                  + trained.recipe().losses()
                  + (byAngle ? ", or are 0 in all and so have no angle." : "."));
    }
    areaTable.accept(report.table(areas));
    if (run.wantsPicture(legend) && Fonts.available()) {
      key.setPlot(new ImagePlus(ImageOutput.title(input, "legend"), report.legend()));
    }
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm("classify", "Classifies a cube whose bands are its slices.", this::onDevice)
            .inDimensions(3)
            .giving(inputs -> ImageSpec.planeOf(inputs.get(0), PixelType.FLOAT32)));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    PreprocessingCommand.addCubeRules(rules);
    rules.previewWholeImage(
        (values, sliceAlone) -> "Unclassified pixels: " + values.get("unclassified") + ".");
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        example("linear", "reject=0.01"), example("rbf", "majority=3"), example("angle", ""));
  }

  private static Example example(String classifier, String keys) {
    Example training = TrainCommand.example("classifier=" + classifier);
    return new Example(keys)
        .image("input", ExampleImages::cube)
        .file("model", ".json", file -> new TrainCommand().save(training, "model", file))
        .within(1e-3);
  }

  private void onDevice(DeviceCall call) {
    References references = CubeReader.references(white, dark);
    Model trained = ModelFile.read(model.toPath());
    call.store(Spectral.classify(call.scope(), call.input(0), trained, references, options()));
  }

  private ClassifyOptions options() {
    ClassifyOptions options =
        ClassifyOptions.defaults().withMajority(majority).withScoresAsInput(stage.equals("scores"));
    options = reject == null ? options : options.withReject(reject);
    return gain == null ? options : options.withGain(gain);
  }

  /** Some results of the earlier stages have as many bands as the model takes, yet do not fit. */
  private void warnOfWrongStage(Job job) {
    String made = Metadata.lastCommand(input);
    boolean byModel = made.contains("model=");
    if (stage.equals("scores") && made.contains("\"Kiln Spectral PCA\"") && !byModel) {
      job.notice(
          "These scores are not the model's, so the classes may be wrong."
              + " Give Kiln Spectral PCA the same 'model'.");
    } else if (made.contains("\"Kiln Spectral Preprocess\"") && byModel) {
      job.notice(
          "This cube was preprocessed with a model, and Classify applies its model's stages again."
              + " Give it the raw cube.");
    }
  }

  private ImageOutput image(Run run, String suffix, File file) {
    return run.image(ImageOutput.title(input, suffix), file);
  }
}
