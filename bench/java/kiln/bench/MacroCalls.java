package kiln.bench;

import ij.IJ;
import ij.ImagePlus;
import ij.Menus;
import ij.WindowManager;
import ij.measure.ResultsTable;
import ij.process.ImageProcessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Hashtable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A fresh ImageJ with an open image, in which a macro line is timed several times. As in Fiji, the
 * JVM has none of the launcher's flags, and none of Kiln's classes is loaded before the first call.
 */
public final class MacroCalls {
  private static final int LATER_CALLS = 9;
  private static final double PATIENCE_MS = 2500;

  private MacroCalls() {}

  /** Takes an image file and a line. It prints the times, and what the last call left. */
  public static void main(String[] words) throws ReflectiveOperationException {
    Class.forName("net.imagej.patcher.LegacyInjector").getMethod("preinit").invoke(null);
    Thread.currentThread().setName("Run$_Macro$");
    Calls.time(words[0], words[1]);
    System.exit(0);
  }

  /** A hash of a plane of labels, to be summed over the planes. */
  static long hash(int z, int[] labels) {
    return (z + 1L) * Arrays.hashCode(labels);
  }

  /** This stands apart, since ImageJ must be patched before any of its classes is loaded. */
  public static final class Calls {
    private static final List<Double> TIMES = new ArrayList<>();
    private static long start;

    private Calls() {}

    private static void time(String file, String line) {
      IJ.runMacro("run('Set Measurements...', 'area centroid perimeter bounding fit shape')");
      @SuppressWarnings("unchecked") // ImageJ's table has no type arguments.
      Hashtable<String, String> commands = Menus.getCommands();
      commands.put("Kiln Label", "kiln.app.Bridge(\"label\")");
      commands.put("Kiln SIFT Detect", "kiln.app.Bridge(\"sift\")");
      String here = "call('" + Calls.class.getName();
      IJ.runMacro(
          String.join(
              "\n",
              "open(getArgument());",
              "input = getImageID();",
              "do {",
              "  if (getImageID() != input) close();",
              "  selectImage(input);",
              here + ".start');",
              line + ";",
              "} while (" + here + ".stop') == 'again');"),
          file);
    }

    /** The macro calls this before the line. */
    public static void start() {
      start = System.nanoTime();
    }

    /** The macro calls this after the line, and learns whether to go on. */
    public static String stop() {
      TIMES.add((System.nanoTime() - start) / 1e6);
      double[] later = TIMES.stream().skip(1).mapToDouble(time -> time).toArray();
      if (later.length < LATER_CALLS && Arrays.stream(later).sum() < PATIENCE_MS) {
        return "again";
      }
      System.out.println("first=" + TIMES.get(0));
      System.out.println("later=" + Stopwatch.median(later));
      System.out.println("rows=" + ResultsTable.getResultsTable().size());
      System.out.println("hash=" + hashOf(WindowManager.getCurrentImage()));
      return "done";
    }

    private static long hashOf(ImagePlus result) {
      return IntStream.range(0, result.getStackSize())
          .parallel()
          .mapToLong(
              z -> {
                ImageProcessor plane = result.getStack().getProcessor(z + 1);
                int[] labels = new int[plane.getPixelCount()];
                Arrays.setAll(labels, i -> (int) plane.getf(i));
                return hash(z, labels);
              })
          .sum();
    }
  }
}
