package kiln.segment;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Budget;
import kiln.core.Imgs;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.ScratchImages;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.label.LabelOptions;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import kiln.segment.method.HostSegmenting;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.Monitors;
import kiln.testing.OnEveryEngine;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.integer.IntType;
import org.junit.Test;

/** Scenes whose objects are known. Every result is also compared with the Java engine's bytes. */
public class SegmentationTest extends OnEveryEngine {
  private static final SegmentOptions DEFAULTS = SegmentOptions.defaults();
  private static final Scene PAIRS = new Scene(16, 3, 3, 0);
  private static final Scene.Camera PLAIN = (light, noise, x, y) -> 40 + 120 * light + 5 * noise;

  @Test
  public void touchingDiscsOfAnySizeComeApart() {
    for (double diameter : new double[] {6, 7, 10, 16, 45}) {
      Scene scene = new Scene(diameter, 2, 2, 0);
      Segments<Img<IntType>> found = segment(scene.image(PixelType.UINT8, PLAIN), DEFAULTS);
      scene.assertFound(labels(found));
      assertEquals(diameter, found.diameter(), 0.3 * diameter);
    }
  }

  @Test
  public void theTypeTheRangeTheLightAndTheNoiseDoNotMatter() {
    assertFound(PixelType.UINT8, (light, noise, x, y) -> light > 0.5 ? 1 : 0);
    assertFound(PixelType.INT16, (light, noise, x, y) -> -900 + 30 * light + noise);
    assertFound(PixelType.FLOAT32, (light, noise, x, y) -> 1e-9 * (light + 0.3 * noise));
    assertFound(PixelType.FLOAT64, (light, noise, x, y) -> 1e12 * (light + 0.05 * noise));
    assertFound(PixelType.INT32, (light, noise, x, y) -> (x + 90) * (200 + 100 * light + noise));
  }

  @Test
  public void hotPixelsAreNoObjects() {
    assertFound(
        PixelType.UINT16,
        (light, noise, x, y) -> x % 31 == 7 && y % 29 == 3 ? 65535 : 100 + 20 * light + noise);
    assertFound(PixelType.FLOAT32, (light, noise, x, y) -> x + y == 0 ? 1e30 : light + noise / 20);
  }

  @Test
  public void darkObjectsAreTheBrightOnesOfTheInvertedImage() {
    Planes bright = PAIRS.image(PixelType.UINT8, PLAIN);
    double[] values = Images.values(bright);
    Planes dark = Images.of(PixelType.UINT8, PAIRS.shape, i -> 255 - values[i]);
    assertArrayEquals(
        labels(segment(bright, DEFAULTS)),
        labels(segment(dark, DEFAULTS.withAppearance(Appearance.DARK))));
  }

  @Test
  public void ballsComeApartBetweenThickSlices() {
    Scene scene = new Scene(14, 2, 1, 3);
    Planes image = scene.image(PixelType.UINT8, PLAIN);
    Segments<Img<IntType>> found = segment(image, DEFAULTS.withSpacing(0.2, 0.2, 0.6));
    scene.assertFound(labels(found));
    assertEquals(14, found.diameter(), 5);
  }

  @Test
  public void spotsOfAFewPixelsAreFound() {
    Random random = new Random(4);
    Planes image =
        Images.of(
            PixelType.FLOAT32,
            Shape.of(150, 100),
            i -> {
              double distance = Math.hypot(i % 150 % 25 - 12.3, i / 150 % 25 - 12);
              return 10 * Math.exp(-distance * distance / 3) + random.nextGaussian();
            });
    assertEquals(24, segment(image, DEFAULTS).count());
    assertEquals(24, segment(image, DEFAULTS.withDiameter(3)).count());
  }

  @Test
  public void blankAndNoisyImagesHaveNoObjects() {
    Scene.Camera[] cameras = {
      (light, noise, x, y) -> 7,
      (light, noise, x, y) -> Double.NaN,
      (light, noise, x, y) -> noise,
      (light, noise, x, y) -> noise > 1.5 ? 1 : 0
    };
    Planes grey = PAIRS.image(PixelType.UINT8, cameras[0]);
    assertEquals(0, segment(grey, DEFAULTS).count());
    assertEquals(0, segment(grey, DEFAULTS.withDiameter(9).withSensitivity(1)).count());
    assertEquals(
        0, segment(grey, DEFAULTS.withDiameter(9).withAppearance(Appearance.WALLS)).count());
    for (Scene.Camera camera : cameras) {
      Planes image = PAIRS.image(PixelType.FLOAT32, camera);
      assertEquals(0, segment(image, DEFAULTS).count());
      assertEquals(0, segment(image, DEFAULTS.withDiameter(4)).count());
      assertEquals(0, segment(image, DEFAULTS.withDiameter(20)).count());
      SegmentOptions walls = DEFAULTS.withAppearance(Appearance.WALLS).withDiameter(20);
      assertEquals(0, segment(image, walls).count());
    }
  }

