package kiln.io;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.io.disk.Glob;

/**
 * The images of a folder or glob in natural order, in which {@code z2.tif} comes before {@code
 * z10.tif}. Of a folder, only those with its commonest extension count, since previews and masks
 * often lie beside the planes.
 */
@Internal
public final class ImageList {
  private static final Pattern PART = Pattern.compile("0*(\\d+)|(?s:.)");

  private final Path base;
  private final List<Path> files;
  private final List<String> notes = new ArrayList<>();

  /**
   * Lists the images.
   *
   * @throws KilnException if there are none
   */
  public ImageList(String folderOrGlob) {
    Optional<ImageSearch> search = ImageSearch.of(folderOrGlob);
    files = search.isPresent() ? search.get().find(null, other -> {}) : new ArrayList<>();
    search.map(ImageSearch::notes).ifPresent(notes::addAll);
    if (files.isEmpty()) {
      throw new KilnException(
          ("Cannot read " + folderOrGlob + ": ")
              + (new File(folderOrGlob).isDirectory()
                  ? "it is a folder with no images of a kind that Kiln knows."
                  : "no file matches it.")
              + (notes.isEmpty() ? "" : " " + notes.get(0)));
    }
    base = search.get().base();
    Map<Path, String> keys = new HashMap<>();
    files.forEach(file -> keys.put(file, sortKey(base.relativize(file))));
    files.sort(Comparator.<Path, String>comparing(keys::get).thenComparing(Path::toString));
    if (search.get().isWholeFolder()) {
      keepCommonestKind();
    }
  }

  /** Whether a text is a glob, or a folder that is not itself an image. It may have no images. */
  public static boolean isFolderOrGlob(String text) {
    File named = new File(text);
    return named.isDirectory()
        ? !Formats.of(named.toPath()).isPresent()
        : Glob.of(text).isPresent();
  }

  /** Whether a text is a folder or glob that has images. Any text may be asked about. */
  public static boolean isList(String text) {
    try {
      return isFolderOrGlob(text) && ImageSearch.of(text).filter(ImageSearch::findsAny).isPresent();
    } catch (KilnException unsearchable) {
      return false;
    }
  }

  /** The folder itself, or that in which a glob starts. */
  public Path base() {
    return base;
  }

  public List<Path> files() {
    return Collections.unmodifiableList(files);
  }

  /** A sentence on any images that were left out. */
  public List<String> notes() {
    return Collections.unmodifiableList(notes);
  }

  private void keepCommonestKind() {
    Map<String, List<Path>> kinds = new LinkedHashMap<>();
    Set<Path> sidecars = Sidecars.among(files);
    files.stream()
        .filter(file -> !sidecars.contains(file))
        .forEach(file -> kinds.computeIfAbsent(kindOf(file), kind -> new ArrayList<>()).add(file));
    List<Path> kept = Collections.max(kinds.values(), Comparator.comparing(List::size));
    files.removeAll(new HashSet<>(kept));
    if (!files.isEmpty()) {
      notes.add(
          ("Only the " + kindOf(kept.get(0)) + " files of " + base + " are taken, and not ")
              + (files.size() + " such as " + files.get(0).getFileName() + ". A pattern such as")
              + (" FOLDER/*" + kindOf(files.get(0)) + " chooses others."));
    }
    files.clear();
    files.addAll(kept);
  }

  private static String kindOf(Path file) {
    String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
    return name.substring(name.lastIndexOf('.')).replace(".tiff", ".tif").replace(".jpeg", ".jpg");
  }

  /** Text whose plain order is the natural one: each number has its count of digits before it. */
  private static String sortKey(Path relative) {
    StringBuilder key = new StringBuilder();
    String text = relative.toString().replace(File.separatorChar, '\0');
    Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
    while (part.find()) {
      String digits = part.group(1);
      key.append(digits == null ? part.group() : "0" + (char) digits.length() + digits);
    }
    return key.toString();
  }
}
