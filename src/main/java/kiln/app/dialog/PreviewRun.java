package kiln.app.dialog;

import ij.ImagePlus;
import ij.ImageStack;
import ij.process.ImageProcessor;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import kiln.command.Catalogue;
import kiln.command.KilnCommand;
import kiln.command.forms.DialogRules;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.command.run.Outcome;
import kiln.core.Monitor;
import kiln.core.UsageException;
import kiln.device.Execution;
import kiln.imagej.ClassMaps;
import kiln.io.image.Classes;

/**
 * One run of a command for a preview, which saves and shows nothing. A command that previews the
 * visible stack gets the visible channel and frame with all their slices, so that thresholds and
 * sizes are those of the real run.
 */
final class PreviewRun implements Monitor {
  /** A larger volume is previewed one slice at a time. */
  private static final long MOST_VOXELS = 1L << 26;

  private static final int TRANSLUCENT = 0xA0 << 24;

  private final String verb;
  private final DialogRules.Summary sentence;
  private final boolean stackOnly;
  private final ImagePlus image;
  private final Map<String, String> options;
  private final boolean sliceAlone;
  private final int channel;
  private final int slice;
  private final int frame;
  private final double low;
  private final double high;
  private final Set<String> notices = new CopyOnWriteArraySet<>();
  private volatile boolean cancelled;
  private volatile Outcome outcome;

  /** Notes the form's values, which must be valid, and what the image shows. */
  PreviewRun(Form form, ImagePlus image) {
    this.image = image;
    verb = form.keys().verb();
    sentence = form.rules().preview().get();
    stackOnly = form.rules().previewsVisibleStack();
    Keys keys = form.keys();
    options = form.options();
    for (Key key : keys.all()) {
      if (key.has(Role.NOT_PREVIEWED) && key.kind() == Key.Kind.FLAG) {
        options.put(key.name(), "false");
      } else if (key.has(Role.NOT_PREVIEWED) || key.isInput() || key.isSaved()) {
        options.remove(key.name());
      }
      if (key.has(Role.NOT_PREVIEWED) && key.isImage()) {
        // A key that refers to the image, as in pixel_size=intensity, goes with it.
        options.values().removeIf(key.name()::equalsIgnoreCase);
      }
    }
    channel = stackOnly ? takeChannel(keys) : 1;
    long voxels = (long) image.getWidth() * image.getHeight() * image.getNSlices();
    sliceAlone = stackOnly && image.getNSlices() > 1 && voxels > MOST_VOXELS;
    slice = sliceAlone ? image.getZ() : 1;
    frame = stackOnly ? image.getT() : 1;
    low = image.getProcessor().getMinThreshold();
    high = image.getProcessor().getMaxThreshold();
    boolean bySlice =
        keys.with(Role.EACH_SLICE).stream().anyMatch(key -> options.containsKey(key.name()));
    if (sliceAlone && !bySlice) {
      keys.with(Role.SPANS_SLICES).forEach(key -> options.remove(key.name()));
    }
  }

  /** Whether another run, or null, would give the same result. */
  boolean isSameAs(PreviewRun other) {
    return other != null && inputs().equals(other.inputs());
  }

  /** The slice of the result that lies over the plane that the image shows now. */
  int visibleSlice() {
    return stackOnly && !sliceAlone ? image.getZ() : 1;
  }

  /** A slice of the result, clear where it is 0. The first call does the work. */
  BufferedImage picture(int z) {
    if (outcome == null) {
      KilnCommand command = Catalogue.create(verb);
      Keys keys = Keys.of(command);
      keys.parse(options);
      leaveEngineNote(keys);
      keys.inputImage().get().setImage(stackOnly ? visiblePart() : image);
      outcome = command.perform(this, Outcome.Unsaved.KEEP_DATA);
    }
    ImagePlus result = outcome.images().get(0);
    return paint(
        result.getStack().getProcessor(result.getStackIndex(1, z, 1)), ClassMaps.classesOf(result));
  }

  /** A sentence on the result, after {@link #picture}. */
  String summary() {
    String found = sentence.of(outcome.values(), sliceAlone);
    return (found + " " + String.join(" ", notices)).trim();
  }

  /** What the command printed, or nothing until it has run. */
  Map<String, String> values() {
    return outcome == null ? Collections.emptyMap() : outcome.values();
  }

  void cancel() {
    cancelled = true;
  }

  @Override
  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public void notice(String message) {
    notices.add(message);
  }

  /** A process says only once that it has no GPU. The real run should say it, in the log. */
  private static void leaveEngineNote(Keys keys) {
    for (Key device : keys.with(Role.DEVICE)) {
      if (device.isDefault() && Execution.auto().device() == null) {
        device.parse("cpu");
      }
    }
  }

  /** The channel that the options name, else the visible one. The part that is run has no other. */
  private int takeChannel(Keys keys) {
    for (Key key : keys.with(Role.CHANNEL)) {
      if (image.getNChannels() > 1 && options.containsKey(key.name())) {
        return (int) Double.parseDouble(options.remove(key.name()));
      }
    }
    return image.getC();
  }

  private List<Object> inputs() {
    return Arrays.asList(image.getID(), options, channel, slice, frame, low, high);
  }

  /** The planes to work on, sharing the image's pixels. */
  private ImagePlus visiblePart() {
    UsageException.require(
        channel <= image.getNChannels(), "The image has no channel " + channel + ".");
    ImageStack planes = new ImageStack(image.getWidth(), image.getHeight());
    int last = sliceAlone ? slice : image.getNSlices();
    for (int z = slice; z <= last && !(cancelled && z > slice); z++) {
      planes.addSlice("", image.getStack().getPixels(image.getStackIndex(channel, z, frame)));
    }
    ImagePlus part = new ImagePlus(image.getTitle(), planes);
    part.setCalibration(image.getCalibration());
    if (low != ImageProcessor.NO_THRESHOLD) {
      part.getProcessor().setThreshold(low, high, ImageProcessor.NO_LUT_UPDATE);
    }
    return part;
  }

  private static BufferedImage paint(ImageProcessor plane, Classes classes) {
    int width = plane.getWidth();
    BufferedImage picture =
        new BufferedImage(width, plane.getHeight(), BufferedImage.TYPE_INT_ARGB);
    int[] row = new int[width];
    int value = 0;
    int colour = 0;
    for (int y = 0; y < plane.getHeight(); y++) {
      for (int x = 0; x < width; x++) {
        if ((int) plane.getf(x, y) != value) {
          value = (int) plane.getf(x, y);
          colour = value == 0 ? 0 : TRANSLUCENT | classes.colour(value);
        }
        row[x] = colour;
      }
      picture.getRaster().setDataElements(0, y, width, 1, row);
    }
    return picture;
  }
}
