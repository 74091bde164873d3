package kiln.command;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import ij.ImagePlus;
import ij.ImageStack;
import ij.io.FileInfo;
import ij.io.TiffEncoder;
import ij.process.ByteProcessor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kiln.imagej.file.ImageFiles;
import kiln.imagej.file.Tiffs;
import kiln.io.TileConfiguration;
import kiln.stitch.Specimen;
import kiln.stitch.TileOrder;
import kiln.testing.Folder;
import kiln.testing.ImageFixtures;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Kiln Stitch from the shell: its kinds of input, its files and its messages. */
public class StitchCommandTest {
  private static final int SIDE = 80;
  private static final double[][] SQUARE = TileOrder.ROWS.positions(2, 2, 60, 60);

  @Rule public final Folder folder = new Folder();

  private Path tiles;

  @Before
  public void makeAFolderForTiles() throws IOException {
    tiles = Files.createDirectory(folder.path("tiles"));
  }

  @Test
  public void stitchesAGridInEveryOrder() {
    // For each order, the cell of each tile in a grid of 4 x 3 whose cells are numbered by rows.
    Map<String, String> orders = new LinkedHashMap<>();
    orders.put("rows", "0123456789ab");
    orders.put("snake", "0123765489ab");
    orders.put("columns", "04815926a37b");
    orders.put("column-snake", "04895126ab73");
    orders.forEach(
        (order, cells) -> {
          double[][] grid =
              cells
                  .chars()
                  .map(cell -> Character.digit(cell, 16))
                  .mapToObj(cell -> new double[] {cell % 4 * 64, cell / 4 * 64})
                  .toArray(double[][]::new);
          double[][] truth = Specimen.jittered(grid, 3, order.length());
          Specimen.save(tiles, truth, SIDE);
          Session run = stitch(tiles, "grid=4x3", "overlap=20", "order=" + order).succeeded();
          assertEquals("", run.err());
          assertEquals("17", run.value("pairs"));
          assertPositions(truth, 0.15);
        });
  }

  @Test
  public void findsTheTrueOrderOfAGridAndNamesIt() {
    double[][] truth = Specimen.jittered(TileOrder.COLUMN_SNAKE.positions(4, 3, 64, 64), 2, 1);
    Specimen.save(tiles, truth, SIDE);
    Session run = stitch(tiles, "grid=4x3", "overlap=20").succeeded();
    assertTrue(run.err(), run.err().contains("show grid=4x3 order=column-snake,"));
    assertPositions(truth, 0.15);
  }

  @Test
  public void theGridThatTheMatchesShowPlacesAnEmptyTileWithNoPosition() {
    double[][] truth = TileOrder.SNAKE.positions(3, 3, 60, 60);
    Specimen.save(tiles, truth, SIDE);
    Tiffs.write(Specimen.image(SIDE, SIDE, new float[SIDE * SIDE]), tiles.resolve("tile9.tif"));
    Session run = stitch(tiles).succeeded();
    assertTrue(run.err(), run.err().contains("show grid=3x3 order=snake,"));
    assertTrue(run.err(), run.err().contains("regular steps: tile9.tif."));
    assertPositions(truth, 0.05);
  }

