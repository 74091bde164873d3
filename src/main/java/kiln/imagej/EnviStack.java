package kiln.imagej;

import ij.ImagePlus;
import ij.io.FileInfo;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kiln.core.BlockSource;
import kiln.core.Budget;
import kiln.core.Shape;
import kiln.core.View;
import kiln.io.EnviBands;
import kiln.io.EnviFile;
import kiln.spectral.Cube;
import kiln.spectral.Interleave;

/** An ENVI file as a virtual stack, with a band in each plane. */
final class EnviStack extends SourceStack {
  /** The first plane of a larger file may crowd the heap, or take a pass over all the file. */
  private static final long SMALL_BYTES = 32 * Budget.MIB;

  /** With more bands than this, a planar copy is cheaper than a pass over the file per band. */
  private static final int FEW_BANDS = 4;

  private final EnviFile file;
  private final List<String> warnings = new ArrayList<>();
  private final EnviBands bands;
  private final PlanarCopy copy;

  private EnviStack(EnviFile file) {
    super(file.cube().planar(), file::close);
    this.file = file;
    List<String> clauses = new ArrayList<>(file.warnings());
    bands = EnviBands.of(file.header(), size(), clauses::add);
    Path name = file.files().get(0).getFileName();
    clauses.forEach(clause -> warnings.add("In " + name + ", " + clause + "."));
    for (int band = 0; band < size(); band++) {
      setSliceLabel(bands.label(band), band + 1);
    }
    boolean scattered = file.cube().interleave() == Interleave.BIP && size() > FEW_BANDS;
    copy = scattered ? new PlanarCopy(file.cube()) : null;
  }

  /**
   * Opens a header or a binary. The image's title is the name of the file that was given. That of a
   * large file is {@linkplain #toUnloadedImage unloaded}.
   */
  static ImagePlus open(Path path) {
    try (EnviFile file = EnviFile.open(path)) {
      EnviStack stack = new EnviStack(file);
      Cube cube = file.cube();
      long bytes = cube.samples().shape().count() * cube.samples().type().bytes();
      Shape axes = EnviFields.axes(file.header(), cube);
      String name = path.getFileName().toString();
      ImagePlus image = stack.toUnloadedImage(name, axes);
      if (bytes <= SMALL_BYTES) {
        loadCurrentPlane(image);
      }
      Metadata.setLabel(image, 1, stack.getSliceLabel(1));
      EnviFields.describe(image, file.header());
      FileInfo origin = new FileInfo();
      origin.directory = path.toAbsolutePath().getParent() + File.separator;
      origin.fileName = name;
      image.setFileInfo(origin);
      return image;
    }
  }

  @Override
  public void release() {
    if (copy != null) {
      copy.release();
    }
    super.release();
  }

  @Override
  BlockSource source(Shape shape) {
    return copy == null ? super.source(shape) : View.reshape(copy, shape);
  }

  EnviFile file() {
    return file;
  }

  EnviBands bands() {
    return bands;
  }

  List<String> warnings() {
    return warnings;
  }
}
