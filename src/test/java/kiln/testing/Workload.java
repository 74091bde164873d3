package kiln.testing;

import ij.ImagePlus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import kiln.command.Description;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.forms.ExampleResults;
import kiln.command.keys.Key;
import kiln.command.keys.Role;
import kiln.command.run.Outcome;
import kiln.core.Monitor;
import kiln.core.Samples;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.imagej.Pixels;

/** One example of a command, in its host form or a device form. Many threads can run it at once. */
public final class Workload {
  private final String verb;
  private final Example example;
  private final Path folder;
  private final String form;

  /** An example whose files are in a folder. {@code form} is null for the host form. */
  Workload(String verb, Example example, Path folder, String form) {
    this.verb = verb;
    this.example = example;
    this.folder = folder;
    this.form = form;
  }

  public Example example() {
    return example;
  }

  /** The device form's name, or null. */
  public String form() {
    return form;
  }

  public Workload inHostForm() {
    return new Workload(verb, example, folder, null);
  }

  /** All the numbers of {@link #results}. */
  public double[] run(Execution execution) {
    return run(execution, Monitor.NONE);
  }

  /** The same, with a monitor that may cancel. */
  public double[] run(Execution execution, Monitor monitor) {
    return results(execution, monitor).values().stream().flatMapToDouble(Arrays::stream).toArray();
  }

  /**
   * Each image's size and pixels, each column of numbers and each printed number, by name. The Java
   * engine has no device images, so it always runs the host form.
   */
  public Map<String, double[]> results(Execution execution, Monitor monitor) {
    Description command = prepared();
    Map<String, double[]> results = new LinkedHashMap<>();
    Outcome outcome =
        form == null || execution.device() == null
            ? command.perform(execution, monitor)
            : runOnDevice(command, execution.withMonitor(monitor), results);
    results.putAll(ExampleResults.of(outcome));
    return results;
  }

  @Override
  public String toString() {
    String images = String.join(" ", example.images().keySet());
    return ((form == null ? verb : "Ext.Kiln_" + form) + " " + images + " " + example.options())
        .trim();
  }

  /** Whether the command computes on an engine, and does not merely read and write. */
  boolean startsEngine() {
    AtomicBoolean started = new AtomicBoolean();
    Monitor watcher =
        new Monitor() {
          @Override
          public void started(String device) {
            started.set(true);
          }
        };
    prepared().perform(Execution.cpu(), watcher);
    return started.get();
  }

  /** This example in each device form that takes exactly its images, and all its other keys. */
  Stream<Workload> inDeviceForms() {
    Description command = prepared();
    Set<String> hostOnly = new HashSet<>(command.keys().changed().keySet());
    command.keys().with(Role.ON_DEVICE).forEach(key -> hostOnly.remove(key.name()));
    // Such flags only turn further results on or off, which a device form lacks in any case.
    command.keys().with(Role.NOT_PREVIEWED).stream()
        .filter(key -> key.kind() == Key.Kind.FLAG)
        .forEach(key -> hostOnly.remove(key.name()));
    return command.deviceCalls().stream()
        .map(DeviceCall::form)
        .filter(each -> hostOnly.equals(new HashSet<>(imageKeys(command, each))))
        .map(each -> new Workload(verb, example, folder, each.name()));
  }

  /** A command with the example's keys. Its images lose their scale, as device images have none. */
  private Description prepared() {
    Description command = Description.of(verb);
    example.applyTo(command.keys(), folder);
    command.keys().images().forEach(image -> image.setCalibration(null));
    return command;
  }

  private Outcome runOnDevice(
      Description command, Execution execution, Map<String, double[]> results) {
    DeviceCall call = command.deviceCall(form);
    try (Scope scope = execution.open()) {
      List<DeviceImage> images = new ArrayList<>();
      for (String key : imageKeys(command, call.form())) {
        images.add(
            scope.upload(
                ExampleResults.asVolume(Pixels.of((ImagePlus) command.keys().get(key).get()))));
      }
      if (call.form().hasDestination()) {
        Samples destination = call.destinationFor(images);
        images.add(scope.create(destination.shape(), destination.type()));
      }
      Outcome outcome = call.run(scope, images);
      if (call.form().hasDestination()) {
        ExampleResults.addImage(results, 0, scope.download(call.destination()));
      }
      return outcome;
    }
  }

  private static List<String> imageKeys(Description command, DeviceForm form) {
    List<String> keys = new ArrayList<>(form.inputs());
    keys.set(0, command.keys().inputImage().get().name());
    return keys;
  }
}
