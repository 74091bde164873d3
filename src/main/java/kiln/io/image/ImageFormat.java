package kiln.io.image;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import kiln.core.Internal;

/**
 * A file format for images. An implementation has no state, serves all threads, and is listed in
 * {@code kiln.io.Formats}. It is made on every run, so it leaves costly set-up to its other
 * classes.
 */
@Internal
public interface ImageFormat {
  /** The name by which people know the format. */
  String name();

  /** The name of a file's own format, for a reader of several. */
  default String nameOf(FileProbe file) {
    return name();
  }

  /**
   * The endings by which a search of a folder takes a file for an image, in lower case and with
   * their dots. They play no part in opening.
   */
  List<String> extensions();

  /** Whether a file or folder is of this format. A damaged one is, so that its fault gets named. */
  boolean recognises(FileProbe file);

  /**
   * Opens a file that this format recognises, without reading its pixels.
   *
   * @throws KilnException with one sentence that names the file and what is wrong with it
   */
  ImageFile open(Selectors named);

  /**
   * The names of the selectors that {@link #open} obeys. Of the others, {@code Formats} applies
   * those that every image takes, and refuses the rest.
   */
  default List<String> selectors() {
    return Collections.emptyList();
  }

  /** The ways in which Kiln writes this format. */
  default List<OutputFormat> outputs() {
    return Collections.emptyList();
  }

  /** How the files of one image find each other, if there can be several. */
  default Optional<Companions> companions() {
    return Optional.empty();
  }

  /**
   * The text in which an open image keeps this format's {@linkplain OwnFields own fields}, if that
   * is not {@link InfoJson}.
   */
  default Optional<InfoText> infoText() {
    return Optional.empty();
  }
}
