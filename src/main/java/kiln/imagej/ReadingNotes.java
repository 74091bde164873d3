package kiln.imagej;

import ij.ImagePlus;
import ij.ImageStack;
import ij.io.FileInfo;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import kiln.io.FileErrors;

/** Where ImageJ has opened a file, but not with the file's own axes or values. */
final class ReadingNotes {
  /** The property that keeps what was found on opening. It is not saved. */
  private static final String FOUND = "kiln.readingNote";

  private static final float EXACT = 1 << 24;

  /** OME's channels or frames, or tifffile's shape with two long axes before those of a plane. */
  private static final Pattern FURTHER_AXES =
      Pattern.compile(
          "<(\\w+:)?Pixels\\s[^>]*\\bSize[CT]=\"(?!1\")"
              + "|^\\{\"shape\": \\[((1, )*+(?!1,)\\d+, ){3}(1, )*+(?!1])\\d");

  private ReadingNotes() {}

  /** A sentence for each difference. */
  static List<String> of(ImagePlus image) {
    List<String> notes = new ArrayList<>();
    if (hasLostAxes(image)) {
      notes.add(
          "has more axes than x, y and z, but ImageJ has read all its planes as slices. Open it"
              + " with Bio-Formats, or save it as an ImageJ hyperstack.");
    }
    if (image.getProperty(FOUND) != null) {
      notes.add(image.getProperty(FOUND).toString());
    }
    notes.replaceAll(note -> "'" + image.getTitle() + "' " + note);
    return notes;
  }

  /** Looks for 32-bit integers that float cannot hold: of a virtual stack, in its first plane. */
  static void examineIntegers(ImagePlus image) {
    ImageStack stack = image.getStack();
    if (ImageFiles.wasRounded(image)
        && IntStream.rangeClosed(1, stack.isVirtual() ? 1 : stack.size())
            .anyMatch(n -> isBeyondFloat((float[]) stack.getPixels(n)))) {
      image.setProperty(
          FOUND,
          "holds integers beyond 2^24. ImageJ rounds those, and reads unsigned ones from 2^31 on"
              + " as negative. Kiln reads them exactly from an ENVI file.");
    }
  }

  /** Looks for an alpha channel that has changed a PNG file's values. */
  static void examineAlpha(ImagePlus image, Path png) {
    ImageReader reader = ImageIO.getImageReadersByFormatName("png").next();
    try (ImageInputStream in = ImageIO.createImageInputStream(png.toFile())) {
      reader.setInput(in);
      ColorModel model = reader.getImageTypes(0).next().getColorModel();
      if (model.hasAlpha() && (model.getNumColorComponents() == 1 || !isOpaque(reader.read(0)))) {
        image.setProperty(
            FOUND,
            "has transparency. ImageJ has drawn it on white, as RGB, which changes its values."
                + " Save it without an alpha channel.");
      }
    } catch (IOException e) {
      throw FileErrors.reading(png, e);
    } finally {
      reader.dispose();
    }
  }

  private static boolean hasLostAxes(ImagePlus image) {
    FileInfo info = image.getOriginalFileInfo();
    return image.getNSlices() > 1
        && image.getNSlices() == image.getStackSize()
        && image.getBitDepth() != 24
        && info != null
        && FURTHER_AXES.matcher(String.valueOf(info.description)).find();
  }

  private static boolean isBeyondFloat(float[] plane) {
    return IntStream.range(0, plane.length).anyMatch(i -> Math.abs(plane[i]) > EXACT);
  }

  private static boolean isOpaque(BufferedImage picture) {
    int width = picture.getWidth();
    return IntStream.range(0, picture.getHeight())
        .flatMap(y -> Arrays.stream(picture.getRGB(0, y, width, 1, null, 0, width)))
        .allMatch(pixel -> pixel >>> 24 == 0xff);
  }
}
