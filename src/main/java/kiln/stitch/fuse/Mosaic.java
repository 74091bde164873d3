package kiln.stitch.fuse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.device.Scope;
import kiln.stitch.Blend;

/** The plan of a fusion: where each tile lies, and the boxes in which the mosaic is made. */
@Internal
public final class Mosaic {
  /** A device gets larger boxes, since each call of its driver makes the other lanes wait. */
  private static final long MAX_BOX_PIXELS = 1 << 21;

  private static final long MAX_DEVICE_BOX_PIXELS = 1 << 22;
  private static final long MIN_BOX_PIXELS = 1 << 12;

  /** Rows of the mosaic are made in parts of at most this many pixels. */
  private static final long MAX_BOX_WIDTH = 1 << 16;

  /** A mosaic has at most this many times its tiles' pixels. */
  private static final double MAX_SPARSENESS = 100;

  final Blend blend;

  /** Null if the tiles are taken as they are. */
  final Shading shading;

  private final List<PlacedTile> tiles = new ArrayList<>();
  private final Shape shape;

  /** Lays out tiles of one type. The mosaic's pixels are in line with the first tile's. */
  public Mosaic(List<BlockSource> sources, double[][] positions, Blend blend, Shading shading) {
    this.blend = blend;
    this.shading = shading;
    long[] least = new long[3];
    for (double[] position : positions) {
      for (int d = 0; d < 3; d++) {
        least[d] = Math.min(least[d], Math.round(offset(position[d], positions[0][d])));
      }
    }
    long[] sizes = sources.get(0).shape().with(Shape.FRAME + 1, 1).sizes();
    for (int tile = 0; tile < positions.length; tile++) {
      long[] start = new long[3];
      double[] fraction = new double[3];
      for (int d = 0; d < 3; d++) {
        double exact = offset(positions[tile][d], positions[0][d]);
        start[d] = Math.round(exact) - least[d];
        fraction[d] = blend == Blend.NONE ? 0 : exact - Math.round(exact);
        int axis = PlacedTile.AXES[d];
        sizes[axis] = Math.max(sizes[axis], start[d] + sources.get(tile).shape().size(axis));
      }
      tiles.add(new PlacedTile(sources.get(tile), start, fraction));
    }
    double pixels = Arrays.stream(sizes).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (pixels
        > MAX_SPARSENESS * sources.stream().mapToDouble(tile -> tile.shape().count()).sum()) {
      throw new KilnException(
          ("The tiles would cover less than a hundredth of a mosaic of "
                  + sizes[0]
                  + " x "
                  + sizes[1])
              + " pixels. Are their positions in pixels, and of one specimen?");
    }
    shape = Shape.of(sizes[0], sizes[1], sizes[2], sizes[3], sizes[4]);
  }

  public Shape shape() {
    return shape;
  }

  /** Fills a sink of this shape, whose type is the tiles' or 32-bit float, on the Java engine. */
  public void fuse(BlockSink sink, Job job) {
    long perPixel = sink.type().bytes() + 3L * type().bytes();
    long pixels = job.budget().available() / Job.threads() / perPixel;
    List<Box> boxes = boxes(sink.chunk(), Math.min(MAX_BOX_PIXELS, pixels));
    job.forEach(
        boxes.size(), Job.threads(), () -> writer(boxes, sink, new JavaBlender(this))::accept);
  }

