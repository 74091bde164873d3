package kiln.register.refine;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Random;
import kiln.register.Transform;
import org.junit.Test;

/** The quick ways of sampling a patch, against the spline's definition. */
public class SplineSamplerTest {
  private static final int SIDE = 48;

  @Test
  public void shiftsAndTurnsFollowTheSpline() {
    Random random = new Random(1);
    Raster noise = new Raster(SIDE, SIDE, new float[SIDE * SIDE]).map(i -> random.nextDouble());
    SplineSampler sampler = new SplineSampler(noise.asLevel(1));
    Patch patch = Patch.of(sampler, 16, 16, 16);
    int sampled = 0;
    for (int n = 0; n < 400; n++) {
      double angle = 0.1 * Math.pow(2 * random.nextDouble() - 1, 3);
      double x = 7 * random.nextGaussian();
      Transform map =
          Transform.similarity(Math.cos(angle), Math.sin(angle), x, 7 * random.nextGaussian());
      float[] samples = sampler.sample(patch, map);
      sampled += samples == null ? 0 : 1;
      for (int i = 0; samples != null && i < 18 * 18; i++) {
        double u = map.x(15 + i % 18, 15 + i / 18);
        double v = map.y(15 + i % 18, 15 + i / 18);
        assertEquals("angle " + angle, spline(noise, u, v), samples[i], 0.015);
      }
    }
    assertTrue(sampled > 300 && sampled < 400);
  }

  private static double spline(Raster image, double u, double v) {
    double sum = 0;
    for (int y = (int) v - 1; y <= (int) v + 2; y++) {
      for (int x = (int) u - 1; x <= (int) u + 2; x++) {
        sum += weight(x - u) * weight(y - v) * image.pixels[y * SIDE + x];
      }
    }
    return sum;
  }

  private static double weight(double distance) {
    double d = Math.abs(distance);
    return (Math.pow(2 - d, 3) - 4 * Math.pow(Math.max(0, 1 - d), 3)) / 6;
  }
}
