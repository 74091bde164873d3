package kiln.app.batch;

import java.nio.file.Paths;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.app.batch.BatchRecord.Status;
import kiln.command.Catalogue;
import kiln.command.KilnCommand;
import kiln.command.MacroCommand;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.command.run.Failure;
import kiln.command.run.Outcome;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.core.UsageException;
import kiln.device.DeviceUnusableException;
import kiln.imagej.macro.Workspace;

/**
 * Kiln Batch: one command on many files. A few files are under way at once, so that the reading of
 * one, the computing of another and the writing of a third overlap.
 */
@Internal
public final class Batch {
  public static final String VERB = Catalogue.BATCH;
  public static final String TITLE = "Kiln Batch";
  public static final String DESCRIPTION = "Runs a command on every file of a folder or a pattern";

  /** Starts the note that a process gives once, on whichever file comes first. */
  private static final String ENGINE_NOTE = "Kiln runs on its Java engine.";

  /** About how many times its size a file takes in the heap, with its results. */
  private static final int EXPANSION = 8;

  private final BatchOptions batch;
  private final BatchPlan plan;
  private final Monitor monitor;
  private final Consumer<String> failures;
  private final boolean usesScreen;
  private final BatchLanes lanes;
  private final BatchRecord[] records;
  private final AtomicInteger finished = new AtomicInteger();
  private final AtomicInteger skipped = new AtomicInteger();

  /** Where a macro runs, or null for any other command. */
  private Workspace workspace;

  private Batch(BatchOptions batch, Monitor monitor, Consumer<String> failures) {
    this.batch = batch;
    this.monitor = monitor;
    this.failures = failures;
    plan = new BatchPlan(batch);
    usesScreen = plan.usesScreen();
    lanes = new BatchLanes(usesScreen || batch.runsMacro() ? 1 : batch.jobs(), monitor);
    records = new BatchRecord[plan.files().size()];
  }

  /**
   * Runs the files and writes the manifest and the tables. A bad file does not make this throw:
   * {@link BatchReport#check} does that.
   *
   * @param options the batch's keys and its command's. A null value is a bare key.
   * @param failures takes a line for each file that fails, when it fails, from any thread
   */
  public static BatchReport run(
      Map<String, String> options, Monitor monitor, Consumer<String> failures) {
    return new Batch(new BatchOptions(options), monitor, failures).run();
  }

  /**
   * What a batch would do. It throws for whatever would keep it from starting, and writes nothing.
   */
  public static BatchOutline outline(Map<String, String> options) {
    return new BatchOutline(new BatchOptions(options));
  }

