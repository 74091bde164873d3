package kiln.command.run;

import ij.ImagePlus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kiln.core.Internal;
import kiln.core.Table;

/** What a command produced. */
@Internal
public final class Outcome {
  /** The counts of faults, which a command need not print if it found none. */
  public static final List<String> LEFT_OUT_IF_ZERO =
      Collections.unmodifiableList(Arrays.asList("dead", "saturated"));

  /** What becomes of results that have no file key. */
  public enum Unsaved {
    /** They are returned, to be shown. */
    KEEP,
    /** They are returned to a program, which has no use for plots and legends. */
    KEEP_DATA,
    /** Nobody will see them, as in the shell, so they need not be made. */
    DROP
  }

  private final Map<String, String> values = new LinkedHashMap<>();
  private final List<ImagePlus> images = new ArrayList<>();
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final List<Runnable> effects = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();

  /** The {@code name=value} pairs, {@code device} first. */
  public Map<String, String> values() {
    return values;
  }

  /** The images to show. The first is the main result. */
  public List<ImagePlus> images() {
    return images;
  }

  /** The tables to show, by title. The first is the main result. */
  public Map<String, Table> tables() {
    return tables;
  }

  /** What else to do on showing, such as putting an overlay on an input. */
  public List<Runnable> effects() {
    return effects;
  }

  /** The files that were saved. */
  public List<Path> files() {
    return files;
  }

  /** Text for people to read: on standard output, or in ImageJ's log. */
  public List<String> lines() {
    return lines;
  }
}