  /** The same on a device. If the shading correction does not fit it, the Java engine works. */
  public void fuse(BlockSink sink, Scope parent) {
    long shadingBytes = shading == null ? 0 : 2L * Float.BYTES * shading.gains.shape().count();
    if (shadingBytes > parent.largestBuffer() / 2) {
      fuse(sink, parent.job());
      return;
    }
    try (Scope scope = parent.nested()) {
      OpenClBlender.References references = new OpenClBlender.References(scope, shading);
      long room = Math.min(scope.largestBuffer(), Budget.spareHeap()) / OpenClBlender.PIXEL_BYTES;
      List<Box> boxes = boxes(sink.chunk(), Math.min(MAX_DEVICE_BOX_PIXELS, room / Job.threads()));
      long largest = boxes.stream().mapToLong(box -> box.size(0) * box.size(1)).max().getAsLong();
      if (largest > room) {
        fuse(sink, scope.job());
        return;
      }
      scope.stream(
          boxes.size(),
          (int) Math.min(Job.threads(), room / largest),
          lane -> writer(boxes, sink, new OpenClBlender(this, lane, references)));
    }
  }

  PixelType type() {
    return tiles.get(0).pixels.type();
  }

  private LongConsumer writer(List<Box> boxes, BlockSink sink, Blender blender) {
    Scratch scratch = new Scratch();
    return index -> {
      Box box = boxes.get((int) index);
      Block result = scratch.spare(sink.type(), Math.toIntExact(box.count()));
      Tiler planes = Tiler.grid(box.shape(), box.size(0), box.size(1));
      int area = (int) (box.size(0) * box.size(1));
      for (int i = 0; i < planes.count(); i++) {
        Box plane = moved(planes.core(i), box);
        List<PlacedTile> present =
            tiles.stream().filter(tile -> meet(tile.box, plane)).collect(Collectors.toList());
        blender.blend(plane, present, result.slice(i * area, area));
      }
      sink.write(box, result);
    };
  }

  /**
   * Boxes of whole chunks of the sink. They go down one panel of the mosaic after another, and a
   * panel is so narrow that the tiles which are being read can stay in memory.
   */
  private List<Box> boxes(Shape chunk, long affordable) {
    Shape tile = tiles.get(0).pixels.shape();
    long inMemory = Runtime.getRuntime().maxMemory() / 12 / (tile.count() * type().bytes());
    long width = Math.min(MAX_BOX_WIDTH, Math.max(4, inMemory) * tile.size(Shape.X));
    long pixels = Math.max(MIN_BOX_PIXELS, affordable);
    long[] sizes = shape.sizes();
    sizes[0] = (width + chunk.size(0) - 1) / chunk.size(0) * chunk.size(0);
    Tiler panels = Tiler.grid(shape, sizes);
    List<Box> boxes = new ArrayList<>();
    for (long p = 0; p < panels.count(); p++) {
      Box panel = panels.core(p);
      Tiler parts = Tiler.fitting(panel.shape(), pixels, chunk);
      for (long i = 0; i < parts.count(); i++) {
        boxes.add(moved(parts.core(i), panel));
      }
    }
    // A tile's channels and slices are made together, as its file may have to be read whole.
    long band = tile.size(Shape.Y);
    long panelWidth = sizes[0];
    boxes.sort(
        Comparator.<Box>comparingLong(box -> box.min(0) / panelWidth)
            .thenComparingLong(box -> box.min(1) / band));
    return boxes;
  }

  /** To a thousandth of a pixel, so that the saved positions tell where the mosaic starts. */
  private static double offset(double position, double first) {
    return Math.round((position - first) * 1000) / 1000.0;
  }

  private static boolean meet(Box first, Box second) {
    for (int axis : PlacedTile.AXES) {
      if (first.min(axis) >= second.end(axis) || second.min(axis) >= first.end(axis)) {
        return false;
      }
    }
    return true;
  }

  /** A box inside another, in the other's own coordinates. */
  static Box moved(Box inner, Box outer) {
    Box box = inner;
    for (int d = 0; d < outer.rank(); d++) {
      box = box.with(d, outer.min(d) + inner.min(d), inner.size(d));
    }
    return box;
  }

  /** One thread's way to blend. */
  interface Blender {
    /** Fills a block with a part of one plane of the mosaic, from the tiles that reach it. */
    void blend(Box plane, List<PlacedTile> tiles, Block result);
  }
}
