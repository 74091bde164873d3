package kiln.bench;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.io.disk.RawFile;

/** Runs a script of {@code bench/peers} on Kiln's inputs, which it passes as raw files. */
final class PythonPeers {
  private static final String PYTHON = System.getenv().getOrDefault("PYTHON", "python3");

  private final Bench bench;
  private final Map<String, BlockSource> shared = new LinkedHashMap<>();

  PythonPeers(Bench bench) {
    this.bench = bench;
  }

  /** Hands over an image, which the script reads with {@code load(name)}. */
  PythonPeers share(String name, BlockSource image) {
    shared.put(name, image);
    return this;
  }

  /** Hands over a matrix of doubles, or one row. */
  PythonPeers share(String name, double[]... rows) {
    double[] all = Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray();
    return share(name, Planes.wrap(Shape.of(rows[0].length, rows.length), PixelType.FLOAT64, all));
  }

  /** Takes the script's times and checks, if it can run. A script that crashes fails the run. */
  void run(String script, String... arguments) throws IOException {
    if (!canRun(bench)) {
      return;
    }
    try (Folder folder = new Folder()) {
      shared.forEach((name, image) -> write(folder, name, image));
      List<String> line = line(script);
      line.add(folder.path.toString());
      line.add(bench.hasDevice() ? "device" : Bench.JAVA_ENGINE);
      line.addAll(Arrays.asList(arguments));
      Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
      try (BufferedReader lines =
          new BufferedReader(
              new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
        lines.lines().forEach(this::take);
      }
      if (process.waitFor() != 0) {
        bench.report.unfinished.add(script + ".py ended with status " + process.exitValue());
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }

  /** Whether peers are wanted, and there is a Python with NumPy to run them. */
  static boolean canRun(Bench bench) {
    if (!bench.wantsPeers()) {
      return false;
    }
    try {
      if (new ProcessBuilder(PYTHON, "-c", "import numpy").start().waitFor() == 0) {
        return true;
      }
      System.out.println("The Python peers are left out: NumPy is not installed.");
    } catch (IOException | InterruptedException e) {
      System.out.println("The Python peers are left out: " + e.getMessage());
    }
    return false;
  }

  /** The command line for a script of {@code bench/peers}, to which its arguments can be added. */
  static List<String> line(String script) {
    Path file = Paths.get(System.getProperty("kiln.bench", "bench"), "peers", script + ".py");
    return new ArrayList<>(Arrays.asList(PYTHON, "-B", "-u", file.toAbsolutePath().toString()));
  }

  /** Writes {@code NAME.TYPE.SIZES.raw}, with the sizes fastest first. */
  private static void write(Folder folder, String name, BlockSource image) {
    String sizes =
        Arrays.stream(image.shape().sizes())
            .mapToObj(Long::toString)
            .collect(Collectors.joining("x"));
    String type = image.type().name().toLowerCase(Locale.ROOT);
    Path file = folder.resolve(String.join(".", name, type, sizes, "raw"));
    try (RawFile raw = RawFile.create(file, image.shape(), image.type())) {
      Blocks.copy(image, raw, Job.unwatched());
    }
  }

  private void take(String line) {
    if (!line.startsWith("{")) {
      System.out.println(line);
      return;
    }
    Message message = new Gson().fromJson(line, Message.class);
    if (message.correct != null) {
      bench.check(message.row, new Check(message.correct, message.text));
    } else if (message.ms == null) {
      bench.note(message.row, message.peer, message.text);
      bench.note(Bench.onJava(message.row), message.peer, message.text);
    } else if (message.host) {
      bench.recordOnHost(message.row, message.peer, message.ms);
    } else {
      bench.record(message.row, message.peer, message.ms);
    }
  }

  /** A line from {@code harness.py}: a check, a note or a time. */
  private static final class Message {
    String row;
    String peer;
    Boolean correct;
    String text;
    Double ms;
    boolean host;
  }
}