  @Test
  public void correctsEachChannelAndRegistersByTheChosenOne() throws IOException {
    float[] light = new float[SIDE * SIDE];
    float[] flat = new float[light.length];
    for (int i = 0; i < light.length; i++) {
      light[i] = 0.605f + 0.01f * (i % SIDE);
      flat[i] = 100 + 20_000 * light[i];
    }
    for (int tile = 0; tile < 4; tile++) {
      float[] values = Specimen.cut(SQUARE[tile], SIDE, SIDE, 1);
      for (int i = 0; i < values.length; i++) {
        values[i] = 100 + values[i] * light[i];
      }
      ImagePlus image = Specimen.image(SIDE, SIDE, flat, values);
      image.setDimensions(2, 1, 1);
      image.getCalibration().pixelWidth = 0.5;
      image.getCalibration().setUnit("mm");
      Tiffs.write(image, tiles.resolve(tile + ".tif"));
    }
    Tiffs.write(Specimen.image(SIDE, SIDE, flat), folder.path("flat.tif"));
    stitch(
            tiles + "/*.tif",
            "grid=2x2",
            "overlap=20",
            "channel=2",
            "flat=" + folder.path("flat.tif"),
            "dark=100",
            "output=" + folder.path("mosaic.tif"),
            "table=" + folder.path("pairs.csv"),
            "plot=" + folder.path("layout.png"))
        .succeeded();
    ImagePlus mosaic = ImageFiles.open(folder.path("mosaic.tif"));
    assertArrayEquals(new int[] {140, 140, 2, 1, 1}, mosaic.getDimensions());
    assertEquals(0.5, mosaic.getCalibration().pixelWidth, 1e-9);
    float[] whole = Specimen.cut(SQUARE[0], 140, 140, 1);
    double[] values = ImageFixtures.values(folder.name("mosaic.tif"));
    for (int i = 0; i < whole.length; i++) {
      assertEquals(20_000, values[i], 1);
      assertEquals(whole[i], values[whole.length + i], 2);
    }
    List<String> rows = Files.readAllLines(folder.path("pairs.csv"));
    assertEquals("TileA,TileB,OffsetX,OffsetY,Correlation,Residual,Status", rows.get(0));
    assertEquals(5, rows.size());
    assertTrue(ImageFiles.open(folder.path("layout.png")).getWidth() > 800);
    stitch(tiles, "grid=2x2", "channel=3").failed(1, "'channel' is 3, but the tiles have 2");
  }

  @Test
  public void takesListsAsPeopleSaveThemAndItsOwn() throws IOException {
    Specimen.save(tiles, SQUARE, SIDE);
    Path list =
        list(
            "\ufeff# Title\r\nDIM=2\r\n;;\r\ntile1.tif;;(0,0)\r\n\"tile2.tif\"; ; \"(6.2e1, 0)\"\r\n"
                + " .\\tile3.tif ;\t; ( 0. , +58 ) # low\r\ntile4.tif; ; (63, 63);");
    assertEquals("", stitch(list).succeeded().err());
    assertPositions(SQUARE, 0.01);
    Files.move(folder.path("found.txt"), folder.path("earlier.txt"));
    stitch(folder.path("earlier.txt")).succeeded();
    assertPositions(SQUARE, 0.01);
    assertTrue(stitch(tiles).err().contains("those in " + list));
    assertTrue(stitch(list, "grid=2x2").err().contains("were ignored"));
    stitch(list, "positions=" + list).failed(2, "TileConfiguration.txt");
  }

  @Test
  public void findsPositionsThatAreNotGivenAndReportsAnEmptyTile() {
    Specimen.save(tiles, SQUARE, SIDE);
    assertTrue(stitch(tiles).succeeded().err().contains("their pixels place them"));
    assertPositions(SQUARE, 0.01);
    Tiffs.write(Specimen.image(SIDE, SIDE, new float[SIDE * SIDE]), tiles.resolve("tile4.tif"));
    Session run = stitch(tiles, "grid=2x2", "overlap=20");
    assertTrue(run.err(), run.err().contains("placed by the stage's regular steps: tile4.tif."));
    assertEquals("2", run.value("rejected"));
    assertPositions(SQUARE, 0.01);
  }

