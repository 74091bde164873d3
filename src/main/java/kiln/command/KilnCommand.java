package kiln.command;

import ij.IJ;
import ij.ImagePlus;
import ij.measure.ResultsTable;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import kiln.command.cluster.BlockWork;
import kiln.command.cluster.Cluster;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.command.run.Outcome;
import kiln.command.run.Rehearsals;
import kiln.command.run.Run;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Monitor;
import kiln.core.UsageException;
import kiln.device.Execution;
import kiln.device.HeadStart;
import kiln.imagej.ImgLibImages;
import kiln.imagej.Tables;
import org.scijava.ItemIO;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;

/**
 * The base of Kiln's commands. It has the keys {@code device} and {@code memory}, checks every key,
 * and holds the outputs that SciJava's {@code CommandService} returns.
 *
 * <p>A command describes its operation with its {@code @Parameter} fields, which are its keys, and
 * with four methods: {@code execute}, {@code deviceForms}, {@code addDialogRules} and {@code
 * examples}.
 */
public abstract class KilnCommand implements Command {
  @Parameter(
      label = "Device",
      description = "auto (the best GPU, else cpu), cpu (the Java engine), or part of a name",
      style = Role.DEVICE + Role.ADVANCED,
      persist = false)
  private String device = "auto";

  @Parameter(
      label = "Memory (MiB)",
      description = "Cap on device memory, or on the Java engine's working memory, in MiB",
      min = "1",
      style = Role.EXECUTION + Role.ADVANCED,
      persist = false,
      required = false)
  private Integer memory;

  /** The first image that was not saved to a file. */
  @Parameter(type = ItemIO.OUTPUT, required = false)
  private ImagePlus result;

  /** The first table that was not saved to a file. */
  @Parameter(type = ItemIO.OUTPUT, required = false)
  private ResultsTable results;

  /** What the shell would print. */
  @Parameter(type = ItemIO.OUTPUT, required = false)
  private Map<String, String> values;

  /** The machines that do the work on the pixels, or null if this one does. */
  Cluster cluster;

  KilnCommand() {}

  /**
   * The host form: does the work on the keys' images. It may fill in keys that it derives, and
   * those are then recorded.
   */
  abstract void execute(Run run);

  /** The ways to do the work on device images. Each becomes a CLIJ2 macro function. */
  List<DeviceForm> deviceForms() {
    return Collections.emptyList();
  }

  /** Says what the dialog does beyond the roles of the keys. An override calls its parent's. */
  void addDialogRules(DialogRules rules) {}

  /** Small jobs, which the shared tests run on every engine. A command with an input has some. */
  List<Example> examples() {
    return Collections.emptyList();
  }

  /** Whether {@code auto} gives every job of this command to the GPU, however small it is. */
  boolean alwaysUsesDevice() {
    return false;
  }

  /** Starts what makes the first call quicker. It must not use the keys. */
  void rehearse(Rehearsals rehearsals) {}

  /**
   * Sets the keys from text, which opens their images. A GPU that the command is sure to use starts
   * meanwhile, and so do its rehearsals.
   */
  @Internal
  public final void parse(Map<String, String> options, Outcome.Unsaved unsaved) {
    if (alwaysUsesDevice() && device.equalsIgnoreCase(options.getOrDefault("device", device))) {
      HeadStart.startDevice();
    }
    if (Rehearsals.areDue(getClass())) {
      rehearse(new Rehearsals(unsaved, Rehearsals::inBackground));
    }
    Keys.of(this).parse(options);
  }

  /** Starts the GPU in the background if the command may use it, as while its dialog is open. */
  @Internal
  public final void anticipate() {
    if (alwaysUsesDevice() || !deviceForms().isEmpty()) {
      HeadStart.startDevice();
    }
  }

  /** What the keys ask of each block, for a command that can hand its work to a cluster. */
  @Internal
  public BlockWork blockWork(Job job) {
    throw new UsageException(Keys.of(this).title() + " cannot run across a cluster.");
  }

  /** As the shell's {@link #perform}, with a cluster to do the {@link #blockWork}. */
  @Internal
  public final Outcome performOn(Cluster machines, Monitor monitor) {
    cluster = machines;
    // Devices are the executors' concern, and the driver may have none.
    return perform(Keys.of(this), Execution.cpu(), monitor, Outcome.Unsaved.DROP);
  }

  /** Where the keys {@code device} and {@code memory} say to compute. */
  @Internal
  public final Execution execution() {
    Execution execution = Execution.on(device);
    return memory == null ? execution : execution.withMemory(memory * Budget.MIB);
  }

  /** SciJava's way in. The menus, macros and the shell use {@link #perform}. */
  @Override
  public final void run() {
    Keys keys = Keys.of(this);
    keys.replaceImages(ImgLibImages::exact);
    Monitor log =
        new Monitor() {
          @Override
          public void notice(String message) {
            IJ.log(keys.title() + ": " + message);
          }
        };
    Outcome outcome = perform(log, Outcome.Unsaved.KEEP);
    result = outcome.images().stream().findFirst().orElse(null);
    results = outcome.tables().values().stream().findFirst().map(Tables::toResults).orElse(null);
    values = outcome.values();
  }

  /** Checks the keys, does the work and saves the files: all of them, or on a failure none. */
  @Internal
  public final Outcome perform(Monitor monitor, Outcome.Unsaved unsaved) {
    Keys keys = Keys.of(this);
    keys.check();
    return perform(keys, execution(), monitor, unsaved);
  }

  final Outcome perform(Keys keys, Execution execution, Monitor monitor, Outcome.Unsaved unsaved) {
    try (Run run = new Run(keys, execution, monitor, unsaved)) {
      execute(run);
      return run.finish();
    }
  }

  /** Runs an example on the Java engine and saves one result, for another command's example. */
  final void save(Example example, String key, Path file) {
    Keys keys = Keys.of(this);
    example.applyTo(keys, file.getParent());
    keys.get(key).set(file.toFile());
    keys.check();
    perform(keys, Execution.cpu(), Monitor.NONE, Outcome.Unsaved.DROP);
  }

  /** The constant that a checked choice names: {@code by-value} is {@code BY_VALUE}. */
  static <E extends Enum<E>> E choice(Class<E> type, String value) {
    return Enum.valueOf(type, value.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  /** The choice that names a constant, for a key that takes its default from an options type. */
  static String choiceFor(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
