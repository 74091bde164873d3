package kiln.command.devices;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kiln.command.Catalogue;
import kiln.command.Description;
import kiln.command.forms.Example;
import kiln.command.forms.ExampleResults;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.device.Device;
import kiln.device.Devices;
import kiln.device.Execution;
import kiln.device.Probe;
import kiln.device.system.Steps;
import kiln.device.system.Trial;
import kiln.device.system.Trials;
import kiln.device.system.Verdict;
import kiln.io.disk.Folders;

/**
 * Runs every command's examples on a device, and compares the results with the Java engine's. Each
 * example is a step, named as in {@code label 2}. The argument is the device's name and a folder
 * for the examples' files, on a line each.
 */
@Internal
public final class SelfTest implements Trial {
  /** The step before the examples. */
  public static final String START = "its start";

  /** An example may have many kernels to build. */
  private static final int PATIENCE_FACTOR = 4;

  /** Tests a device in a child process, so that a crash costs only the example that caused it. */
  public static List<Verdict> of(Device device, Job job) {
    List<String> verbs = new ArrayList<>(Catalogue.titles().keySet());
    try {
      Path folder = Files.createTempDirectory("kiln-self-test");
      try {
        return Trials.run(
            new SelfTest(),
            device.name() + "\n" + folder.toAbsolutePath(),
            Collections.emptyList(),
            PATIENCE_FACTOR * Trials.patienceSeconds(),
            (step, soFar) -> {
              job.checkCancelled();
              job.progress(Math.max(0, verbs.indexOf(verbOf(step))) / (double) verbs.size());
            });
      } finally {
        Folders.delete(folder);
      }
    } catch (IOException e) {
      throw new KilnException("The self-test cannot use Java's temporary folder: " + e + ".");
    }
  }

  public static String verbOf(String step) {
    return step.split(" ")[0];
  }

  @Override
  public void run(String argument, Steps steps) {
    String[] lines = argument.split("\n", 2);
    // Each further hang would take minutes.
    if (steps.verdicts().stream().anyMatch(verdict -> verdict.kind() == Verdict.Kind.HUNG)
        || !steps.attempt(START, () -> Probe.test(find(lines[0])))) {
      return;
    }
    Execution execution = Execution.on(find(lines[0]));
    for (String verb : Catalogue.titles().keySet()) {
      int number = 0;
      for (Example example : Description.of(verb).examples()) {
        String step = verb + " " + ++number;
        if (example.runsInMemory() && !steps.isDecided(step)) {
          Path folder = Paths.get(lines[1], step);
          steps.attempt(step, () -> compare(verb, example, folder, execution));
        }
      }
    }
  }

  private static Device find(String name) {
    return Devices.all().stream()
        .filter(device -> device.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new Steps.Untested("The process that tests it did not find it."));
  }

  private static void compare(String verb, Example example, Path folder, Execution execution) {
    Map<String, double[]> expected;
    try {
      example.writeFiles(Files.createDirectories(folder));
      expected = results(verb, example, folder, Execution.cpu());
    } catch (IOException | RuntimeException e) {
      throw new Steps.Untested("The Java engine cannot run it either: " + e + ".");
    }
    Map<String, double[]> found = results(verb, example, folder, execution);
    expected.forEach(
        (name, values) -> {
          Optional<String> difference =
              ExampleResults.difference(name, values, found.get(name), example.tolerance());
          if (difference.isPresent()) {
            throw new KilnException(difference.get());
          }
        });
  }

  private static Map<String, double[]> results(
      String verb, Example example, Path folder, Execution execution) {
    Description command = Description.of(verb);
    example.applyTo(command.keys(), folder);
    command.keys().images().forEach(image -> image.setCalibration(null));
    return ExampleResults.of(command.perform(execution, Monitor.NONE));
  }
}
