package kiln.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.UsageException;
import kiln.io.array.MatFormat;
import kiln.io.array.NpyFormat;
import kiln.io.bioformats.BioFormats;
import kiln.io.disk.Staging;
import kiln.io.envi.EnviFormat;
import kiln.io.image.Companions;
import kiln.io.image.FileProbe;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageFormat;
import kiln.io.image.ImageWriter;
import kiln.io.image.InfoJson;
import kiln.io.image.InfoText;
import kiln.io.image.OutputFormat;
import kiln.io.image.OwnFields;
import kiln.io.image.Selectors;
import kiln.io.tiff.TiffFormat;
import kiln.io.zarr.ZarrFormat;

/** The image formats that Kiln knows. Every question about an image file's format is asked here. */
@Internal
public final class Formats {
  /** A file belongs to the first format that recognises it. The last takes any file. */
  private static final List<ImageFormat> ALL =
      Arrays.asList(
          new ZarrFormat(),
          new NpyFormat(),
          new MatFormat(),
          new TiffFormat(),
          new EnviFormat(), // Known by a header beside it, so formats with a signature go above.
          new BioFormats(),
          imageJ());

  private Formats() {}

  /** The format of a file or folder, if it has one. */
  public static Optional<ImageFormat> of(Path file) {
    FileProbe probe = new FileProbe(file);
    for (ImageFormat format : ALL) {
      if (format.recognises(probe)) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  /**
   * Opens a file, or a folder or glob of files as one stack. It is the caller who applies {@code
   * #values}.
   */
  public static ImageFile open(Selectors named) {
    Selectors own = check(named).without(Selectors.CHANNEL);
    if (ImageList.isFolderOrGlob(named.path())) {
      Selectors each = own.without(Selectors.AXES);
      ImageList list = new ImageList(named.path());
      return ChosenPlanes.of(new StackOfFiles(list, path -> open(each.on(path))), named);
    }
    ImageFormat format = formatToOpen(named.file());
    own.check(selectorsOf(Collections.singletonList(format)));
    for (String part : Arrays.asList(Selectors.SERIES, Selectors.LEVEL)) {
      if (!format.selectors().contains(part)) {
        named.index(part, 1);
      }
    }
    boolean knowsAxes = format.selectors().contains(Selectors.AXES);
    return ChosenPlanes.of(format.open(own), knowsAxes ? named.without(Selectors.AXES) : named);
  }

  /** The number of images in a file. It is 1 for one that cannot be opened. */
  public static int seriesCount(Selectors named) {
    try {
      if (!formatToOpen(named.file()).selectors().contains(Selectors.SERIES)) {
        return 1;
      }
      try (ImageFile file = open(named.without(Selectors.CHANNEL).without(Selectors.LEVEL))) {
        return file.seriesCount();
      }
    } catch (RuntimeException reportedOnReading) {
      return 1;
    }
  }

  /** The name by which people know a file's format. */
  public static String nameOf(Path file) {
    return formatToOpen(file).nameOf(new FileProbe(file));
  }

  /** Refuses selectors after an input's path that no format takes, and malformed numbers. */
  public static Selectors check(Selectors named) {
    for (String number : Arrays.asList(Selectors.SERIES, Selectors.LEVEL, Selectors.CHANNEL)) {
      named.index(number, Integer.MAX_VALUE);
    }
    return named.check(selectorsOf(ALL));
  }

  /** Whether a search of a folder takes a file of this name for an image. */
  public static boolean hasImageExtension(String name) {
    for (ImageFormat format : ALL) {
      if (endingLength(name, format.extensions()) > 0) {
        return true;
      }
    }
    return false;
  }

  /** A file's name without its extension, which may be double as in {@code cube.bil.hdr}. */
  public static String baseName(Path file) {
    String name = file.getFileName().toString();
    int end = name.lastIndexOf('.');
    for (ImageFormat format : ALL) {
      end = Math.min(end, name.length() - endingLength(name, format.extensions()));
    }
    return askCompanions(rules -> rules.baseName(file))
        .orElse(end > 0 ? name.substring(0, end) : name);
  }

  /** The file that stands for the image to which a file belongs: a header, say, or else itself. */
  public static Path mainFile(Path file) {
    return file.getFileName() == null
        ? file
        : askCompanions(rules -> rules.mainFile(file)).orElse(file);
  }

  /** The files that make up the image to which a file belongs. Any other file is alone. */
  public static List<Path> filesOf(Path file) {
    return askCompanions(rules -> rules.mainFile(file).map(main -> rules.filesOf(file)))
        .orElse(Collections.singletonList(file));
  }

  /** A sentence for a file that nothing opens, if it may have lost its companion. */
  public static Optional<String> adviceOn(Path file) {
    return askCompanions(rules -> rules.adviceOn(file));
  }

  /** A staging that also keeps its new files from changing how the images beside them read. */
  public static Staging staging() {
    return new Staging(
        (targets, images) -> {
          for (Companions rules : companions()) {
            rules.checkTargets(targets, images);
          }
        });
  }

  /** Every way to write an image. */
  private static List<OutputFormat> outputs() {
    List<OutputFormat> outputs = new ArrayList<>();
    for (ImageFormat format : ALL) {
      outputs.addAll(format.outputs());
    }
    return outputs;
  }

  /** The format that an output's name chooses. Selectors may follow the name. */
  public static OutputFormat outputFor(Path target) {
    OutputFormat format = byExtension(split(target).path());
    if (format == null) {
      List<String> known = outputs().stream().map(Formats::describe).collect(Collectors.toList());
      String last = known.remove(known.size() - 1);
      throw new UsageException(
          ("An image is saved as " + String.join(", ", known) + " or " + last)
              + (", not as " + target.getFileName() + "."));
    }
    return format;
  }

  /** Stages an image's files in the format that the target's name chooses. */
  public static ImageWriter create(Path target, Staging staging) {
    OutputFormat format = outputFor(target);
    return format.create(split(target).check(format.selectors()), staging);
  }

  /** The files that saving under a name makes, that file first. It need not be an image's. */
  public static List<Path> filesToWrite(Path target) {
    Selectors named = split(target);
    OutputFormat format = byExtension(named.path());
    return format == null ? Collections.singletonList(target) : format.filesFor(named.file());
  }

  /** For a message: the formats that hold a type exactly, as in "ENVI (.hdr)". */
  public static String holding(PixelType type) {
    return outputs().stream()
        .filter(format -> format.holds(type))
        .map(format -> format.name() + " (" + format.extensions().get(0) + ")")
        .sorted()
        .collect(Collectors.joining(" or "));
  }

  /** The texts in which an open image may keep what its file said. */
  public static List<InfoText> infoTexts() {
    List<InfoText> texts = new ArrayList<>();
    for (ImageFormat format : ALL) {
      format.infoText().ifPresent(texts::add);
    }
    texts.add(new InfoJson());
    return texts;
  }

  /** The text in which an open image keeps an info that has these fields. */
  public static InfoText infoTextFor(OwnFields fields) {
    for (ImageFormat format : ALL) {
      if (format.name().equals(fields.format()) && format.infoText().isPresent()) {
        return format.infoText().get();
      }
    }
    return new InfoJson();
  }

  private static ImageFormat formatToOpen(Path file) {
    Optional<ImageFormat> format = of(file);
    if (!format.isPresent()) {
      String cause = Files.exists(file) ? "permission is denied" : "there is no such file";
      throw new KilnException("Cannot read " + file + ": " + cause + ".");
    }
    return format.get();
  }

  /** An output's path and selectors. Text that ends in an extension is all path. */
  private static Selectors split(Path target) {
    boolean whole = byExtension(target.toString()) != null;
    return whole ? Selectors.none(target) : Selectors.of(target.toString());
  }

  /** The output with the longest extension that a name ends in, or null. */
  private static OutputFormat byExtension(String name) {
    OutputFormat best = null;
    int longest = 0;
    for (OutputFormat format : outputs()) {
      int length = endingLength(name, format.extensions());
      if (length > longest) {
        best = format;
        longest = length;
      }
    }
    return best;
  }

  /** The length of the longest of some extensions that a name ends in, in any letter case, or 0. */
  private static int endingLength(String name, List<String> extensions) {
    String lower = name.toLowerCase(Locale.ROOT);
    int longest = 0;
    for (String extension : extensions) {
      longest = Math.max(longest, lower.endsWith(extension) ? extension.length() : 0);
    }
    return longest;
  }

  private static String describe(OutputFormat format) {
    return format.extensions().get(0) + " (" + format.name() + ")";
  }

  private static Set<String> selectorsOf(List<ImageFormat> formats) {
    Set<String> names =
        new LinkedHashSet<>(
            Arrays.asList(Selectors.SERIES, Selectors.LEVEL, Selectors.CHANNEL, Selectors.AXES));
    for (ImageFormat format : formats) {
      names.addAll(format.selectors());
    }
    names.add(Selectors.VALUES);
    return names;
  }

  private static List<Companions> companions() {
    List<Companions> all = new ArrayList<>();
    for (ImageFormat format : ALL) {
      format.companions().ifPresent(all::add);
    }
    return all;
  }

  /** The first answer that any format's rules give. */
  private static <T> Optional<T> askCompanions(Function<Companions, Optional<T>> question) {
    for (Companions rules : companions()) {
      Optional<T> answer = question.apply(rules);
      if (answer.isPresent()) {
        return answer;
      }
    }
    return Optional.empty();
  }

  /** What ImageJ itself reads and writes. It is found by name, since it lives in a layer above. */
  private static ImageFormat imageJ() {
    try {
      return (ImageFormat)
          Class.forName("kiln.imagej.file.ImageJFormat").getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
