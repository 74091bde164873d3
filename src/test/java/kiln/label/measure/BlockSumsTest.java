package kiln.label.measure;

import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.device.Execution;
import kiln.label.MeasureOptions;
import kiln.label.Measurements;
import kiln.label.Region;
import kiln.label.measure.BlockSums.Part;
import kiln.testing.Engine;
import org.junit.Test;

/** The sums of blocks add up to the measurements of the whole image, on every engine. */
public class BlockSumsTest {
  private static final MeasureOptions OPTIONS = MeasureOptions.defaults();

  @Test
  public void blocksOfAnySizeGiveTheWhole() {
    Random random = new Random(3);
    for (int round = 0; round < 6; round++) {
      Shape shape = Shape.of(70 + random.nextInt(90), 35 + random.nextInt(9), 1 + round % 2 * 4);
      int[] labels = new int[(int) shape.count()];
      float[] values = new float[labels.length];
      for (int i = 0; i < labels.length; i++) {
        labels[i] = i > 0 && random.nextInt(5) > 0 ? labels[i - 1] : 7 * random.nextInt(6);
        values[i] = (float) random.nextGaussian();
      }
      BlockSource image = Planes.wrap(shape, PixelType.INT32, labels);
      List<BlockSource> intensity =
          Collections.singletonList(Planes.wrap(shape, PixelType.FLOAT32, values));
      Job job = Job.unwatched();
      Measurements whole =
          new Measurements(
              HostMeasuring.inJava(job, DenseLabels.scan(image, job), intensity, OPTIONS));
      Tiler blocks =
          Tiler.grid(shape, 30 + random.nextInt(60), 17 + random.nextInt(20), 3).withHalo(1, 1, 1);
      BlockSums sums = new BlockSums(shape, intensity, OPTIONS);
      for (Engine engine : Engine.values()) {
        Map<Integer, Part> extremes = addUp(sums, image, blocks, null, engine.execution());
        Map<Integer, Part> objects = addUp(sums, image, blocks, extremes, engine.execution());
        Measurements found = new Measurements(sums.finish(new ArrayList<>(objects.values()), job));
        assertEquals(5, found.size());
        for (int object = 0; object < found.size(); object++) {
          assertEquals(
              engine + " on " + shape, values(whole.get(object)), values(found.get(object)));
        }
      }
    }
  }

  private static List<Number> values(Region region) {
    return Arrays.asList(
        region.label(),
        region.pixelCount(),
        region.centroid(0),
        region.centroid(1),
        region.boxMin(0),
        region.boxMax(0),
        region.boxMax(1),
        region.boundary(),
        region.eulerNumber(),
        region.radius(0),
        region.intensity(0).sum());
  }

  private static Map<Integer, Part> addUp(
      BlockSums sums, BlockSource image, Tiler blocks, Map<Integer, Part> first, Execution engine) {
    Map<Integer, Part> objects = new TreeMap<>();
    for (long block = 0; block < blocks.count(); block++) {
      sums.sum(image, blocks.core(block), blocks.window(block), first, engine)
          .forEach(part -> objects.merge(part.label(), part, sums::add));
    }
    return objects;
  }
}
