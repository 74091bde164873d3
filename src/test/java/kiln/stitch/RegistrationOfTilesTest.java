package kiln.stitch;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import kiln.device.Execution;
import kiln.testing.Engine;
import net.imglib2.img.Img;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.real.FloatType;
import org.junit.Test;

/** Tiles that were cut at known places, through a camera with each of its usual faults. */
public class RegistrationOfTilesTest {
  private static final int WIDTH = 128;
  private static final int HEIGHT = 100;
  private static final double[][] GRID = TileOrder.ROWS.positions(4, 3, 102.4, 80);

  @Test
  public void findsFractionsOfAPixelOnEveryEngine() {
    double[][] truth = Specimen.jittered(GRID, 5, 1);
    for (Engine engine : Engine.values()) {
      Layout layout = Stitching.register(cut(truth, 50), GRID, engine.execution());
      assertPlaces(truth, layout, 0.1);
      assertEquals(17, layout.pairs());
      assertEquals(0, layout.rejected());
    }
  }

  @Test
  public void refinesLargeTilesFromBinnedPixels() {
    double[][] grid = TileOrder.ROWS.positions(2, 1, 900, 0);
    double[][] truth = Specimen.jittered(grid, 60, 2);
    List<Img<FloatType>> tiles = new ArrayList<>();
    for (double[] position : truth) {
      tiles.add(ArrayImgs.floats(Specimen.cut(position, 1000, 900, 1), 1000, 900));
    }
    assertPlaces(truth, Stitching.register(tiles, grid, Execution.cpu()), 0.03);
  }

  @Test
  public void placesVolumesAlongAllAxesDespiteAFixedPattern() {
    double[][] grid = new double[8][];
    Arrays.setAll(grid, i -> new double[] {i % 2 * 36, i / 2 % 2 * 30, i / 4 * 10});
    double[][] truth = Specimen.jittered(grid, 1.6, 3);
    double[] pattern = new Random(1).doubles(48 * 40, 0, 4000).toArray();
    List<Img<FloatType>> tiles = new ArrayList<>();
    for (double[] position : truth) {
      float[] values = Specimen.cut(position, 48, 40, 16);
      for (int i = 0; i < values.length; i++) {
        values[i] += (float) pattern[i % pattern.length];
      }
      tiles.add(ArrayImgs.floats(values, 48, 40, 16));
    }
    assertPlaces(truth, Stitching.register(tiles, grid, Execution.cpu()), 0.25);
    assertPlaces(truth, Stitching.register(tiles, grid, Engine.MODEST.execution()), 0.25);
  }

  @Test
  public void stripesHotPixelsAndShadingDoNotPullToTheGrid() {
    double[][] truth = Specimen.jittered(GRID, 2, 4);
    List<Img<FloatType>> tiles = cut(truth, 50);
    tiles.forEach(RegistrationOfTilesTest::addCamera);
    assertPlaces(truth, Stitching.register(tiles, GRID, Execution.cpu()), 0.3);
  }

  @Test
  public void emptyTilesFollowTheStagesSteps() {
    double[][] truth = new double[GRID.length][];
    Arrays.setAll(truth, i -> new double[] {i % 4 * 105.5 - i / 4 * 3, i / 4 * 77.2 + i % 4 * 3});
    List<Img<FloatType>> tiles = cut(truth, 50);
    Random random = new Random(5);
    for (int empty : new int[] {0, 1, 4, 11}) {
      tiles.get(empty).forEach(pixel -> pixel.setReal(Specimen.LEVEL + 50 * random.nextGaussian()));
    }
    tiles.forEach(RegistrationOfTilesTest::addCamera);
    Layout layout = Stitching.register(tiles, GRID, Execution.cpu());
    assertPlaces(truth, layout, 0.5);
    assertFalse(layout.isMatched(0) || layout.isMatched(1) || layout.isMatched(11));
    assertTrue(layout.isMatched(2) && layout.isMatched(5));
  }

  @Test
  public void dropsAPerfectMatchThatTheLoopsContradict() {
    double[][] truth = Specimen.jittered(GRID, 1, 6);
    List<Img<FloatType>> tiles = cut(truth, 50);
    // The middle of one tile's right edge shows what lies 7 pixels further down.
    float[] moved = Specimen.cut(new double[] {truth[5][0], truth[5][1] + 7}, WIDTH, HEIGHT, 1);
    for (int i = 18 * WIDTH; i < 82 * WIDTH; i++) {
      if (i % WIDTH > 95) {
        tiles.get(5).getAt(i % WIDTH, i / WIDTH).set(moved[i]);
      }
    }
    Layout layout = Stitching.register(tiles, GRID, Execution.cpu());
    assertPlaces(truth, layout, 0.15);
    assertEquals(1, layout.rejected());
  }

  @Test
  public void measuresTheStepsIfTheOverlapOrTheDirectionIsWrong() {
    for (double stepX : new double[] {70, -102}) {
      double[][] truth = Specimen.jittered(TileOrder.ROWS.positions(4, 3, stepX, 55), 2, 7);
      Layout layout = Stitching.register(cut(truth, 50), GRID, Execution.cpu());
      assertPlaces(truth, layout, 0.1);
      assertTrue(layout.stepsCorrected());
    }
  }

