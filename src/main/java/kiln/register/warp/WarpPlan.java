package kiln.register.warp;

import static kiln.register.warp.Rectangles.height;
import static kiln.register.warp.Rectangles.width;

import java.util.ArrayList;
import java.util.List;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.register.Alignment;
import kiln.register.Interpolation;
import kiln.register.Transform;

/**
 * What a warp has to do, for either engine: the output's shape, each plane's mapping, and the
 * pieces to do it in. A piece writes a <em>tile</em> of the output, and reads a <em>window</em> of
 * the input.
 */
@Internal
public final class WarpPlan {
  /** The smallest size of piece to ask for. The window of a single pixel always fits it. */
  static final int MIN_PIXELS = 1 << 10;

  public final Shape output;
  public final Interpolation interpolation;
  private final List<InverseMapping> mappings = new ArrayList<>();
  private final Alignment alignment;
  private final long planes;

  public WarpPlan(Shape input, Alignment alignment, Interpolation interpolation) {
    int count = alignment.transforms().size();
    if (count != 1 && count != alignment.countFor(input)) {
      throw new KilnException(
          ("There are " + count + " transforms for an image of " + input)
              + (", which takes one, or one for each of its " + alignment.countFor(input))
              + (alignment.isOfChannels() ? " channels." : " planes."));
    }
    this.interpolation = interpolation;
    Box region = alignment.regionFor(input);
    output = input.with(Shape.X, width(region)).with(Shape.Y, height(region));
    this.alignment = alignment;
    planes = output.count() / Planes.planeLength(output);
    for (Transform transform : alignment.transforms()) {
      mappings.add(new InverseMapping(transform, Rectangles.planeOf(input), region));
    }
  }

  /** Whether every plane is only shifted, which is less work than turning or scaling it. */
  public boolean onlyShifts() {
    return mappings.stream().allMatch(InverseMapping::isShift);
  }

  /** Cuts all planes, in order, so that no tile or window has more than the given pixels. */
  List<Piece> pieces(long pixels) {
    List<Piece> pieces = new ArrayList<>();
    List<List<Box>> tiles = new ArrayList<>();
    for (InverseMapping mapping : mappings) {
      tiles.add(
          Tiler.bisect(
              Rectangles.planeOf(output),
              tile -> Math.max(tile.count(), mapping.window(tile).count()),
              pixels));
    }
    for (long plane = 0; plane < planes; plane++) {
      int index = alignment.indexFor(output, plane);
      for (Box tile : tiles.get(index)) {
        pieces.add(new Piece(plane, mappings.get(index), tile));
      }
    }
    return pieces;
  }

  /** A tile of one output plane. */
  static final class Piece {
    final long plane;
    final InverseMapping mapping;
    final Box tile;

    Piece(long plane, InverseMapping mapping, Box tile) {
      this.plane = plane;
      this.mapping = mapping;
      this.tile = tile;
    }

    /** The part of the input plane that the tile reads. */
    Box window() {
      return mapping.window(tile);
    }
  }
}
