package kiln.app;

import ij.plugin.PlugIn;
import ij.plugin.frame.Editor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import kiln.app.dialog.Chooser;
import kiln.core.Internal;
import kiln.core.UsageException;

/** Kiln Example Macros: opens one of the macros that are packed in the jar in ImageJ's editor. */
@Internal
public final class Examples implements PlugIn {
  private static final String TITLE = "Kiln Example Macros";
  private static final String FOLDER = "kiln/macros";
  private static final String FIRST = "tour.ijm";

  @Override
  public void run(String unused) {
    Bridge.guarded(
        (options, scripted, recording) -> {
          UsageException.require(!scripted, TITLE + " is for people: it only opens an editor.");
          Map<String, String> macros = all();
          Chooser.ask(TITLE, macros.keySet(), FIRST, name -> summary(macros.get(name)))
              .ifPresent(
                  name ->
                      new Editor(30, 110, 0, Editor.MONOSPACED + Editor.MENU_BAR + Editor.RUN_BAR)
                          .create(name, macros.get(name)));
        });
  }

  /** Each macro's text by its file name. */
  static SortedMap<String, String> all() {
    try {
      Path home =
          Paths.get(Examples.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(home)) {
        return read(home.resolve(FOLDER));
      }
      try (FileSystem jar = FileSystems.newFileSystem(home, (ClassLoader) null)) {
        return read(jar.getPath(FOLDER));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The first sentence of the comment that a macro starts with, or "". */
  static String summary(String macro) {
    StringBuilder comment = new StringBuilder();
    for (String line : macro.split("\\R")) {
      if (!line.startsWith("//")) {
        break;
      }
      comment.append(line.substring(2).trim()).append(' ');
    }
    return comment.toString().split("(?<=\\.) ")[0].trim();
  }

  private static SortedMap<String, String> read(Path folder) throws IOException {
    SortedMap<String, String> macros = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.ijm")) {
      for (Path file : files) {
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        macros.put(file.getFileName().toString(), text);
      }
    }
    return macros;
  }
}
