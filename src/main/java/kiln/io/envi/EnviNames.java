package kiln.io.envi;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kiln.core.KilnException;

/** Which binary belongs to which ENVI header, by the ways in which cameras name them. */
final class EnviNames {
  private static final Pattern GZIP = Pattern.compile("(?i)\\.gz$");

  static final String HEADER = ".hdr";

  /** What follows the header's stem in a binary's name, the likeliest first. */
  private static final List<String> BINARY =
      Arrays.asList(
          "", ".img", ".dat", ".raw", ".bil", ".bip", ".bsq", ".hyspex", ".bin", ".cube", ".cue",
          ".spec", ".float", ".flt", ".envi");

  /** Files that lie beside a cube under its name, and are not its binary. */
  private static final Pattern OTHER =
      Pattern.compile(
          ".*\\.(hdr|tiff?|png|jpe?g|gif|bmp|p[bgp]m|fits?|dcm|avi|zip|roi|txt|csv|json|xml|log"
              + "|sta|enp|ovr|aux|prj|lcf|times|nav|mat|npy|h5|pdf|czi|nd2|lif|lsm|oib|oir|ims"
              + "|zarr|svs|ndpi|scn|btf|tf[28]|stk|vsi)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private EnviNames() {}

  static boolean isHeader(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(HEADER);
  }

  /** The file itself if it is a header, else the header beside it, if it can be a binary. */
  static Optional<Path> headerOf(Path file) {
    return headerOf(file, Files::isRegularFile);
  }

  /** As {@link #headerOf(Path)}, among the files that exist by some other test. */
  static Optional<Path> headerOf(Path file, Predicate<Path> exists) {
    return isHeader(file)
        ? Optional.of(file)
        : headersFor(file).stream().filter(exists).findFirst();
  }

  /** The names of the headers whose cubes a new file could disturb. */
  static List<Path> headersNear(Path file) {
    return isHeader(file) ? headersOfStems(file.resolveSibling(stem(file))) : headersFor(file);
  }

  /** Whether a header's search for its binary would come upon a file. */
  static boolean mayBeBinaryOf(Path file, Path header, Predicate<Path> exists) {
    List<Path> usual = usualBinaries(header);
    return file.resolveSibling(header.getFileName()).equals(header)
        && (usual.contains(file) || hasStemOf(file, header) && usual.stream().noneMatch(exists))
        && !belongsToAnother(file, header, exists);
  }

  private static List<Path> headersFor(Path binary) {
    boolean other = OTHER.matcher(binary.getFileName().toString()).matches();
    return other ? Collections.emptyList() : headersOfStems(binary);
  }

  private static List<Path> headersOfStems(Path file) {
    String name = file.getFileName().toString();
    String unzipped = GZIP.matcher(name).replaceFirst("");
    List<Path> headers = new ArrayList<>();
    for (String stem : Arrays.asList(name, unzipped, withoutExtension(unzipped))) {
      for (String extension : Arrays.asList(HEADER, ".HDR", ".Hdr")) {
        headers.add(file.resolveSibling(stem + extension));
      }
    }
    return headers;
  }

  /** Whether a file's name ends as cameras end those of their binaries. */
  static boolean hasBinaryExtension(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return BINARY.stream().anyMatch(extension -> !extension.isEmpty() && name.endsWith(extension));
  }

  /** The base of a name with two extensions, such as {@code cube.bil.hdr} or cube.bil.gz. */
  static Optional<String> withoutBothExtensions(Path file) {
    boolean twice = (isHeader(file) || file.toString().endsWith(".gz")) && namesItsBinary(file);
    return twice ? Optional.of(withoutExtension(stem(file))) : Optional.empty();
  }

  /** The binary that Kiln writes: {@code a.img} for {@code a.hdr}, {@code a.bil} for a.bil.hdr. */
  static Path binaryToWrite(Path header) {
    return header.resolveSibling(stem(header) + (namesItsBinary(header) ? "" : ".img"));
  }

  /** The binary of a header. Among several, one of the size that the header gives comes first. */
  static Path binaryOf(Path header, boolean byKiln, BigInteger bytes) throws IOException {
    if (byKiln && Files.isRegularFile(binaryToWrite(header))) {
      return binaryToWrite(header);
    }
    List<Path> found = usualBinaries(header);
    found.removeIf(file -> !Files.isRegularFile(file) || belongsToAnother(file, header));
    if (found.isEmpty()) {
      found = underOtherExtensions(header, bytes);
    }
    if (found.isEmpty()) {
      throw new KilnException(
          "its binary file is missing. Kiln looked for "
              + stem(header)
              + " with no extension, with .img, .dat, .raw, .bil, .bip or .bsq, and with others");
    }
    return found.stream().filter(file -> size(file).equals(bytes)).findFirst().orElse(found.get(0));
  }

  private static List<Path> usualBinaries(Path header) {
    List<Path> names = new ArrayList<>();
    for (String extension : BINARY) {
      for (String ending :
          Arrays.asList(extension, extension.toUpperCase(Locale.ROOT), extension + ".gz")) {
        names.add(header.resolveSibling(stem(header) + ending));
      }
    }
    return names;
  }

  private static boolean hasStemOf(Path file, Path header) {
    String name = file.getFileName().toString();
    return (name.equalsIgnoreCase(stem(header)) || stem(file).equalsIgnoreCase(stem(header)))
        && !OTHER.matcher(name).matches();
  }

  /** Files with the header's stem in any letter case and any extension that are large enough. */
  private static List<Path> underOtherExtensions(Path header, BigInteger bytes) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> folder = Files.newDirectoryStream(header.getParent())) {
      for (Path file : folder) {
        if (hasStemOf(file, header) && Files.isRegularFile(file)) {
          found.add(file);
        }
      }
    }
    Collections.sort(found);
    return found.stream()
        .filter(file -> size(file).compareTo(bytes) >= 0 && !belongsToAnother(file, header))
        .collect(Collectors.toList());
  }

  /** Whether a file such as {@code a.bil} has {@code a.bil.hdr}, while the header is a.hdr. */
  private static boolean belongsToAnother(Path binary, Path header) {
    return belongsToAnother(binary, header, Files::isRegularFile);
  }

  private static boolean belongsToAnother(Path binary, Path header, Predicate<Path> exists) {
    String name = binary.getFileName().toString();
    return !name.equalsIgnoreCase(stem(header))
        && exists.test(binary.resolveSibling(name + HEADER));
  }

  private static boolean namesItsBinary(Path header) {
    return hasBinaryExtension(header.resolveSibling(stem(header)));
  }

  private static BigInteger size(Path file) {
    return BigInteger.valueOf(file.toFile().length());
  }

  private static String stem(Path header) {
    return withoutExtension(header.getFileName().toString());
  }

  private static String withoutExtension(String name) {
    int dot = name.lastIndexOf('.');
    return dot > 0 ? name.substring(0, dot) : name;
  }
}
