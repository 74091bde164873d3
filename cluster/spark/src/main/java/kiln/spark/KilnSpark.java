package kiln.spark;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import kiln.app.Shell;
import kiln.command.Catalogue;
import kiln.command.KilnCommand;
import kiln.command.keys.Keys;
import kiln.command.run.Failure;
import kiln.command.run.Outcome;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.core.UsageException;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;

/** The command line: {@code kiln-spark VERB master=URL block=N key=value ...}. */
public final class KilnSpark {
  private static final String HELP =
      String.join(
          System.lineSeparator(),
          "kiln-spark VERB [master=URL] [block=N] key=value ...",
          "Runs label, measure, flat-field or divide on one Zarr image across a Spark cluster.",
          "  master  Spark's master. By default that of spark-submit, else local[*]",
          "  block   A block's side in pixels, rounded up to whole chunks. By default "
              + Request.BLOCK,
          "The other keys are the verb's own: see kiln VERB --help.");

  private KilnSpark() {}

  public static void main(String[] arguments) {
    System.setProperty("java.awt.headless", "true");
    System.exit(run(KilnSpark::connect, System.out, System.err, arguments));
  }

  /**
   * Returns the exit status: 0 on success, 1 on failure, 2 on wrong usage.
   *
   * @param connector starts Spark for a master, which may be null, once all keys have passed
   */
  static int run(
      Function<String, JavaSparkContext> connector,
      PrintStream out,
      PrintStream err,
      String... arguments) {
    if (Arrays.asList(arguments).contains("--help") || Arrays.asList(arguments).contains("-h")) {
      out.println(HELP);
      return 0;
    }
    try {
      UsageException.require(arguments.length > 0, "Name a command. See kiln-spark --help.");
      perform(connector, out, err, arguments);
      return 0;
    } catch (Exception | OutOfMemoryError e) {
      // Scala throws SparkException without declaring it.
      Failure failure = new Failure(explained(e));
      err.println(failure.line());
      return failure.status();
    }
  }

  private static void perform(
      Function<String, JavaSparkContext> connector,
      PrintStream out,
      PrintStream err,
      String[] arguments) {
    Map<String, String> options =
        Shell.options(Arrays.asList(arguments).subList(1, arguments.length));
    String master = take(options, "master");
    Request request = new Request(arguments[0], take(options, "block"), options);
    KilnCommand command = Catalogue.create(arguments[0]);
    Keys keys = Keys.of(command);
    keys.parse(options);
    keys.check();
    if (isLocal(master)) {
      // Elsewhere only the executors can tell whether they have the device.
      request.execution(Monitor.NONE);
    }
    Set<String> notes = new LinkedHashSet<>();
    Monitor monitor =
        new Monitor() {
          @Override
          public synchronized void notice(String message) {
            notes.add(message);
          }
        };
    try (SparkCluster cluster = new SparkCluster(request, () -> connector.apply(master))) {
      Outcome outcome = command.performOn(cluster, monitor);
      outcome.values().put("device", cluster.reports().devices());
      notes.addAll(cluster.reports().notes());
      notes.forEach(note -> err.println("note: " + note));
      outcome.values().forEach((name, value) -> out.println(name + "=" + value));
    }
  }

  private static String take(Map<String, String> options, String key) {
    UsageException.require(
        !options.containsKey(key) || options.get(key) != null, "'" + key + "' needs a value.");
    return options.remove(key);
  }

  private static boolean isLocal(String master) {
    String chosen = master == null ? System.getProperty("spark.master", "local") : master;
    return chosen.matches("local(\\[.*)?");
  }

  private static JavaSparkContext connect(String master) {
    SparkConf settings = new SparkConf().setIfMissing("spark.app.name", "Kiln");
    if (master != null) {
      settings.setMaster(master);
    }
    settings.setIfMissing("spark.master", "local[*]");
    if (isLocal(master)) {
      // One machine needs no port that others can reach.
      settings.setIfMissing("spark.driver.host", "127.0.0.1");
      settings.setIfMissing("spark.ui.enabled", "false");
    } else if (!settings.contains("spark.jars")) {
      settings.setJars(JavaSparkContext.jarOfClass(KilnSpark.class));
    }
    return new JavaSparkContext(settings);
  }

  /** Kiln's own error if a task met one, or else the first line of Spark's. */
  private static Throwable explained(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof KilnException) {
        return cause;
      }
    }
    return thrown instanceof SparkException
        ? new KilnException("Spark failed: " + thrown.getMessage().split("\\R")[0], thrown)
        : thrown;
  }
}