  @Test
  public void noiseThatNeighboursShareHasNoObjectsAndHidesNone() {
    int width = (int) PAIRS.shape.size(0);
    double[] discs = Images.values(PAIRS.image(PixelType.FLOAT32, (light, noise, x, y) -> light));
    for (int box : new int[] {2, 3, 5}) {
      double[] white = new Random(box).doubles(discs.length + box * (width + 1)).toArray();
      IntToDoubleFunction blurred =
          i ->
              IntStream.range(0, box * box)
                      .mapToDouble(n -> white[i + n / box * width + n % box])
                      .sum()
                  / box;
      Planes empty = Images.of(PixelType.FLOAT32, PAIRS.shape, blurred);
      assertEquals(0, segment(empty, DEFAULTS).count());
      assertEquals(0, segment(empty, DEFAULTS.withDiameter(8)).count());
      Planes few =
          Images.of(
              PixelType.FLOAT32,
              PAIRS.shape,
              i ->
                  blurred.applyAsDouble(i) + (i % width < 53 && i / width < 41 ? 3 * discs[i] : 0));
      assertEquals("box " + box, 2, segment(few, DEFAULTS).count());
    }
  }

  @Test
  public void theFlawsOfAnEmptyFieldAreNoObjects() {
    double[] rows = new Random(7).doubles(PAIRS.shape.size(1)).toArray();
    Scene.Camera[] cameras = {
      (light, noise, x, y) -> 1000 - 0.04 * ((x - 70) * (x - 70) + (y - 60) * (y - 60)) + 5 * noise,
      (light, noise, x, y) -> 100 + 2 * x + y + 2 * noise,
      (light, noise, x, y) -> 100 + 30 * rows[y] + 3 * noise,
      (light, noise, x, y) -> x == 90 || x % 31 < 2 && y % 29 == 3 ? 4000 : 100 + 3 * noise
    };
    for (Scene.Camera camera : cameras) {
      Planes image = PAIRS.image(PixelType.UINT16, camera);
      assertEquals(0, segment(image, DEFAULTS).count());
      assertEquals(0, segment(image, DEFAULTS.withDiameter(16)).count());
    }
  }

  @Test
  public void aDeviceGetsTheImageOnceAndTheHostKeepsNothing() {
    assumeTrue(engine != Engine.JAVA);
    Planes image = PAIRS.image(PixelType.UINT16, PLAIN);
    LongAdder read = new LongAdder();
    BlockSource counted =
        Blocks.source(
            image.shape(),
            image.type(),
            (start, block) -> {
              read.add(block.length());
              image.read(start, block);
            });
    ScratchImages none =
        (shape, type) -> {
          throw new AssertionError("An image of " + shape + " came to the host.");
        };
    Planes labels = Planes.allocate(image.shape(), PixelType.INT32);
    LabelEngine.run(
        engine.execution(),
        (labeller, job) -> {
          try (SlabLabelling found =
              new HostSegmenting(counted, DEFAULTS).start(labeller, none, job)) {
            found.count();
            found.paint(labels, false);
            return null;
          }
        });
    PAIRS.assertFound(Blocks.readAll(labels, PixelType.INT32).ints());
    assertEquals(image.shape().count(), read.sum());
  }

  @Test
  public void oneObjectMayFillMostOfTheImageButUnevenLightIsNone() {
    Shape shape = Shape.of(100, 100);
    IntToDoubleFunction out = i -> Math.hypot(i % 100 - 48, i / 100 - 52);
    Planes disc = Images.of(PixelType.FLOAT32, shape, i -> out.applyAsDouble(i) < 35 ? 9 : 1);
    assertEquals(1, segment(disc, DEFAULTS).count());
    Random random = new Random(6);
    Planes lamp =
        Images.of(
            PixelType.FLOAT32,
            shape,
            i -> 50 * Math.cos(out.applyAsDouble(i) / 50) + random.nextGaussian());
    assertEquals(0, segment(lamp, DEFAULTS).count());
  }

  @Test
  public void nanIsBackgroundAndMakesNoObjects() {
    Planes image =
        PAIRS.image(
            PixelType.FLOAT32,
            (light, noise, x, y) ->
                x == 2 || y > 115 || x % 9 + y % 11 == 0 ? Double.NaN : 50 + light + noise / 20);
    int[] labels = labels(segment(image, DEFAULTS));
    double[] values = Images.values(image);
    assertEquals(PAIRS.centres.size(), IntStream.of(labels).max().getAsInt());
    assertTrue(IntStream.range(0, labels.length).allMatch(i -> labels[i] == 0 || values[i] > 0));
  }

