package kiln.spark;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.function.Consumer;
import kiln.command.run.ImageOutput;
import kiln.core.Block;
import kiln.core.Box;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.io.chunk.ChunkSink;
import kiln.io.chunk.ChunkSource;
import kiln.io.chunk.PyramidLevels;
import kiln.io.disk.FileErrors;
import kiln.io.disk.Folders;
import kiln.io.disk.SampleType;
import kiln.io.image.ImageInfo;
import kiln.io.zarr.ZarrStore;
import kiln.io.zarr.ZarrWriter;

/**
 * The output while tasks fill it. It lies in the command's hidden folder, which gets its metadata
 * and its name only when the command finishes.
 */
final class SharedStore implements Serializable {
  private static final long serialVersionUID = 1;

  private final Request request;
  private final String folder;
  private final long[] sizes;
  private final PixelType type;
  private final boolean labels;

  /** Creates the output's empty arrays, on the driver. */
  SharedStore(Request request, ImageOutput output, Shape shape, PixelType type, boolean labels) {
    this.request = request;
    this.type = type;
    this.labels = labels;
    sizes = shape.sizes();
    output.create(shape, type);
    folder = ((ZarrWriter) output.writer()).folder().toString();
    try {
      Files.createDirectory(drafts());
    } catch (IOException e) {
      throw FileErrors.writing(Paths.get(folder), e);
    }
  }

  /** Lets a task write whole chunks of a level. A second try writes the same files again. */
  void write(int level, Consumer<ChunkSink> writer) {
    if (!Files.isDirectory(drafts())) {
      throw new KilnException(
          "An executor cannot see " + folder + ". All machines must share the output's folder.");
    }
    try (ChunkSink sink = store().sink(level, drafts())) {
      writer.accept(sink);
      sink.finish();
    }
  }

  ChunkSource read(int level) {
    return store().source(level);
  }

  /** Makes each smaller level from the one before, and removes what lost tasks left behind. */
  void complete(Tasks tasks) {
    List<Shape> levels = store().levels();
    for (int next = 1; next < levels.size(); next++) {
      int level = next;
      tasks.each(request.blocks(levels.get(level)).count()).foreach(block -> halve(level, block));
    }
    Folders.empty(drafts());
    try {
      Files.delete(drafts());
    } catch (IOException e) {
      throw FileErrors.writing(Paths.get(folder), e);
    }
  }

  private void halve(int level, long block) {
    try (ChunkSource larger = read(level - 1)) {
      write(
          level,
          sink -> {
            Box half = request.blocks(sink.shape()).core(block);
            Box whole =
                half.with(Shape.X, 2 * half.min(Shape.X), 2 * half.size(Shape.X))
                    .with(Shape.Y, 2 * half.min(Shape.Y), 2 * half.size(Shape.Y))
                    .intersect(Box.of(larger.shape()));
            PyramidLevels pyramid = new PyramidLevels(labels, Double.NaN);
            Tiler chunks = Tiler.grid(whole.shape(), larger.chunk().sizes());
            Block samples = Block.allocate(type, (int) chunks.core(0).count());
            for (long chunk = 0; chunk < chunks.count(); chunk++) {
              Box box = within(whole, chunks.core(chunk));
              Block part = samples.slice(0, (int) box.count());
              larger.read(box, part);
              pyramid.writeHalved(box, box, part, sink);
            }
          });
    }
  }

  /** A part of a box in the coordinates of that box's image. */
  private static Box within(Box outer, Box part) {
    Box placed = outer;
    for (int axis = 0; axis < outer.rank(); axis++) {
      placed = placed.with(axis, outer.min(axis) + part.min(axis), part.size(axis));
    }
    return placed;
  }

  private Path drafts() {
    return Paths.get(folder, "drafts");
  }

  private ZarrStore store() {
    ImageInfo plan = ImageInfo.of(Shape.of(sizes), SampleType.of(type)).withLabels(labels);
    return new ZarrStore(Paths.get(folder), plan, request.target());
  }
}
