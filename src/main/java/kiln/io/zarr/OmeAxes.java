package kiln.io.zarr;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.image.Axes;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;

/** The names, units and scales of axes, in OME-Zarr's words and in Kiln's. */
final class OmeAxes {
  /** Each unit's name in OME-Zarr, and a pattern whose first choice is its name in ImageJ. */
  private static final String[][] TIME_UNITS = {
    {"second", "sec|s|secs|seconds?"},
    {"millisecond", "ms|msec|milliseconds?"},
    {"microsecond", "\u00b5s|[u\u00b5\u03bc]s(ec)?|microseconds?"},
    {"nanosecond", "ns|nsec|nanoseconds?"},
    {"minute", "min|mins|minutes?"},
    {"hour", "hour|h|hrs?|hours"},
    {"day", "day|d|days"}
  };

  private static final List<String> LENGTH_UNITS =
      Arrays.asList(
          "picometer",
          "angstrom",
          "nanometer",
          "micrometer",
          "millimeter",
          "centimeter",
          "meter",
          "kilometer",
          "inch",
          "foot");

  /** For each of {@link Shape}'s axes, its type and the names that writers give it. */
  private static final String[][] KINDS = {
    {"space", "x|lon|longitude|cols?|columns?|width"},
    {"space", "y|lat|latitude|rows?|height"},
    {"channel", "c|ch|channels?|bands?|wavelengths?"},
    {"space", "z|depth|slices?|planes?"},
    {"time", "t|time|frames?"}
  };

  private OmeAxes() {}

  /**
   * A letter for each of a list of axes, which are names or OME's objects. An axis of an unknown
   * name takes the first free letter of its type, from the fastest axis on.
   */
  static String letters(List<Json> axes) {
    char[] letters = new char[axes.size()];
    for (int i = 0; i < letters.length; i++) {
      String name = axes.get(i).get("name").or(axes.get(i)).text("").toLowerCase(Locale.ROOT);
      for (int axis = 0; axis < KINDS.length; axis++) {
        letters[i] = name.matches(KINDS[axis][1]) ? Axes.LETTERS.charAt(axis) : letters[i];
      }
    }
    for (int i = letters.length - 1; i >= 0; i--) {
      // OME-Zarr allows one axis of any other type in place of the channels.
      String type = axes.get(i).get("type").text("").replaceFirst("^(?!space$|time$).*", "channel");
      for (int axis = 0; axis < KINDS.length && letters[i] == 0; axis++) {
        char letter = Axes.LETTERS.charAt(axis);
        if (KINDS[axis][0].equals(type) && new String(letters).indexOf(letter) < 0) {
          letters[i] = letter;
        }
      }
    }
    return new String(letters);
  }

  /** Adds the spacings that a dataset's transformations give, followed by its image's. */
  static ImageInfo withSpacings(ImageInfo plain, Axes axes, int rank, Json image, Json dataset) {
    double[] scale = new double[rank];
    double[] shift = new double[rank];
    Arrays.fill(scale, 1);
    List<Json> steps = dataset.get("coordinateTransformations").items();
    steps.addAll(image.get("coordinateTransformations").items());
    for (Json step : steps) {
      if (step.get("scale").exists()) {
        double[] factors = step.get("scale").numbers(rank);
        Arrays.setAll(scale, i -> scale[i] * factors[i]);
        Arrays.setAll(shift, i -> shift[i] * factors[i]);
      } else if (step.get("translation").exists()) {
        double[] offsets = step.get("translation").numbers(rank);
        Arrays.setAll(shift, i -> shift[i] + offsets[i]);
      }
    }
    List<Json> described = image.get("axes").items();
    ImageInfo info = plain;
    for (int axis : new int[] {Shape.X, Shape.Y, Shape.SLICE, Shape.FRAME}) {
      int i = axes.positionOf(axis);
      if (i >= 0 && scale[i] != 0 && Double.isFinite(scale[i])) {
        String unit = i < described.size() ? described.get(i).get("unit").text("") : "";
        double step = Math.abs(scale[i]);
        if (axis != Shape.FRAME) {
          double origin = 0 - shift[i] / scale[i];
          info = info.withSpacing(axis, new Spacing(step, new Length(1, unit).unit(), origin));
        } else if (!unit.isEmpty() || step != 1) {
          info = info.withSpacing(axis, new Spacing(step, timeUnit(unit, false)));
        }
      }
    }
    return info;
  }

  /** OME's description of one of an image's axes. */
  static Map<String, Object> describe(ImageInfo info, int axis) {
    Map<String, Object> json =
        Json.object("name", Axes.LETTERS.substring(axis, axis + 1), "type", KINDS[axis][0]);
    Length step = new Length(1, info.spacing(axis).unit());
    if (axis != Shape.CHANNEL && !step.isInPixels() && isStep(info.spacing(axis).step())) {
      json.put(
          "unit",
          axis == Shape.FRAME
              ? timeUnit(info.spacing(axis).unit(), true)
              : LENGTH_UNITS.stream()
                  .filter(name -> step.in(name) == 1)
                  .findFirst()
                  .orElse(step.unit()));
    }
    return json;
  }

  /** The transformations of a level, along some of an image's axes. */
  static List<Object> transformations(ImageInfo info, int[] axes, int level) {
    double[] scale = new double[axes.length];
    double[] shift = new double[axes.length];
    for (int i = 0; i < axes.length; i++) {
      Spacing spacing = info.spacing(axes[i]);
      double step = axes[i] != Shape.CHANNEL && isStep(spacing.step()) ? spacing.step() : 1;
      double factor = axes[i] <= Shape.Y ? Math.scalb(1.0, level) : 1;
      // A mean lies in the middle of the pixels that it covers, and a label on the first of them.
      double first = info.isLabels() ? 0 : (factor - 1) / 2;
      scale[i] = step * factor;
      shift[i] = (first - (Double.isFinite(spacing.origin()) ? spacing.origin() : 0)) * step;
    }
    List<Object> steps = new ArrayList<>();
    steps.add(Json.object("type", "scale", "scale", scale));
    if (Arrays.stream(shift).anyMatch(offset -> offset != 0)) {
      steps.add(Json.object("type", "translation", "translation", shift));
    }
    return steps;
  }

  private static boolean isStep(double step) {
    return step > 0 && Double.isFinite(step);
  }

  private static String timeUnit(String name, boolean forOme) {
    for (String[] unit : TIME_UNITS) {
      if (name.trim().toLowerCase(Locale.ROOT).matches(unit[1])) {
        return forOme ? unit[0] : unit[1].split("\\|")[0];
      }
    }
    return name.isEmpty() ? "frame" : name;
  }
}