  @Test
  public void findsUnknownPositionsDespiteTheCamera() {
    double[][] truth = Specimen.jittered(TileOrder.COLUMN_SNAKE.positions(3, 2, 90, 70), 6, 8);
    List<Img<FloatType>> tiles = cut(truth, 50);
    tiles.forEach(RegistrationOfTilesTest::addCamera);
    assertPlaces(truth, Stitching.register(tiles, null, Execution.cpu()), 0.3);
  }

  @Test
  public void spikesDoNotHideTheSpecimen() {
    double[][] truth = Specimen.jittered(GRID, 3, 10);
    List<Img<FloatType>> tiles = cut(truth, 50);
    Random random = new Random(10);
    for (int i = 0; i < 30 * tiles.size(); i++) {
      tiles.get(i / 30).getAt(random.nextInt(WIDTH), random.nextInt(HEIGHT)).set(1e6f);
    }
    assertPlaces(truth, Stitching.register(tiles, GRID, Execution.cpu()), 0.3);
  }

  @Test
  public void anEmptyTileFollowsItsRowIfTheStageHasBacklash() {
    double[][] truth = Specimen.jittered(GRID, 0.1, 11);
    Arrays.stream(truth, 4, 8).forEach(position -> position[0] += 7);
    List<Img<FloatType>> tiles = cut(truth, 50);
    tiles.get(5).forEach(pixel -> pixel.set(Specimen.LEVEL));
    assertPlaces(truth, Stitching.register(tiles, GRID, Execution.cpu()), 0.5);
  }

  @Test
  public void theRehearsalGoesThroughEveryStage() {
    assertEquals(0, ColdStitching.register().rejected());
    ColdStitching.fuse();
  }

  @Test
  public void noiseAndMissingPixelsMatchNothing() {
    List<Img<FloatType>> tiles = cut(GRID, 1e6);
    tiles.get(3).forEach(pixel -> pixel.set(Float.NaN));
    tiles.get(6).forEach(pixel -> pixel.set(7));
    Layout layout = Stitching.register(tiles, GRID, Execution.cpu());
    assertEquals(17, layout.rejected());
    assertPlaces(GRID, layout, 1e-6);
  }

  @Test
  public void tinyTilesOfAnySizeAtAnyPlaceGiveAMosaic() {
    Random random = new Random(9);
    for (int round = 0; round < 60; round++) {
      double[][] places = new double[1 + random.nextInt(5)][];
      Arrays.setAll(places, tile -> random.doubles(3, -4, 4).toArray());
      List<Img<FloatType>> tiles = new ArrayList<>();
      for (double[] place : places) {
        int[] size = {1 + random.nextInt(16), 1 + random.nextInt(16), 1 + random.nextInt(4)};
        tiles.add(
            ArrayImgs.floats(
                Specimen.cut(place, size[0], size[1], size[2]), size[0], size[1], size[2]));
      }
      Layout layout = Stitching.register(tiles, round % 6 == 0 ? null : places, Execution.cpu());
      for (FloatType pixel : Stitching.fuse(tiles, layout, Blend.LINEAR, null, Execution.cpu())) {
        assertTrue(pixel.get() == 0 || Math.abs(pixel.get() - Specimen.LEVEL) < 6000);
      }
    }
  }

  private static List<Img<FloatType>> cut(double[][] positions, double noise) {
    Random random = new Random(0);
    List<Img<FloatType>> tiles = new ArrayList<>();
    for (double[] position : positions) {
      float[] values = Specimen.cut(position, WIDTH, HEIGHT, 1);
      for (int i = 0; i < values.length; i++) {
        values[i] += (float) (noise * random.nextGaussian());
      }
      tiles.add(ArrayImgs.floats(values, WIDTH, HEIGHT));
    }
    return tiles;
  }

  /** Light that halves towards the corners, and a pattern that is stronger than the specimen. */
  private static void addCamera(Img<FloatType> tile) {
    Random random = new Random(99);
    double[] columns = random.doubles(WIDTH, 0, 3000).toArray();
    double[] rows = random.doubles(HEIGHT, 0, 3000).toArray();
    int i = 0;
    for (FloatType pixel : tile) {
      int x = i % WIDTH;
      int y = i++ / WIDTH;
      double light = 1 - (Math.pow(x - 64, 2) + Math.pow(y - 50, 2)) / 13_000;
      double hot = random.nextInt(500) == 0 ? 30_000 : 0;
      pixel.setReal(light * pixel.get() + columns[x] + rows[y] + hot);
    }
  }

  private static void assertPlaces(double[][] truth, Layout layout, double tolerance) {
    for (int tile = 0; tile < truth.length; tile++) {
      assertArrayEquals(
          "tile " + tile, Arrays.copyOf(truth[tile], 3), layout.position(tile), tolerance);
    }
  }
}
