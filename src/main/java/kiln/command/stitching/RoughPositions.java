package kiln.command.stitching;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.core.units.Length;
import kiln.io.TileConfiguration;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;
import kiln.stitch.TileOrder;

/** Where tiles are said to be, in pixels: by a grid, by their list, or by the stage. */
@Internal
public final class RoughPositions {
  private static final Pattern GRID =
      Pattern.compile("\\s*0*([1-9]\\d{0,3})\\s*[xX*\u00d7]\\s*0*([1-9]\\d{0,3})\\s*");

  private static final int[] AXES = {Shape.X, Shape.Y, Shape.SLICE};
  private static final String[] STAGE = {"Stage x", "Stage y", "Stage z"};

  private RoughPositions() {}

  /** The columns and rows of a grid such as {@code 4x3}, which must have a place for each tile. */
  public static int[] grid(String text, TileConfiguration list) {
    Matcher parts = GRID.matcher(text);
    UsageException.require(
        parts.matches(), "'grid' must be columns x rows, such as 4x3, not '" + text + "'.");
    int[] grid = {Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2))};
    int count = list.tiles.size();
    if (grid[0] * grid[1] != count) {
      throw new KilnException(
          ("A grid of " + grid[0] + " x " + grid[1] + " has " + grid[0] * grid[1] + " tiles, but")
              + (" 'input' has " + count + ", from " + list.tiles.get(0).label() + " to ")
              + (list.tiles.get(count - 1).label() + "." + gap(list)));
    }
    return grid;
  }

  /** The places of a grid whose tiles overlap by a percentage. */
  public static double[][] ofGrid(int[] grid, double overlap, TileOrder order, ImageInfo tile) {
    double step = 1 - overlap / 100;
    return order.positions(grid[0], grid[1], step * tile.width(), step * tile.height());
  }

  /**
   * The list's positions, or else the stage's. It is null if some lack one, or all have the same.
   */
  public static double[][] recorded(TileConfiguration list, TileFiles files) {
    double[][] positions = new double[list.tiles.size()][];
    boolean differ = positions.length == 1;
    for (int tile = 0; tile < positions.length; tile++) {
      double[] listed = list.tiles.get(tile).position;
      positions[tile] = listed != null ? listed : ofStage(files.info(tile));
      if (positions[tile] == null) {
        return null;
      }
      differ |= !Arrays.equals(positions[tile], positions[0]);
    }
    return differ ? positions : null;
  }

  /** The stage's z is left out for a single plane, where it only follows the focus. */
  private static double[] ofStage(ImageInfo info) {
    double[] position = new double[3];
    for (int d = 0; d < (info.shape().size(Shape.SLICE) > 1 ? 3 : 2); d++) {
      Spacing pixel = info.spacing(AXES[d]);
      Optional<Length> length =
          Optional.ofNullable(info.properties().get(STAGE[d]))
              .flatMap(text -> Length.parse(text, pixel.unit()));
      double pixels = length.map(at -> at.in(pixel.unit()) / pixel.step()).orElse(Double.NaN);
      if (!Double.isFinite(pixels) && d < 2) {
        return null;
      }
      position[d] = Double.isFinite(pixels) ? pixels : 0;
    }
    return position;
  }

  /** A sentence on the first gap in the numbers at the end of the tiles' names, or "". */
  private static String gap(TileConfiguration list) {
    Pattern numbered = Pattern.compile("(.*?)(\\d{1,9})(\\D*)");
    for (int i = 1; i < list.tiles.size(); i++) {
      Matcher before = numbered.matcher(list.tiles.get(i - 1).name);
      Matcher after = numbered.matcher(list.tiles.get(i).name);
      if (before.matches()
          && after.matches()
          && before.group(1).equals(after.group(1))
          && Long.parseLong(after.group(2)) > Long.parseLong(before.group(2)) + 1) {
        return " The numbers jump from " + before.group() + " to " + after.group() + ".";
      }
    }
    return "";
  }
}