  @Test
  public void takesTheSeriesOfAFileAtTheirStagePositions() throws IOException {
    double[][] truth = Specimen.jittered(SQUARE, 3, 1);
    float[][] planes = new float[truth.length][];
    StringBuilder xml =
        new StringBuilder("<OME xmlns='http://www.openmicroscopy.org/Schemas/OME/2016-06'>");
    for (int i = 0; i < planes.length; i++) {
      planes[i] = Specimen.cut(truth[i], SIDE, SIDE, 1);
      xml.append("<Image ID='Image:" + i + "'><Pixels DimensionOrder='XYCZT' Type='uint16'")
          .append(" SizeX='80' SizeY='80' SizeC='1' SizeZ='1' SizeT='1'")
          .append(
              " PhysicalSizeX='0.5' PhysicalSizeY='0.5'><TiffData IFD='" + i + "' PlaneCount='1'/>")
          .append("<Plane TheC='0' TheZ='0' TheT='0' PositionXUnit='mm' PositionYUnit='mm'")
          .append(
              " PositionX='" + SQUARE[i][0] / 2000 + "' PositionY='" + SQUARE[i][1] / 2000 + "'")
          .append(" PositionZ='" + 7 * i + "'/></Pixels></Image>");
    }
    FileInfo info = Specimen.image(SIDE, SIDE, planes).getFileInfo();
    info.description = xml + "</OME>";
    try (OutputStream out = Files.newOutputStream(tiles.resolve("scan.ome.tif"))) {
      new TiffEncoder(info).write(out);
    }
    assertEquals("", stitch(tiles.resolve("scan.ome.tif")).succeeded().err());
    assertPositions(truth, 0.15);
    Files.move(folder.path("found.txt"), folder.path("earlier.txt"));
    assertEquals("", stitch(folder.path("earlier.txt")).succeeded().err());
    assertPositions(truth, 0.15);
  }

  @Test
  public void aBatchTakesOneTileForItsFolderAndSeesAChangeInAnother() {
    Specimen.save(tiles, SQUARE, SIDE);
    String[] batch = {
      "batch",
      "command=stitch",
      "inputs=" + folder.path() + "/*/tile1.tif",
      "grid=2x2",
      "overlap=25",
      "outputs=" + folder.path("out"),
      "output=mosaic.tif",
      "device=cpu"
    };
    Session.shell(batch).succeeded();
    double[] before = ImageFixtures.values(folder.name("out/mosaic.tif"));
    assertEquals(140 * 140, before.length);
    Tiffs.write(
        Specimen.image(SIDE, SIDE - 1, new float[SIDE * (SIDE - 1)]), tiles.resolve("tile4.tif"));
    Session.shell(batch).succeeded();
    assertEquals(0, ImageFixtures.values(folder.name("out/mosaic.tif"))[before.length - 1], 0);
  }

  @Test
  public void namesWhatIsWrong() throws IOException {
    Specimen.save(tiles, SQUARE, SIDE);
    String first = "dim = 2\ntile1.tif; ; (0, 0)\n";
    stitch(list(first + "gone.tif; ; (60, 0)")).failed(1, "gone.tif");
    stitch(list(first + "tile2.tif; ; (60,5, 0,0)")).failed(1, "Line 3");
    stitch(list(first + "tile1.tif; ; (60, 0)")).failed(1, "tile1.tif a second time");
    stitch(list("My tiles\n" + first)).failed(1, "'My tiles'");
    stitch(list("dim = 2")).failed(1, "lists no tiles");
    stitch(list(first + "tile2.tif; ; (1e7, 1e7)"), "output=" + folder.path("vast.tif"))
        .failed(1, "in pixels");
    stitch(tiles.resolve("tile1.tif")).failed(2, "is a single image");
    stitch(tiles, "grid=2 by 2").failed(2, "such as 4x3");
    Tiffs.write(new ImagePlus("", new ByteProcessor(SIDE, SIDE)), tiles.resolve("tile3.tif"));
    stitch(tiles, "grid=2x2").failed(1, "tile1.tif is uint16 and tile3.tif is uint8");
    Files.delete(tiles.resolve("tile3.tif"));
    stitch(tiles, "grid=2x2").failed(1, "has 3, from tile1.tif to tile4.tif. The numbers jump");
    assertFalse(Files.exists(folder.path("found.txt")));
  }

  @Test
  public void agreesWithTheOffsetsOfARealBrainSection() {
    assertTrustedPairs("brain", 0.5);
  }

  @Test
  public void agreesWithMistOnItsMostlyEmptyTiles() {
    assertTrustedPairs("mist", 1);
    assertPublished("mist", 5);
  }

