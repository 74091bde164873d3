package kiln.stitch.match;

import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.math.Fourier;

/** Cross-correlates two volumes, by Fourier transforms on the host. Threads may share one. */
@Internal
public class Correlator {
  private final Job job;

  public Correlator(Job job) {
    this.job = job.quiet();
  }

  /** The sum of {@code a(p) b(p + s)} for each shift s of a box, with x fastest. */
  float[] products(Volume a, Volume b, Box shifts) {
    int[] side = new int[3];
    for (int d = 0; d < 3; d++) {
      // With this much room, no shift in the box wraps one volume's end onto the other's start.
      long room = Math.max(a.size[d] + shifts.end(d) - 1, b.size[d] - shifts.min(d));
      side[d] = (int) Math.max(room, Math.max(a.size[d], b.size[d]));
    }
    Fourier both = new Fourier(side[0], side[1], side[2]);
    place(a, both, both.real);
    place(b, both, both.imaginary);
    both.transform(job);
    both.crossPower();
    both.transform(job);
    float[] products = new float[(int) shifts.count()];
    int at = 0;
    for (int z = (int) shifts.min(2); z < shifts.end(2); z++) {
      for (int y = (int) shifts.min(1); y < shifts.end(1); y++) {
        for (int x = (int) shifts.min(0); x < shifts.end(0); x++) {
          products[at++] = both.real[both.index(x, y, z)] / both.real.length;
        }
      }
    }
    return products;
  }

  private static void place(Volume volume, Fourier image, float[] part) {
    for (int z = 0; z < volume.size[2]; z++) {
      for (int y = 0; y < volume.size[1]; y++) {
        System.arraycopy(
            volume.values, volume.index(0, y, z), part, image.index(0, y, z), volume.size[0]);
      }
    }
  }
}
