package kiln.command.keys;

import kiln.core.Internal;
import org.scijava.widget.FileWidget;
import org.scijava.widget.NumberWidget;

/**
 * What a key is for, beyond what its type says. A key lists its roles as the {@code style} of its
 * {@code @Parameter}, joined with a plus sign: {@code style = Role.SAVES_TABLE + Role.ADVANCED}.
 *
 * <p>An image key with no role is a further image, such as a divisor or a white reference. A file
 * key with no role is a file that the command reads.
 */
@Internal
public final class Role {
  /** What the command works on: by default the active image, and in a batch each of its files. */
  public static final String INPUT = ",input";

  /** An image key that also takes a number, which stands for an image of one pixel. */
  public static final String OR_NUMBER = ",or-number";

  /** An image key whose image need not be as high as the input, as a line scanner's reference. */
  public static final String ANY_HEIGHT = ",any-height";

  /** An image key whose image need not have the input's size. */
  public static final String ANY_SIZE = ",any-size";

  /** A dialog starts with an open image only if its title holds this key's name. */
  public static final String NAMED = ",named";

  /** An image key whose pixels the command never reads, so that opening it reads none either. */
  public static final String NO_PIXELS = ",no-pixels";

  /** Text that names a file of ROIs, the ROI Manager, the overlay or the selection. */
  public static final String ROIS = ",rois";

  /** Text that names {@link #ROIS} or a label image. */
  public static final String ROIS_OR_LABELS = ROIS + ",or-labels";

  /** Text that names an image, or a file with a table. */
  public static final String IMAGE_OR_TABLE = ",image-or-table";

  /** The number of one of the input's channels, from 1. */
  public static final String CHANNEL = ",channel";

  /** A flag that takes each slice of a stack as a 2D image. */
  public static final String EACH_SLICE = ",each-slice";

  /** A value that means something else in a volume than in one of its slices, such as a size. */
  public static final String SPANS_SLICES = ",spans-slices";

  /** Text that gives a number of pixels, at least the key's {@code min}, or an area or volume. */
  public static final String OBJECT_SIZE = SPANS_SLICES + ",object-size";

  /** The number of a pixel's neighbours. */
  public static final String CONNECTIVITY = SPANS_SLICES + ",connectivity";

  /** Says how the work is done, and leaves its results as they are. */
  public static final String EXECUTION = ",execution";

  /** The name of the device. */
  public static final String DEVICE = EXECUTION + ",device";

  /** Part of every role that writes. SciJava's own dialogs know this style too. */
  static final String SAVES = "," + FileWidget.SAVE_STYLE;

  /** The file for an image, in the format of its extension. */
  public static final String SAVES_IMAGE = SAVES + ",image";

  /** The file for a table. A batch joins the tables of all its inputs. */
  public static final String SAVES_TABLE = SAVES + ",table";

  /** A file of any other kind. Its one extension follows: {@code SAVES_AS + ".json"}. */
  public static final String SAVES_AS = SAVES + ",as:";

  /** The word by which a key for a file of ROIs names the ROI Manager instead. */
  public static final String MANAGER = "manager";

  /** A file of ROIs that may be the {@link #MANAGER} instead. */
  public static final String OR_MANAGER = ",or-manager";

  /** A folder that the command writes into. */
  public static final String SAVES_FOLDER = SAVES + "," + FileWidget.DIRECTORY_STYLE;

  /** Marks the main table, and the main image or other file. A batch saves these by default. */
  public static final String MAIN = ",main";

  /** The extension that a dialog proposes for an image follows, if it is not {@code .tif}. */
  public static final String USUALLY = ",usually:";

  /**
   * A file that one command saves and another reads, or an input folder that several read in turn.
   * Dialogs start with the last of its key.
   */
  public static final String HANDED_ON = ",handed-on";

  /** A model that is {@link #HANDED_ON} apart from the classifiers, whose key has the same name. */
  public static final String REGRESSION_MODEL = HANDED_ON + ",regression";

  /** A script may leave the key out, but a person would be left with nothing. */
  public static final String NEEDED_IN_DIALOG = ",needed-in-dialog";

  /** Few people need the key, so a dialog shows it under "More options". */
  public static final String ADVANCED = ",advanced";

  /** The value with which a dialog starts follows. Scripts still get the key's default. */
  public static final String SUGGEST = ",suggest:";

  /** The words that a dialog shows in the key's empty field follow. They have no comma. */
  public static final String HINT = ",hint:";

  /**
   * A number that the command estimates from its input if it is left out, and prints under the
   * key's name. A batch points out that its files then differ in it.
   */
  public static final String ESTIMATED = ",estimated";

  /** A number with a {@code min} and a {@code max}, which a dialog shows with a slider. */
  public static final String SLIDER = "," + NumberWidget.SLIDER_STYLE;

  /** A value of the input's pixels, whose slider spans the display range. */
  public static final String PIXEL_VALUE = SLIDER + ",pixel-value";

  /** The key adds nothing to the main image, so a preview leaves it out, or turns it off. */
  public static final String NOT_PREVIEWED = ",not-previewed";

  /** The command's device forms take the key too. */
  public static final String ON_DEVICE = ",on-device";

  private Role() {}
}
