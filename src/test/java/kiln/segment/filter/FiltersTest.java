package kiln.segment.filter;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.BlockSource;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Samples;
import kiln.core.ScratchImages;
import kiln.core.Shape;
import kiln.core.View;
import kiln.testing.Images;
import kiln.testing.OnEveryEngine;
import org.junit.Test;

/** The filters on each engine, against their definitions. */
public class FiltersTest extends OnEveryEngine {
  private static final Shape[] SHAPES = {
    Shape.of(1, 1),
    Shape.of(2, 9),
    Shape.of(37, 1),
    Shape.of(21, 110),
    Shape.of(9, 7, 11),
    Shape.of(1030, 3)
  };

  private final Random random = new Random(1);

  @Test
  public void theGaussianIsThatOfDoublesWithMirroredEdges() {
    for (Shape shape : SHAPES) {
      for (double[] sigmas : new double[][] {{0.7, 2, 0}, {5, 0.1, 1.3}}) {
        Planes image = Images.of(PixelType.UINT16, shape, i -> 60_000 + random.nextInt(5536));
        double[] expected = Images.values(image);
        for (int axis = 0; axis < shape.rank(); axis++) {
          expected = gaussian(expected, shape, axis, sigmas[axis]);
        }
        double[] found =
            run(
                image,
                new Work() {
                  @Override
                  public <I extends Samples> I on(Filters<I> filters, I input) {
                    return filters.smooth(input, sigmas);
                  }
                });
        assertArrayEquals(shape.toString(), expected, found, 2);
      }
    }
  }

  @Test
  public void theTopHatIsTheImageLessItsOpening() {
    for (Shape shape : SHAPES) {
      for (int[] radii : new int[][] {{1, 3, 0}, {4, 0, 2}, {13, 5, 4}, {150, 1, 0}}) {
        Planes image = Images.of(PixelType.UINT16, shape, i -> random.nextInt(1 << 16));
        double[] values = Images.values(image);
        double[] opened = extreme(extreme(values, shape, radii, -1), shape, radii, 1);
        double[] found =
            run(
                image,
                new Work() {
                  @Override
                  public <I extends Samples> I on(Filters<I> filters, I input) {
                    return filters.topHat(input, radii);
                  }
                });
        assertArrayEquals(shape.toString(), each(shape, i -> values[i] - opened[i]), found, 0);
      }
    }
  }

  @Test
  public void onlySmallHolesAwayFromTheEdgeAreFilled() {
    String mask = "#.########" + "##.#...#.#" + "#######..#" + "########.#";
    String filled = "#.########" + "####...#.#" + "#######..#" + "########.#";
    Shape shape = Shape.of(10, 4);
    double[] found =
        run(
            Images.of(PixelType.UINT16, shape, i -> mask.charAt(i) == '#' ? 1 : 0),
            new Work() {
              @Override
              public <I extends Samples> I on(Filters<I> filters, I input) {
                return filters.fillHoles(input, 2);
              }
            });
    assertArrayEquals(each(shape, i -> filled.charAt(i) == '#' ? 1 : 0), found, 0);
  }

  @Test
  public void roughnessSeesNoiseAndNoSlope() {
    Shape shape = Shape.of(150, 120);
    double[] found =
        run(
            Images.of(
                PixelType.UINT16, shape, i -> (int) (5000 + 3 * i + 400 * random.nextGaussian())),
            new Work() {
              @Override
              public <I extends Samples> I on(Filters<I> filters, I input) {
                return filters.roughness(input, 1);
              }
            });
    double squares = IntStream.range(0, found.length).mapToDouble(i -> found[i] * found[i]).sum();
    assertEquals(400, Math.sqrt(squares / found.length) * Filters.ROUGHNESS_DIVISOR / 6, 20);
  }

  private double[] run(Planes image, Work work) {
    BlockSource result =
        engine
            .execution()
            .run(
                scope -> scope.download(work.on(new DeviceFilters(scope), scope.upload(image))),
                job -> work.on(new JavaFilters(ScratchImages.HEAP, job), View.of(image)));
    return Images.values(result);
  }

  private static double[] gaussian(double[] values, Shape shape, int axis, double sigma) {
    int radius = (int) (3 * sigma + 0.5);
    int stride = (int) shape.stride(axis);
    int length = (int) shape.size(axis);
    return each(
        shape,
        i -> {
          int own = i / stride % length;
          double sum = 0;
          double weights = 0;
          for (int tap = -radius; tap <= radius; tap++) {
            int at = own + tap;
            while (at < 0 || at >= length) {
              at = at < 0 ? -1 - at : 2 * length - 1 - at;
            }
            double weight = tap == 0 ? 1 : Math.exp(-tap * tap / (2 * sigma * sigma));
            sum += weight * values[i + (at - own) * stride];
            weights += weight;
          }
          return sum / weights;
        });
  }

  /** The maximum for a sign of 1, and the minimum for -1. */
  private static double[] extreme(double[] values, Shape shape, int[] radii, int sign) {
    double[] current = values;
    for (int axis = 0; axis < shape.rank(); axis++) {
      double[] from = current;
      int stride = (int) shape.stride(axis);
      int length = (int) shape.size(axis);
      int radius = radii[axis];
      current =
          each(
              shape,
              i -> {
                int own = i / stride % length;
                double best = sign * from[i];
                for (int at = Math.max(0, own - radius); at <= own + radius && at < length; at++) {
                  best = Math.max(best, sign * from[i + (at - own) * stride]);
                }
                return sign * best;
              });
    }
    return current;
  }

  private static double[] each(Shape shape, IntToDoubleFunction value) {
    return IntStream.range(0, (int) shape.count()).mapToDouble(value).toArray();
  }

  /** Filtering on either engine. */
  private interface Work {
    <I extends Samples> I on(Filters<I> filters, I input);
  }
}
