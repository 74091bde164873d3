package kiln.io.tiff;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.io.disk.FileErrors;
import kiln.io.disk.TextBytes;
import kiln.io.image.FileProbe;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.TiffFile;

/** The OME-XML of a set of files, from a file's description or from the companion that it names. */
final class OmeXml {
  static final String COMPANION = ".companion.ome";

  private static final Pattern ROOT = Pattern.compile("<(\\w++:)?+OME[\\s>]");

  private final Element root;
  private final FileSet files;
  private final Map<String, Path> companions = new HashMap<>();

  /** The file that holds the XML. */
  private final Path home;

  /** The one file name in XML that has no UUID, which is its home's before any renaming, or "". */
  private final String ownName;

  private OmeXml(Element root, FileSet files, Path home) {
    this.root = root;
    this.files = files;
    this.home = home;
    Set<String> names = references().map(uuid -> uuid.get("FileName")).collect(Collectors.toSet());
    names.remove("");
    ownName =
        names.size() == 1 && !isCompanion(home) && root.get("UUID").isEmpty()
            ? names.iterator().next()
            : "";
  }

  /** The XML that describes a TIFF file, if it has any. */
  static Optional<OmeXml> of(TiffFile file, FileSet files) {
    String text = file.first().description(OmeXml::isOme);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    Element root = parse(text, files);
    String elsewhere = root.first("BinaryOnly").get("MetadataFile");
    if (!elsewhere.isEmpty()) {
      return Optional.of(in(files.companion(elsewhere), files));
    }
    return Optional.of(new OmeXml(root, files, file.path())).filter(ome -> !ome.images().isEmpty());
  }

  /** The XML that a file holds itself, as all its text or as a TIFF's description. */
  static OmeXml in(Path path, FileSet files) {
    String text;
    if (TiffFile.hasSignature(new FileProbe(path))) {
      text = files.tiff(path).first().description(OmeXml::isOme);
    } else if (path.toFile().length() > TiffFile.MOST_BYTES) {
      throw files.fault("its metadata is too large for the heap");
    } else {
      try {
        text = TextBytes.decode(Files.readAllBytes(path));
      } catch (IOException e) {
        throw FileErrors.reading(path, e);
      }
    }
    OmeXml ome = new OmeXml(parse(text, files), files, path);
    if (ome.images().isEmpty()) {
      throw files.fault("the OME-XML in " + path.getFileName() + " describes no image");
    }
    return ome;
  }

  static boolean isCompanion(Path path) {
    return String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT).endsWith(COMPANION);
  }

  static boolean isOme(String description) {
    return description.trim().startsWith("<") && ROOT.matcher(description).find();
  }

  FileSet files() {
    return files;
  }

  List<Element> images() {
    return root.all("Image");
  }

  /** Whether any image has a page's size. Tools that crop or scale a file may keep its old XML. */
  boolean fits(Directory page) {
    return images().stream()
        .map(image -> image.first("Pixels"))
        .anyMatch(
            pixels ->
                pixels.number("SizeX", 0) == page.width()
                    && pixels.number("SizeY", 0) == page.height());
  }

  /** The file that holds the planes of a TiffData element. */
  Path fileOf(Element uuid) {
    String name = uuid.get("FileName");
    boolean same = !uuid.text().isEmpty() && uuid.text().equals(root.get("UUID"));
    if (isCompanion(home)) {
      return name.isEmpty() ? files.named() : companions.computeIfAbsent(name, files::companion);
    }
    return name.isEmpty() || name.equals(ownName) || same
        ? home
        : companions.computeIfAbsent(name, files::companion);
  }

  /** The UUID element of each TiffData element, which may have nothing. */
  Stream<Element> references() {
    return images().stream()
        .flatMap(image -> image.first("Pixels").all("TiffData").stream())
        .map(data -> data.first("UUID"));
  }

  private static Element parse(String text, FileSet files) {
    return Element.parse(
            text,
            "OME",
            "BinaryOnly",
            "Image",
            "Description",
            "StageLabel",
            "Pixels",
            "Channel",
            "TiffData",
            "UUID",
            "Plane")
        .orElseThrow(() -> files.fault("its OME-XML is damaged, or declares a document type"));
  }
}
