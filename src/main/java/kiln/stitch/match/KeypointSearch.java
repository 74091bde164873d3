package kiln.stitch.match;

import java.util.Arrays;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.register.Correspondence;
import kiln.register.MatchOptions;
import kiln.register.Transform;
import kiln.register.TransformModel;
import kiln.sift.Keypoints;
import kiln.sift.Matches;
import kiln.sift.SiftOptions;
import kiln.sift.SiftWorkspace;

/** Finds rough offsets along x and y from SIFT keypoints, for tiles whose positions are unknown. */
@Internal
public final class KeypointSearch {
  /** Detail is cut off at this many times its root mean square. */
  private static final float RANGE = 4;

  /** The options of the workspace that this takes. */
  public static final SiftOptions DETECTOR =
      SiftOptions.defaults().withRange(-RANGE, RANGE).withMaxKeypoints(1500);

  private static final MatchOptions MATCHING =
      MatchOptions.defaults().withModel(TransformModel.TRANSLATION);

  /** Tiles are binned until they have about this many pixels. */
  private static final double PIXELS = 640 * 640;

  private static final int SLABS = 8;
  private static final int MIN_INLIERS = 6;

  private final SiftWorkspace workspace;
  private final Keypoints[] keypoints;
  private final int bin;
  private final Job job;

  public KeypointSearch(TileDetail tiles, SiftWorkspace workspace, Job job) {
    this.workspace = workspace;
    this.job = job;
    bin = (int) Math.ceil(Math.sqrt(tiles.shape(0).stride(2) / PIXELS));
    keypoints = new Keypoints[tiles.shapes().length];
    for (int tile = 0; tile < keypoints.length; tile++) {
      Shape shape = tiles.shape(tile);
      int[] bins = {
        (int) Math.min(bin, shape.size(0)),
        (int) Math.min(bin, shape.size(1)),
        (int) Math.max(1, shape.size(2) / SLABS)
      };
      Volume whole = tiles.binned(tile, Box.of(shape), bins);
      keypoints[tile] =
          workspace.detect(projection(tiles.detail(tile, whole, Volume.BROAD, false)));
      job.progress((tile + 1.0) / keypoints.length);
    }
  }

  /** The offset of b from a, or null if too few keypoints agree on one that is not close to 0. */
  public double[] offset(int a, int b) {
    Matches matches = workspace.match(keypoints[b], keypoints[a], MATCHING.ratio());
    Correspondence fit =
        new Correspondence(keypoints[b], keypoints[a], matches, MATCHING, job.quiet());
    if (fit.inliers() < MIN_INLIERS) {
      return null;
    }
    Transform shift = fit.transform().get();
    double[] offset = {bin * shift.x(0, 0), bin * shift.y(0, 0), 0};
    return Math.hypot(offset[0], offset[1]) > bin * MATCHING.tolerance() ? offset : null;
  }

  /** The maximum along z, in units of its root mean square. */
  private static BlockSource projection(Volume volume) {
    float[] plane = Arrays.copyOf(volume.values, volume.size[0] * volume.size[1]);
    for (int i = plane.length; i < volume.values.length; i++) {
      plane[i % plane.length] = Math.max(plane[i % plane.length], volume.values[i]);
    }
    float unit = (float) Math.sqrt(volume.energy() / volume.values.length) + Float.MIN_NORMAL;
    for (int i = 0; i < plane.length; i++) {
      plane[i] = Math.max(-RANGE, Math.min(RANGE, plane[i] / unit));
    }
    return Planes.wrap(Shape.of(volume.size[0], volume.size[1]), PixelType.FLOAT32, plane);
  }
}
