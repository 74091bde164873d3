package kiln.io.array;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.io.disk.FileErrors;
import kiln.io.image.Axes;
import kiln.io.image.FileProbe;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageFormat;
import kiln.io.image.Selectors;

/** MATLAB's .mat files of versions 4 to 7, of which one variable is the image. */
@Internal
public final class MatFormat implements ImageFormat {
  private static final String VARIABLE = "variable";
  private static final String EXTENSION = ".mat";

  /** MATLAB's images have rows, columns, and then colours or bands. */
  private static final List<String> USUAL_AXES = Arrays.asList("y", "yx", "yxc", "yxcz", "yxczt");

  /** Where a header has its version, and two letters that show the byte order. */
  private static final int MARK = 124;

  private static final int MOST_LISTED = 12;

  @Override
  public String name() {
    return "MATLAB";
  }

  @Override
  public List<String> extensions() {
    return Collections.singletonList(EXTENSION);
  }

  /** Version 4 has no signature, so it is known by its name. */
  @Override
  public boolean recognises(FileProbe file) {
    return file.has(0, "MATLAB ") && (hasVersion(file, '\1') || hasVersion(file, '\2'))
        || file.isFile() && file.path().toString().toLowerCase(Locale.ROOT).endsWith(EXTENSION);
  }

  @Override
  public ImageFile open(Selectors named) {
    Path file = named.file().toAbsolutePath();
    return FileErrors.whileReading(file, () -> open(file, named));
  }

  @Override
  public List<String> selectors() {
    return Arrays.asList(VARIABLE, Axes.SELECTOR);
  }

  private static ImageFile open(Path file, Selectors named) throws IOException {
    FileProbe start = new FileProbe(file);
    if (hasVersion(start, '\2') || start.has(0, "\u0089HDF")) {
      throw new IOException(
          "it is a MATLAB 7.3 (HDF5) file, which Kiln reads once it is saved with '-v7'");
    }
    if (start.has(0, "# ")) {
      throw new IOException(
          "it is in Octave's text format, which Kiln reads once it is saved with '-v7'");
    }
    boolean version4 = !hasVersion(start, '\1') && !start.has(0, "MATLAB");
    MatVariable variable = choose(MatContents.of(file, version4), named.value(VARIABLE));
    if (variable.other != null) {
      throw new IOException(
          "its variable '"
              + variable.name
              + "' is "
              + variable.other
              + ", not an array of real numbers");
    }
    Axes axes = Axes.choose(named, variable.sizes, "", USUAL_AXES);
    variable.checkLength();
    return new ArrayFile(
        file,
        axes,
        variable.sizes.length,
        true,
        variable.type,
        shape -> variable.samples(file, shape));
  }

  private static MatVariable choose(List<MatVariable> all, Optional<String> name)
      throws IOException {
    List<MatVariable> fitting =
        all.stream()
            .filter(each -> name.map(String::trim).map(each.name::equals).orElse(each.isImage()))
            .collect(Collectors.toList());
    if (fitting.size() == 1) {
      return fitting.get(0);
    }
    if (fitting.isEmpty()) {
      String wanted =
          name.map(text -> "variable '" + text + "'")
              .orElse("array of real numbers with two or more axes");
      throw new IOException("it has no " + wanted + (all.isEmpty() ? "" : ", only " + list(all)));
    }
    throw new IOException(
        "it holds several arrays, so '#variable=' must name one of " + list(fitting));
  }

  private static String list(List<MatVariable> variables) {
    return variables.stream()
            .limit(MOST_LISTED)
            .map(
                each ->
                    each.name
                        + " ("
                        + (each.other != null ? each.other : Axes.describe(each.sizes))
                        + ")")
            .collect(Collectors.joining(", "))
        + (variables.size() > MOST_LISTED ? " and more" : "");
  }

  private static boolean hasVersion(FileProbe file, char version) {
    return file.has(MARK, "\0" + version + "IM") || file.has(MARK, version + "\0MI");
  }
}
