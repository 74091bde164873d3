package kiln.sift.host;

import static kiln.sift.Keypoints.DESCRIPTOR_LENGTH;

import kiln.core.Internal;
import kiln.core.Job;
import kiln.sift.engine.Descriptors;
import kiln.sift.engine.Matcher;
import kiln.sift.engine.NearestTargets;

/**
 * Matches descriptors on all cores, using |a - b|^2 = |a|^2 + |b|^2 - 2 a.b. A block of targets is
 * transposed into floats, so that the loops run across targets and the JIT vectorises them. Every
 * sum is a whole number of at most 2^24, which a float holds exactly.
 */
@Internal
public final class JavaMatcher implements Matcher {
  private static final int TARGETS = 512;
  private static final int MIN_INPUTS = 64;

  @Override
  public NearestTargets nearest(Descriptors inputs, Descriptors targets, Job job) {
    NearestTargets found = new NearestTargets(inputs.count);
    int inputsPerTask =
        Math.max(MIN_INPUTS, Math.min(1024, found.size() / (2 * Job.threads()) + 1));
    job.forRanges(
        found.size(),
        inputsPerTask,
        () -> {
          TargetBlock block = new TargetBlock();
          return (start, count) -> {
            for (int first = 0; first < targets.count; first += TARGETS) {
              job.checkCancelled();
              block.load(targets, first);
              for (int input = (int) start; input < start + count; input++) {
                block.compare(inputs, input, found);
              }
            }
          };
        });
    return found;
  }

  /**
   * Consecutive targets, stored element by element and multiplied by -2, with their squared norms.
   */
  private static final class TargetBlock {
    private final float[][] elements = new float[DESCRIPTOR_LENGTH][TARGETS];
    private final float[] norms = new float[TARGETS];
    private final float[] sums = new float[TARGETS];
    private int first;
    private int count;

    void load(Descriptors targets, int start) {
      first = start;
      count = Math.min(TARGETS, targets.count - first);
      for (int t = 0; t < count; t++) {
        byte[] page = targets.page(first + t);
        int at = Descriptors.offset(first + t);
        int norm = 0;
        for (int e = 0; e < DESCRIPTOR_LENGTH; e++) {
          int value = page[at + e] & 0xff;
          elements[e][t] = -2 * value;
          norm += value * value;
        }
        norms[t] = norm;
      }
    }

    void compare(Descriptors inputs, int input, NearestTargets found) {
      byte[] page = inputs.page(input);
      System.arraycopy(norms, 0, sums, 0, count);
      int norm = 0;
      for (int e = 0, at = Descriptors.offset(input); e < DESCRIPTOR_LENGTH; e += 4, at += 4) {
        int a = page[at] & 0xff;
        int b = page[at + 1] & 0xff;
        int c = page[at + 2] & 0xff;
        int d = page[at + 3] & 0xff;
        norm += a * a + b * b + c * c + d * d;
        accumulate(e, a, b, c, d);
      }
      float bound = (float) found.secondSquared(input) - norm;
      for (int t = 0; t < count; t++) {
        if (sums[t] < bound) {
          found.offer(input, first + t, (int) sums[t] + norm);
          bound = (float) found.secondSquared(input) - norm;
        }
      }
    }

    private void accumulate(int element, float a, float b, float c, float d) {
      float[] p = elements[element];
      float[] q = elements[element + 1];
      float[] r = elements[element + 2];
      float[] s = elements[element + 3];
      for (int t = 0; t < count; t++) {
        sums[t] += a * p[t] + b * q[t] + c * r[t] + d * s[t];
      }
    }
  }
}
