package kiln.sift.host;

import java.util.Arrays;
import java.util.List;
import kiln.sift.SiftOptions;
import kiln.sift.engine.Descriptors;
import kiln.sift.engine.KeypointRecords;
import kiln.sift.engine.ScaleSpace;

/**
 * Turns an octave's extrema into keypoints, by assigning their orientations and computing their
 * descriptors. Each thread needs its own instance. {@code describe.cl} does the same on a device.
 */
final class Describer {
  private static final int BINS = ScaleSpace.ORIENTATION_BINS;

  /** The sigma of the orientation histogram's Gaussian window, in units of the extremum's sigma. */
  private static final float WINDOW = 1.5f;

  /** A peak gives a keypoint if it reaches this fraction of the highest. */
  private static final float MIN_PEAK_RATIO = 0.8f;

  private final SiftOptions options;
  private final float[][][] levels;
  private final int octave;
  private final PatchGradients gradients = new PatchGradients();
  private final DescriptorHistogram descriptor = new DescriptorHistogram(gradients);
  private final float[] votes = new float[BINS + 2];
  private final float[] smooth = new float[BINS];

  Describer(SiftOptions options, float[][][] levels, int octave) {
    this.options = options;
    this.levels = levels;
    this.octave = octave;
  }

  KeypointRecords describe(List<Extremum> extrema) {
    float[][] angles = new float[extrema.size()][];
    int count = 0;
    for (int e = 0; e < angles.length; e++) {
      angles[e] = orientations(extrema.get(e));
      count += angles[e].length;
    }
    KeypointRecords result = new KeypointRecords(count, options.descriptors());
    int index = 0;
    for (int e = 0; e < angles.length; e++) {
      Extremum extremum = extrema.get(e);
      for (float angle : angles[e]) {
        write(extremum, angle, result.words(), index * KeypointRecords.WORDS);
        if (options.descriptors()) {
          descriptor.accumulate(extremum, levels[extremum.level], angle);
          descriptor.write(result.descriptors().page(index), Descriptors.offset(index));
        }
        index++;
      }
    }
    return result;
  }

  /** The peaks of the histogram of directions, in degrees. */
  private float[] orientations(Extremum extremum) {
    accumulateVotes(extremum);
    float highest = 0;
    for (int bin = 0; bin < BINS; bin++) {
      float near = at(votes, bin - 1) + at(votes, bin + 1);
      smooth[bin] = at(votes, bin - 2) + at(votes, bin + 2) + 4 * near + 6 * votes[bin];
      highest = Math.max(highest, smooth[bin]);
    }
    float[] angles = new float[ScaleSpace.MAX_ORIENTATIONS];
    int count = 0;
    for (int bin = 0; bin < BINS; bin++) {
      float before = at(smooth, bin - 1);
      float peak = smooth[bin];
      float after = at(smooth, bin + 1);
      if (peak > before && peak >= after && peak >= MIN_PEAK_RATIO * highest) {
        float offset = 0.5f * (after - before) / ((peak - before) + (peak - after));
        float angle = (bin + offset) * (360f / BINS);
        angle = angle < 0 ? angle + 360 : angle;
        angles[count++] = angle < 360 ? angle : 0;
      }
    }
    return Arrays.copyOf(angles, count);
  }

  private void accumulateVotes(Extremum extremum) {
    float sigma = WINDOW * extremum.sigma;
    gradients.around(extremum, levels[extremum.level], (int) (3 * sigma + 0.5f), sigma, this::vote);
    Arrays.fill(votes, 0);
    for (int y = gradients.top(); y <= gradients.bottom(); y++) {
      gradients.add(y, gradients.left(), gradients.right());
    }
    gradients.flush();
    votes[0] += votes[BINS];
    votes[1] += votes[BINS + 1];
  }

  /** Each gradient votes for the two nearest bins. */
  private void vote(int count) {
    float[] weights = gradients.weights;
    for (int i = 0; i < count; i++) {
      float position = gradients.turns[i] * BINS;
      int bin = (int) position;
      float share = weights[i] * (position - bin);
      votes[bin] += weights[i] - share;
      votes[bin + 1] += share;
    }
  }

  private static float at(float[] histogram, int bin) {
    return histogram[(bin + BINS) % BINS];
  }

  private void write(Extremum extremum, float angle, int[] records, int at) {
    records[at + KeypointRecords.COLUMN] = extremum.x;
    records[at + KeypointRecords.ROW] = extremum.y;
    records[at + KeypointRecords.LEVEL] = octave << KeypointRecords.OCTAVE_SHIFT | extremum.level;
    records[at + KeypointRecords.OFFSET_X] = Float.floatToRawIntBits(extremum.offsetX);
    records[at + KeypointRecords.OFFSET_Y] = Float.floatToRawIntBits(extremum.offsetY);
    records[at + KeypointRecords.SIGMA] = Float.floatToRawIntBits(extremum.sigma);
    records[at + KeypointRecords.RESPONSE] = Float.floatToRawIntBits(extremum.response);
    records[at + KeypointRecords.ANGLE] = Float.floatToRawIntBits(angle);
  }
}