  @Test
  public void findsTheGridOfMistWithNoPositions() {
    Session run = stitch(TestData.path("stitching/mist") + "/*.tif").succeeded();
    assertTrue(run.err(), run.err().contains("show grid=5x5 order=columns,"));
    assertPublished("mist", 5);
  }

  @Test
  public void placesTilesCutFromAnMriVolume() {
    stitch(TestData.path("stitching/mri3d_cut/TileConfiguration.txt")).succeeded();
    assertPublished("mri3d_cut", 0.5);
  }

  /** This stage is regular to a fraction of a pixel, and its first row runs from right to left. */
  @Test
  public void theEmptyTilesAroundAWholeSectionStayOnTheStagesLattice() {
    ImageStack fields = ImageFiles.open(TestData.path("shading/wsi_brain.tif")).getStack();
    for (int n = 1; n <= fields.size(); n++) {
      Tiffs.write(new ImagePlus("", fields.getProcessor(n)), tiles.resolve(n + ".tif"));
    }
    stitch(tiles, "grid=9x7", "order=snake").succeeded();
    double[][] lattice = TileOrder.SNAKE.positions(9, 7, -1, 1);
    for (double[] cell : lattice) {
      double column = cell[0];
      cell[0] = 115.22 * column - 1.94 * cell[1];
      cell[1] = 115.3 * cell[1] + 1.9 * column;
    }
    assertPositions(lattice, 2.5);
  }

  private void assertTrustedPairs(String set, double tolerance) {
    stitch(TestData.path("stitching/" + set + "/TileConfiguration.txt")).succeeded();
    Map<String, double[]> found = positions(folder.path("found.txt"));
    for (JsonElement each :
        TestData.json("stitching/" + set + "/offsets.json").getAsJsonArray("pairs")) {
      JsonObject pair = each.getAsJsonObject();
      double[] a = found.get(pair.get("a").getAsString());
      double[] b = found.get(pair.get("b").getAsString());
      JsonArray offset = pair.getAsJsonArray("offset");
      double miss =
          Math.hypot(
              b[0] - a[0] - offset.get(0).getAsDouble(), b[1] - a[1] - offset.get(1).getAsDouble());
      assertTrue(pair + " by " + miss, miss <= tolerance || !pair.get("trusted").getAsBoolean());
    }
  }

  private void assertPublished(String set, double tolerance) {
    Map<String, double[]> published =
        positions(TestData.path("stitching/" + set + "/TileConfiguration.published.txt"));
    double[] origin = published.values().iterator().next();
    positions(folder.path("found.txt"))
        .forEach(
            (name, position) -> {
              double miss = 0;
              for (int d = 0; d < position.length; d++) {
                miss = Math.hypot(miss, position[d] + origin[d] - published.get(name)[d]);
              }
              assertTrue(name + " by " + miss, miss <= tolerance);
            });
  }

  private void assertPositions(double[][] truth, double tolerance) {
    List<double[]> found = new ArrayList<>(positions(folder.path("found.txt")).values());
    assertEquals(truth.length, found.size());
    for (int tile = 0; tile < truth.length; tile++) {
      assertArrayEquals(truth[tile], found.get(tile), tolerance);
    }
  }

  private static Map<String, double[]> positions(Path file) {
    Map<String, double[]> positions = new LinkedHashMap<>();
    TileConfiguration.read(file).tiles.forEach(tile -> positions.put(tile.label(), tile.position));
    return positions;
  }

  private Path list(String text) throws IOException {
    return Files.write(
        tiles.resolve("TileConfiguration.txt"), text.getBytes(StandardCharsets.UTF_8));
  }

  private Session stitch(Object input, String... keys) {
    List<String> words = new ArrayList<>(Arrays.asList("stitch", "input=" + input, "device=cpu"));
    words.addAll(Arrays.asList(keys));
    if (words.stream().noneMatch(word -> word.startsWith("positions="))) {
      words.add("positions=" + folder.path("found.txt"));
    }
    return Session.shell(words.toArray(new String[0]));
  }
}
