package kiln.io;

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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.KilnException;

/** Which binary belongs to which ENVI header, by the ways in which cameras name them. */
@Internal
public final class EnviNames {
  private static final String HEADER = ".hdr";

  /** What follows the header's stem in a binary's name, the likeliest first. */
  private static final List<String> BINARY =
      Arrays.asList(
          "", ".img", ".dat", ".raw", ".bil", ".bip", ".bsq", ".hyspex", ".bin", ".cube", ".cue",
          ".spec", ".float", ".envi");

  /** Files that lie beside a cube under its name, and are not its binary. */
  private static final Pattern OTHER =
      Pattern.compile(
          ".*\\.(hdr|tiff?|png|jpe?g|gif|bmp|p[bgp]m|fits?|dcm|avi|zip|roi|txt|csv|json|xml|log"
              + "|sta|enp|ovr|aux|prj|lcf|times|nav|mat|npy|h5|pdf|czi|nd2|lif|lsm|oib|oir|ims)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private EnviNames() {}

  public static boolean isHeader(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(HEADER);
  }

  /** The file itself if it is a header, else the header beside it, if it can be a binary. */
  public static Optional<Path> headerOf(Path file) {
    if (isHeader(file)) {
      return Optional.of(file);
    }
    String name = file.getFileName().toString();
    if (OTHER.matcher(name).matches()) {
      return Optional.empty();
    }
    String unzipped = name.replaceFirst("(?i)\\.gz$", "");
    for (String stem : Arrays.asList(name, unzipped, withoutExtension(unzipped))) {
      for (String extension : Arrays.asList(HEADER, ".HDR", ".Hdr")) {
        if (Files.isRegularFile(file.resolveSibling(stem + extension))) {
          return Optional.of(file.resolveSibling(stem + extension));
        }
      }
    }
    return Optional.empty();
  }

  /** Whether a file's name ends as cameras end those of their binaries. */
  public static boolean hasBinaryExtension(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return BINARY.stream().anyMatch(extension -> !extension.isEmpty() && name.endsWith(extension));
  }

  /** Any file's name without its extension, or without both in {@code cube.bil.hdr}. */
  public static String baseName(Path file) {
    boolean twice = (isHeader(file) || file.toString().endsWith(".gz")) && namesItsBinary(file);
    return twice ? withoutExtension(stem(file)) : stem(file);
  }

  /** The binary that Kiln writes: {@code a.img} for {@code a.hdr}, {@code a.bil} for a.bil.hdr. */
  public static Path binaryToWrite(Path header) {
    return header.resolveSibling(stem(header) + (namesItsBinary(header) ? "" : ".img"));
  }

  /** The binary of a header. Among several, one of the size that the header gives comes first. */
  static Path binaryOf(Path header, boolean byKiln, BigInteger bytes) throws IOException {
    if (byKiln && Files.isRegularFile(binaryToWrite(header))) {
      return binaryToWrite(header);
    }
    List<Path> found = new ArrayList<>();
    for (String extension : BINARY) {
      for (String ending :
          Arrays.asList(extension, extension.toUpperCase(Locale.ROOT), extension + ".gz")) {
        found.add(header.resolveSibling(stem(header) + ending));
      }
    }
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

  /** Files with the header's stem in any letter case and any extension that are large enough. */
  private static List<Path> underOtherExtensions(Path header, BigInteger bytes) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> folder = Files.newDirectoryStream(header.getParent())) {
      for (Path file : folder) {
        String name = file.getFileName().toString();
        boolean named =
            name.equalsIgnoreCase(stem(header))
                || withoutExtension(name).equalsIgnoreCase(stem(header));
        if (named && !OTHER.matcher(name).matches() && Files.isRegularFile(file)) {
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
    String name = binary.getFileName().toString();
    return !name.equalsIgnoreCase(stem(header))
        && Files.isRegularFile(binary.resolveSibling(name + HEADER));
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
