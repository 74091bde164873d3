package kiln.command;

import ij.ImagePlus;
import ij.ImageStack;
import java.util.ArrayList;
import java.util.List;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.Planes;
import kiln.imagej.Cubes;
import kiln.imagej.SourceStack;
import kiln.imagej.Tiffs;
import kiln.io.RawFile;
import kiln.spectral.Cube;
import kiln.spectral.References;

/**
 * A command's images as cubes that can be read in strips across all bands. ImageJ's own virtual
 * stacks load whole planes, and would load every one for every strip. So they are copied once: to
 * memory, or to a temporary file that closing deletes.
 */
final class CubeReader implements AutoCloseable {
  private final Job job;
  private final List<RawFile> copies = new ArrayList<>();

  CubeReader(Run run) {
    job = run.job();
  }

  /** A cube with its references, either of which may be null. */
  Cube read(ImagePlus input, ImagePlus white, ImagePlus dark) {
    References references =
        References.of(white == null ? null : read(white), dark == null ? null : read(dark), job);
    return read(input).withReferences(references);
  }

  /** An image's cube, which the caller has made. */
  Cube read(ImagePlus image, Cube cube) {
    ImageStack stack = image.getStack();
    if (!stack.isVirtual() || stack instanceof SourceStack && ((SourceStack) stack).isWhole()) {
      return cube;
    }
    BlockSource samples = cube.samples();
    BlockSource copy =
        Tiffs.isLarge(samples.shape().count() * samples.type().bytes())
            ? temporary(samples)
            : Planes.allocate(samples.shape(), samples.type());
    Blocks.copy(samples, (BlockSink) copy, job);
    return cube.withSamples(copy);
  }

  @Override
  public void close() {
    copies.forEach(RawFile::close);
  }

  private Cube read(ImagePlus image) {
    return read(image, Cubes.of(image));
  }

  private RawFile temporary(BlockSource like) {
    RawFile copy = RawFile.temporary(like.shape(), like.type());
    copies.add(copy);
    return copy;
  }
}
