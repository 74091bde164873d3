package kiln.spectral.engine;

import java.util.stream.IntStream;
import kiln.core.Job;
import kiln.spectral.References;
import kiln.spectral.balance.FrameBalance;
import kiln.spectral.cube.CubeInfo;

/**
 * How a stage of a plan reads its input: which bands, and each as {@code sample * scale + offset}.
 * That one multiply-add does the white balance, and subtracts a centre, which is a typical value.
 * Values near 0 lose fewer digits when they are summed in floats.
 *
 * <p>The ignore value reads as NaN, and so does a column whose white is not above its dark. With a
 * {@link FrameBalance}, the samples arrive balanced, and only the gain and the centre are left.
 */
final class InputScaling {
  private final int[] bands;
  private final FrameBalance frames;
  private final float ignore;
  private final float[][] scale;
  private final float[][] offset;
  private final boolean[] unbalancedColumns;

  /** Reads bands of a cube, less a centre for each. */
  InputScaling(CubeInfo cube, int[] bands, double gain, double[] centre) {
    this.bands = bands;
    References references = cube.references();
    frames = references.frames().orElse(null);
    ignore = frames == null ? (float) cube.ignoreValue() : Float.NaN;
    scale = new float[bands.length][];
    offset = new float[bands.length][];
    unbalancedColumns = new boolean[references.columns()];
    if (unbalancedColumns.length == 1) {
      for (int j = 0; j < bands.length; j++) {
        fill(j, references, gain, centre[j]);
      }
    } else {
      Job.unwatched().forEach(bands.length, j -> fill((int) j, references, gain, centre[(int) j]));
    }
  }

  /** Reads every plane of an earlier stage's result, less a centre for each. */
  static InputScaling centred(double[] centre) {
    CubeInfo plain = new CubeInfo(centre.length, References.NONE);
    return new InputScaling(plain, IntStream.range(0, centre.length).toArray(), 1, centre);
  }

  /** The input's bands that are read, counted from 0. */
  int[] bands() {
    return bands;
  }

  /** The stored value that reads as NaN, or NaN. */
  float ignore() {
    return ignore;
  }

  /** The factor for each column of the j-th band that is read, or one for all columns. */
  float[] scale(int j) {
    return scale[j];
  }

  /** The offset for each column of the j-th band. Without a dark reference there is one for all. */
  float[] offset(int j) {
    return offset[j];
  }

  /** Whether every sample reads as itself. */
  boolean changesNothing() {
    boolean same = unbalancedColumns.length == 1 && Float.isNaN(ignore);
    for (int j = 0; same && j < bands.length; j++) {
      same = scale[j][0] == 1 && offset[j][0] == 0;
    }
    return same;
  }

  boolean isByFrames() {
    return frames != null;
  }

  /** The number of a cube's pixels whose white is not above their dark in some band. */
  long unbalanced(int width, int height, Job job) {
    if (frames != null) {
      return frames.unbalanced(width, height, bands, job);
    }
    long columns =
        IntStream.range(0, unbalancedColumns.length).filter(x -> unbalancedColumns[x]).count();
    return columns * (width / unbalancedColumns.length) * height;
  }

  private void fill(int j, References references, double gain, double centre) {
    float[] scales = new float[unbalancedColumns.length];
    for (int x = 0; x < scales.length; x++) {
      scales[x] = (float) references.scale(bands[j], x, gain);
      if (Float.isNaN(scales[x])) {
        unbalancedColumns[x] = true;
      }
    }
    float[] offsets = new float[references.hasDarkMeans() ? scales.length : 1];
    for (int x = 0; x < offsets.length; x++) {
      // The offset is made from the rounded scale, so that a sample equal to the dark cancels.
      double dark = references.hasDarkMeans() ? references.dark(bands[j], x) * scales[x] : 0;
      offsets[x] = (float) (-dark - centre);
    }
    scale[j] = scales;
    offset[j] = offsets;
  }
}
