package kiln.core.math;

import static org.junit.Assert.assertEquals;

import java.util.Random;
import java.util.concurrent.ThreadPoolExecutor;
import kiln.core.Job;
import org.junit.Test;
import pl.edu.icm.jlargearrays.ConcurrencyUtils;

/** The transform against direct sums, and the threads that it must not start. */
public class FourierTest {
  @Test
  public void correlatesTwoRealVolumesAsDirectSumsDo() {
    Fourier volume = new Fourier(7, 9, 5);
    Random random = new Random(1);
    for (int i = 0; i < volume.real.length; i++) {
      volume.real[i] = random.nextFloat();
      volume.imaginary[i] = random.nextFloat();
    }
    float[] a = volume.real.clone();
    float[] b = volume.imaginary.clone();
    volume.transform(Job.unwatched());
    volume.crossPower();
    volume.transform(Job.unwatched());
    for (int s = 0; s < a.length; s++) {
      double sum = 0;
      for (int i = 0; i < a.length; i++) {
        sum += a[i] * b[volume.index(i + s, i / 8 + s / 8, i / 72 + s / 72)];
      }
      assertEquals(sum, volume.real[s] / a.length, 1e-3);
    }
  }

  @Test
  public void startsNoneOfTheLibrarysThreads() {
    for (int length : new int[] {2048, 4096, 8191, 65536}) {
      Fourier line = new Fourier(length, 2);
      line.real[0] = 1;
      line.transform(Job.unwatched());
      assertEquals(1, line.real[line.real.length - 1], 1e-4);
    }
    assertEquals(0, ((ThreadPoolExecutor) ConcurrencyUtils.getThreadPool()).getLargestPoolSize());
  }
}