  /** The commands that can run in a batch: those whose input is an image, and a macro. */
  public static Set<String> verbs() {
    return Stream.concat(Catalogue.titles().keySet().stream(), Stream.of(Catalogue.MACRO))
        .filter(BatchOptions::takesImage)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Where a key of a command saves its result if it is left out, or "". */
  public static String defaultFile(String verb, Key key) {
    if (!key.has(Role.MAIN)) {
      return "";
    }
    if (key.has(Role.SAVES_TABLE)) {
      return key.name() + key.extension();
    }
    return "{sub}/{name}-"
        + (key.has(Role.SAVES_IMAGE) ? verb + ".tif" : key.name() + key.extension());
  }

  private BatchReport run() {
    plan.prepare();
    plan.notes().forEach(monitor::notice);
    if (usesScreen && batch.asksForJobs()) {
      monitor.notice(
          "'jobs' is ignored: files that share an open image or ROIs run one at a time.");
    }
    if (batch.runsMacro() && batch.asksForJobs()) {
      monitor.notice(
          "'jobs' is ignored: ImageJ runs one macro at a time. Shards run side by side.");
    }
    try (Workspace opened = batch.runsMacro() && !batch.merge() ? Workspace.open() : null) {
      workspace = opened;
      processAll();
    }
    BatchReport report = new BatchReport(batch, plan, Arrays.asList(records), skipped.get());
    report.notes().forEach(monitor::notice);
    report.write(Job.onHost(monitor).quiet());
    return report;
  }

  private void processAll() {
    // Files run alone until one succeeds. That builds the kernels, and finds any wrong option.
    int next = 0;
    for (boolean proven = false; next < records.length && !proven; next++) {
      int before = skipped.get();
      process(next, true);
      proven = skipped.get() == before && records[next].status() == Status.DONE;
    }
    lanes.run(next, records.length, index -> process(index, false));
  }

  private void process(int index, boolean first) {
    lanes.checkCancelled();
    BatchFile file = plan.files().get(index);
    String fingerprint = file.fingerprint();
    BatchLedger ledger = plan.ledger();
    if ((batch.merge() || !batch.redo() && !usesScreen) && ledger.isDone(file, fingerprint)) {
      records[index] = ledger.records().get(file.id());
      skipped.incrementAndGet();
    } else if (batch.merge()) {
      records[index] =
          ledger.current(file, fingerprint).orElse(BatchRecord.notRun(whyNotRun(file)));
    } else {
      records[index] = attempt(file, fingerprint, first);
    }
    monitor.progress(finished.incrementAndGet() / (double) records.length);
  }

  private String whyNotRun(BatchFile file) {
    return plan.ledger().records().containsKey(file.id())
        ? "It was run with other keys or by another version of Kiln, or its files have changed."
        : "";
  }

  private BatchRecord attempt(BatchFile file, String fingerprint, boolean first) {
    BatchLedger ledger = plan.ledger();
    Listener listener = new Listener();
    plan.userFiles().makeRoom(file, listener::notice);
    Map<String, String> earlier = ledger.earlierStamps(file);
    ledger.putStarted(file, fingerprint, earlier);
    Map<String, String> values;
    try {
      values = performWithRoom(file, listener);
    } catch (RuntimeException | OutOfMemoryError e) {
      if (e instanceof CancellationException
          || first && skipped.get() == 0 && e instanceof UsageException) {
        ledger.putUnfinished(file, Status.STARTED, fingerprint, listener.notes(), earlier);
        throw e;
      }
      String error = new Failure(e).message();
      failures.accept(file.name() + ": " + error);
      String message = (error + " " + listener.notes()).trim();
      return ledger.putUnfinished(file, Status.FAILED, fingerprint, message, earlier);
    }
    return ledger.putDone(file, fingerprint, listener.notes(), values);
  }

  /** A file that runs out of memory beside others is tried once more, alone. */
  private Map<String, String> performWithRoom(BatchFile file, Monitor listener) {
    try {
      return lanes.withRoom(EXPANSION * file.bytes(), () -> perform(file, listener));
    } catch (OutOfMemoryError | DeviceUnusableException e) {
      return lanes.withRoom(Long.MAX_VALUE, () -> perform(file, listener));
    }
  }

  private Map<String, String> perform(BatchFile file, Monitor listener) {
    Optional<String> problem = file.problem();
    if (problem.isPresent()) {
      throw new KilnException(problem.get());
    }
    KilnCommand command = Catalogue.create(batch.verb());
    try {
      Keys.of(command).parse(file.options());
      Map<String, String> values = command.perform(listener, Outcome.Unsaved.DROP).values();
      if (workspace != null && "0".equals(values.get(MacroCommand.IMAGES))) {
        plan.userFiles().setAside(Paths.get(file.options().get("output")), listener::notice);
      }
      return values;
    } finally {
      if (workspace != null) {
        workspace.clear();
      }
    }
  }

  /** Follows one file. */
  private final class Listener implements Monitor {
    private final Set<String> own = new LinkedHashSet<>();

    @Override
    public synchronized void notice(String message) {
      if (message.startsWith(ENGINE_NOTE)) {
        monitor.notice(message);
      } else {
        own.add(message);
      }
    }

    @Override
    public boolean isCancelled() {
      return lanes.isCancelled();
    }

    /** The file's notes, on one line. */
    synchronized String notes() {
      return String.join(" ", own).replaceAll("\\R+", " ");
    }
  }
}
