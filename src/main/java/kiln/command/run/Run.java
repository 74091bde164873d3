package kiln.command.run;

import ij.ImagePlus;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import kiln.command.keys.Keys;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Monitor;
import kiln.core.Numbers;
import kiln.core.Table;
import kiln.device.Execution;
import kiln.imagej.ClosedImages;
import kiln.imagej.file.ImageFiles;
import kiln.io.Formats;
import kiln.io.disk.Staging;
import kiln.io.table.TableFiles;

/**
 * One run of a command: where it computes, and where its results go. Declare outputs before the
 * work, so that a bad path fails at once.
 */
@Internal
public final class Run implements AutoCloseable {
  private final Keys keys;
  private final Execution execution;
  private final Job job;
  private final Outcome.Unsaved unsaved;
  private final Outcome outcome = new Outcome();
  private final Staging staging = Formats.staging();
  private final List<ImageOutput> images = new ArrayList<>();

  public Run(Keys keys, Execution execution, Monitor monitor, Outcome.Unsaved unsaved) {
    this.keys = keys;
    this.unsaved = unsaved;
    this.execution = execution.withMonitor(new DeviceRecorder(monitor));
    job = Job.onHost(monitor);
    // Commands that only read and write never start an engine.
    print("device", "cpu");
    keys.images().forEach(image -> ImageFiles.filesOf(image).forEach(staging::protectImage));
    keys.images().forEach(image -> ImageFiles.warningsOf(image).forEach(job::notice));
    ClosedImages.startReading();
  }

  public Execution execution() {
    return execution;
  }

  /** A job for host work around the operation. It also takes notices. */
  public Job job() {
    return job.quiet();
  }

  /** A job for a command's main work, if no engine does it. It counts as progress. */
  public Job progress() {
    return job;
  }

  /** Whether a result with this file key will be saved or shown, and so is worth making. */
  public boolean wants(File file) {
    return file != null || unsaved != Outcome.Unsaved.DROP;
  }

  /** As {@link #wants} for a picture that is drawn only for people, such as a plot or a legend. */
  public boolean wantsPicture(File file) {
    return file != null || unsaved == Outcome.Unsaved.KEEP;
  }

  /** Whether to draw a picture beside a main result. If only that has a file, it is left out. */
  public boolean wantsPictureBeside(File picture, File main) {
    return picture != null || main == null && wantsPicture(null);
  }

  /** Declares an image result, saved if there is a file. It counts once its sink is created. */
  public ImageOutput image(String title, File file) {
    ImageOutput output = new ImageOutput(title, file, staging, wants(file));
    images.add(output);
    return output;
  }

  /** Declares a table, saved if there is a file. Hand the table to what this returns. */
  public Consumer<Table> table(String title, File file) {
    if (file == null) {
      return table -> outcome.tables().put(title, table);
    }
    TableFiles.checkFormat(file.toPath());
    Path partial = save(file);
    return table -> TableFiles.write(table, partial, job());
  }

  /** As {@link #table} for a table that is never shown. Without a file it is dropped. */
  public Consumer<Table> tableIfSaved(String title, File file) {
    return file == null ? unsaved -> {} : table(title, file);
  }

  /** Declares any other file. Write to the path that this returns. */
  public Path save(File file) {
    return staging.stage(file.toPath());
  }

  /** Declares a file that the command reads, so that no later output replaces it. */
  public Path load(File file) {
    staging.protect(file.toPath());
    return file.toPath();
  }

  /** Shows a finished picture, such as a plot. */
  public void show(ImagePlus picture) {
    images.add(ImageOutput.finished(picture));
  }

  /** Adds something to do only when results are shown, such as putting an overlay on an input. */
  public void onShow(Runnable effect) {
    outcome.effects().add(effect);
  }

  /** Sets a value that the shell prints and macros can read. */
  public void print(String name, String value) {
    outcome.values().put(name, value);
  }

  public void print(String name, double value) {
    print(name, Numbers.format(value));
  }

  /** Adds a line of text for people. */
  public void say(String line) {
    outcome.lines().add(line);
  }

  public Outcome finish() {
    String macroLine = keys.macroLine();
    for (ImageOutput output : images) {
      output.finish(macroLine, job()).ifPresent(outcome.images()::add);
    }
    job.checkCancelled();
    outcome.files().addAll(staging.commit());
    return outcome;
  }

  @Override
  public void close() {
    try {
      images.forEach(ImageOutput::close);
      keys.images().forEach(ImageFiles::release);
    } finally {
      ClosedImages.endReading();
      staging.close();
    }
  }

  /** Passes everything on, and prints the device that did the work. */
  private final class DeviceRecorder implements Monitor {
    private final Monitor monitor;

    DeviceRecorder(Monitor monitor) {
      this.monitor = monitor;
    }

    @Override
    public void started(String device) {
      print("device", device);
      monitor.started(device);
    }

    @Override
    public void progress(double fraction) {
      monitor.progress(fraction);
    }

    @Override
    public void notice(String message) {
      monitor.notice(message);
    }

    @Override
    public boolean isCancelled() {
      return monitor.isCancelled();
    }
  }
}
