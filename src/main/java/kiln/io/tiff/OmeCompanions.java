package kiln.io.tiff;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import kiln.core.KilnException;
import kiln.io.image.Companions;

/** The files of an OME-TIFF set, for which the first one that its XML lists stands. */
final class OmeCompanions implements Companions {
  private static final Pattern OME_NAME = Pattern.compile("(?s).*\\.ome(\\.\\w+)?");

  @Override
  public Optional<Path> mainFile(Path file) {
    List<Path> files = filesOf(file);
    return files.size() > 1 ? Optional.of(files.get(0)) : Optional.empty();
  }

  @Override
  public List<Path> filesOf(Path file) {
    Set<Path> all = new LinkedHashSet<>();
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    if (OME_NAME.matcher(name).matches() && Files.isRegularFile(file)) {
      try (FileSet files = new FileSet(file)) {
        Optional<OmeXml> xml =
            OmeXml.isCompanion(file)
                ? Optional.of(OmeXml.in(file, files))
                : OmeXml.of(files.tiff(file), files);
        xml.ifPresent(ome -> ome.references().map(ome::fileOf).forEach(all::add));
        all.addAll(files.paths());
      } catch (KilnException damaged) {
        // Opening the file will name the fault.
        all.clear();
      }
    }
    all.add(file);
    return new ArrayList<>(all);
  }
}