  @Test
  public void theSlidersAndFiltersDoWhatTheySay() {
    Planes image = PAIRS.image(PixelType.UINT8, PLAIN);
    assertEquals(9, segment(image, DEFAULTS.withSplitting(0)).count());
    LabelOptions large = LabelOptions.defaults().withSizes(300, 1000);
    assertEquals(0, segment(image, DEFAULTS.withFilters(large)).count());
    Planes dimRow =
        PAIRS.image(PixelType.FLOAT32, (light, noise, x, y) -> light * (y < 41 ? 0.08 : 1));
    assertEquals(12, segment(dimRow, DEFAULTS).count());
    assertEquals(18, segment(dimRow, DEFAULTS.withSensitivity(1)).count());
    assertThrows(UsageException.class, () -> DEFAULTS.withDiameter(0.5));
    assertThrows(UsageException.class, () -> DEFAULTS.withSplitting(Double.NaN));
    assertThrows(UsageException.class, () -> DEFAULTS.withSpacing(1, 1, 0));
  }

  @Test
  public void aHoleIsFilledUnlessItIsToStay() {
    Planes ring =
        Images.of(
            PixelType.UINT8,
            Shape.of(61, 61),
            i -> Math.abs(Math.hypot(i % 61 - 30, i / 61 - 30) - 8) < 4 ? 200 : 10);
    SegmentOptions options = DEFAULTS.withDiameter(24);
    Segments<Img<IntType>> filled = segment(ring, options);
    assertEquals(1, filled.count());
    assertEquals(1, labels(filled)[30 * 61 + 30]);
    assertEquals(0, labels(segment(ring, options.withFillHoles(false)))[30 * 61 + 30]);
  }

  @Test
  public void cellsFillTheSpaceBetweenWalls() {
    Random random = new Random(5);
    Planes image =
        Images.of(
            PixelType.UINT8,
            Shape.of(98, 58),
            i -> random.nextInt(40) + (i % 98 % 20 > 17 || i / 98 % 20 > 17 ? 150 : 0));
    Segments<Img<IntType>> cells =
        segment(image, DEFAULTS.withAppearance(Appearance.WALLS).withDiameter(20));
    assertEquals(15, cells.count());
    assertTrue(IntStream.of(labels(cells)).allMatch(label -> label > 0));
  }

  @Test
  public void piecesAndDeviceImagesGiveTheSameLabelsInTheOrderOfTheirFirstPixels() {
    Scene scene = new Scene(20, 6, 5, 0);
    Planes image = scene.image(PixelType.UINT16, PLAIN);
    int[] whole = labels(segment(image, DEFAULTS));
    assertArrayEquals(
        IntStream.rangeClosed(0, scene.centres.size()).toArray(),
        Arrays.stream(whole).distinct().toArray());
    List<String> notes = new ArrayList<>();
    Execution tight = engine.execution().withMemory(Budget.MIB).withMonitor(Monitors.noting(notes));
    assertArrayEquals(whole, labels(Segmentation.segment(Imgs.wrap(image), DEFAULTS, tight)));
    assertEquals(engine != Engine.JAVA, notes.contains(HostSegmenting.TOO_LARGE));
    if (engine != Engine.JAVA) {
      try (Scope scope = engine.execution().open()) {
        Segments<DeviceImage> found = Segmentation.segment(scope, scope.upload(image), DEFAULTS);
        assertArrayEquals(
            whole, Blocks.readAll(scope.download(found.image()), PixelType.INT32).ints());
      }
    }
  }

  @Test
  public void tinyAndThinImagesWork() {
    for (Shape shape : Arrays.asList(Shape.of(1, 1), Shape.of(40, 1), Shape.of(1, 5, 9))) {
      Planes image = Images.of(PixelType.UINT8, shape, i -> i >= 20 && i < 25 ? 200 : 0);
      segment(image, DEFAULTS);
      assertEquals(
          shape.toString(),
          shape.count() > 1 ? 1 : 0,
          segment(image, DEFAULTS.withDiameter(4)).count());
    }
  }

  private void assertFound(PixelType type, Scene.Camera camera) {
    PAIRS.assertFound(labels(segment(PAIRS.image(type, camera), DEFAULTS)));
  }

  private Segments<Img<IntType>> segment(Planes image, SegmentOptions options) {
    Segments<Img<IntType>> found =
        Segmentation.segment(Imgs.wrap(image), options, engine.execution());
    if (engine != Engine.JAVA) {
      Segments<Img<IntType>> inJava =
          Segmentation.segment(Imgs.wrap(image), options, Execution.cpu());
      assertEquals(inJava.diameter(), found.diameter(), 0);
      assertArrayEquals(labels(inJava), labels(found));
    }
    return found;
  }

  private static int[] labels(Segments<Img<IntType>> found) {
    return Blocks.readAll(Imgs.source(found.image()), PixelType.INT32).ints();
  }
}
