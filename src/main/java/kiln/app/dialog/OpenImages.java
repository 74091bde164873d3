package kiln.app.dialog;

import ij.ImagePlus;
import ij.WindowManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.command.keys.Key;
import kiln.command.keys.Role;
import kiln.imagej.ImageInfos;

/** Which of ImageJ's open images a dialog offers, and which it starts with. */
final class OpenImages {
  private OpenImages() {}

  static Optional<ImagePlus> titled(String title) {
    return Stream.concat(Stream.of(WindowManager.getCurrentImage()), all())
        .filter(image -> image != null && image.getTitle().equals(title))
        .findFirst();
  }

  /** The images that are not plots, oldest first. */
  static List<ImagePlus> data() {
    return all()
        .filter(image -> image != null && !ImageInfos.isPlot(image))
        .collect(Collectors.toList());
  }

  /** The active image if it suits, else the newest that does, else any that is not a plot. */
  static Optional<ImagePlus> input(Predicate<ImagePlus> suits) {
    List<ImagePlus> images = new ArrayList<>(data());
    ImagePlus active = WindowManager.getCurrentImage();
    if (active != null && !ImageInfos.isPlot(active)) {
      images.add(active);
    }
    List<ImagePlus> suitable = images.stream().filter(suits).collect(Collectors.toList());
    return newest(suitable.isEmpty() ? images : suitable);
  }

  /** Of the other images that fit, the newest that is named after the key, else the newest. */
  static Optional<ImagePlus> guess(Key key, ImagePlus input, List<ImagePlus> open) {
    List<ImagePlus> fitting =
        open.stream()
            .filter(image -> !image.getTitle().equals(input.getTitle()) && fits(key, image, input))
            .collect(Collectors.toList());
    List<ImagePlus> named =
        fitting.stream()
            .filter(image -> image.getTitle().toLowerCase(Locale.ROOT).contains(key.name()))
            .collect(Collectors.toList());
    return newest(named.isEmpty() && !key.has(Role.NAMED) ? fitting : named);
  }

  /** Whether an image could be a key's value beside this input. A single row or column repeats. */
  static boolean fits(Key key, ImagePlus image, ImagePlus input) {
    boolean wide = image.getWidth() == input.getWidth() || image.getWidth() == 1;
    boolean high = image.getHeight() == input.getHeight() || image.getHeight() == 1;
    return !ImageInfos.isPlot(image)
        && (key.has(Role.ANY_SIZE) || wide && (high || key.has(Role.ANY_HEIGHT)));
  }

  private static Optional<ImagePlus> newest(List<ImagePlus> images) {
    return images.stream().reduce((older, newer) -> newer);
  }

  private static Stream<ImagePlus> all() {
    int[] ids = WindowManager.getIDList();
    return Arrays.stream(ids == null ? new int[0] : ids).mapToObj(WindowManager::getImage);
  }
}
