package kiln.device.system;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import kiln.core.Internal;

/**
 * What earlier starts found out about one subject: the installed drivers, or a device. It is kept
 * in up to three small files, of which the first that applies counts:
 *
 * <ol>
 *   <li>The failures of the whole self-test. They hold until Kiln's code changes.
 *   <li>That a probe passed. That holds for good.
 *   <li>The failures of a probe. They hold for an hour, and only on their machine, since the cause
 *       may pass and the nodes of a cluster share the folder.
 * </ol>
 *
 * <p>Tasks that probe at once need no lock: files appear by renaming, and no probe undoes a
 * self-test. A file has a line that says when it applies, a line for each failure, an empty line,
 * and the subject. Where the cache folder cannot be written, it goes to the temporary folder.
 */
@Internal
public final class Verdicts {
  private static final long RECENT_MILLIS = 60 * 60 * 1000;
  private static final String SELF_TEST = "self-test";
  private static final String PASSED = "passed";
  private static final String RECENT = "recent";

  private final String subject;

  /** {@code subject} holds all that would call for a new probe if it changed. */
  public Verdicts(String subject) {
    this.subject = subject;
  }

  /** The failures, which are none after a pass. It is null if a probe is due. */
  public List<Verdict> recall() {
    try {
      String[] lines = read(SELF_TEST);
      if (lines != null && lines[0].equals(kilnsCode())) {
        return failuresIn(lines);
      }
      if (read(PASSED) != null) {
        return Collections.emptyList();
      }
      lines = read(RECENT);
      String prefix = lines == null ? null : host().concat(" ");
      if (lines == null || !lines[0].startsWith(prefix)) {
        return null;
      }
      long age = System.currentTimeMillis() - Long.parseLong(lines[0].substring(prefix.length()));
      return Math.abs(age) < RECENT_MILLIS ? failuresIn(lines) : null;
    } catch (IllegalArgumentException damaged) {
      return null;
    }
  }

  public void keepProbe(List<Verdict> failures) {
    if (failures.isEmpty()) {
      write(PASSED, "always", failures);
    } else {
      write(RECENT, host() + " " + System.currentTimeMillis(), failures);
    }
  }

  public void keepSelfTest(List<Verdict> failures) {
    if (failures.isEmpty()) {
      keepProbe(failures);
      delete(SELF_TEST);
    } else {
      write(SELF_TEST, kilnsCode(), failures);
    }
  }

  /** Makes a probe due. */
  public void forgetProbe() {
    delete(PASSED);
    delete(RECENT);
  }

  private static List<Verdict> failuresIn(String[] lines) {
    List<Verdict> failures = new ArrayList<>();
    for (int i = 1; i < lines.length; i++) {
      failures.add(Verdict.parse(lines[i]));
    }
    return failures;
  }

  /** The lines above the subject, or null if no file ends with it. */
  private String[] read(String kind) {
    String ending = "\n\n".concat(subject);
    for (File file : places(kind)) {
      try {
        if (file.isFile()) {
          String text = new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8);
          if (text.endsWith(ending)) {
            return text.substring(0, text.length() - ending.length()).split("\n");
          }
        }
      } catch (IOException | InvalidPathException unreadable) {
        continue;
      }
    }
    return null;
  }

  private void write(String kind, String when, List<Verdict> failures) {
    StringBuilder text = new StringBuilder(when).append('\n');
    for (Verdict failure : failures) {
      text.append(failure.line()).append('\n');
    }
    byte[] bytes = text.append('\n').append(subject).toString().getBytes(StandardCharsets.UTF_8);
    for (File file : places(kind)) {
      try {
        file.getParentFile().mkdirs();
        CacheFolder.replace(file.toPath(), bytes);
        return;
      } catch (IOException | InvalidPathException unwritable) {
        continue;
      }
    }
  }

  private void delete(String kind) {
    for (File file : places(kind)) {
      file.delete();
    }
  }

  private File[] places(String kind) {
    String name = Integer.toHexString(subject.hashCode()) + "." + kind;
    String owner = System.getProperty("user.name") + CacheFolder.name();
    return new File[] {
      new File(CacheFolder.name() + "/verdicts", name),
      new File(
          System.getProperty("java.io.tmpdir"),
          "kiln-" + Integer.toHexString(owner.hashCode()) + "-" + name)
    };
  }

  /** The machine's name on Linux or Windows. Java's own way to get it may ask a name server. */
  private static String host() {
    try {
      return Files.readAllLines(new File("/proc/sys/kernel/hostname").toPath()).toString();
    } catch (IOException notLinux) {
      return String.valueOf(System.getenv("COMPUTERNAME"));
    }
  }

  /** A checksum of Kiln's jar, or of the kernels in a folder of classes. */
  private static String kilnsCode() {
    try {
      Path home = ChildProcess.homeOf(Verdicts.class).toPath();
      CRC32 checksum = new CRC32();
      try (Stream<Path> tree =
          Files.walk(Files.isDirectory(home) ? home.resolve("kernels") : home)) {
        for (Path file : tree.filter(Files::isRegularFile).sorted().collect(Collectors.toList())) {
          checksum.update(Files.readAllBytes(file));
        }
      }
      return Long.toHexString(checksum.getValue());
    } catch (IOException notInAFile) {
      return "unknown";
    }
  }
}
