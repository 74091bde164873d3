package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Rehearsals;
import kiln.command.run.Run;
import kiln.command.samples.ExampleTiles;
import kiln.command.shading.FlatReferences;
import kiln.command.stitching.LayoutReport;
import kiln.command.stitching.RoughPositions;
import kiln.command.stitching.TileFiles;
import kiln.command.stitching.TileList;
import kiln.core.BlockSource;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.View;
import kiln.imagej.draw.LayoutPicture;
import kiln.io.TileConfiguration;
import kiln.io.image.Selectors;
import kiln.stitch.Blend;
import kiln.stitch.ColdStitching;
import kiln.stitch.Layout;
import kiln.stitch.Stitcher;
import kiln.stitch.TileOrder;
import kiln.stitch.fuse.Mosaic;
import kiln.stitch.fuse.Shading;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Stitch: from overlapping tiles to one mosaic. */
@Plugin(
    type = Command.class,
    name = "stitch",
    label = "Kiln Stitch",
    description =
        "Registers overlapping tiles, corrects their shading and blends them into a mosaic",
    menuPath = "Plugins>Kiln>Alignment and Stitching>Kiln Stitch",
    visible = false,
    headless = true)
public final class StitchCommand extends KilnCommand {
  private static final double USUAL_OVERLAP = 10;

  /** The share of the progress that registration takes, if a mosaic follows. */
  private static final double REGISTRATION = 0.4;

  @Parameter(
      label = "Tiles",
      description =
          "A TileConfiguration.txt, a folder or glob of tiles, a file whose series are the tiles, or with a grid any tile of a folder",
      style = TileList.ROLE + Role.HANDED_ON + Role.HINT + "a folder or a list of tiles",
      persist = false)
  private File input;

  @Parameter(
      label = "Grid",
      description =
          "Columns x rows, such as 4x3. Without it, positions come from the list or the stage, or"
              + " are found from the pixels",
      style = Role.HINT + "automatic; or as 4x3",
      persist = false,
      required = false)
  private String grid;

  @Parameter(
      label = "Overlap (%)",
      description = "Roughly how much of a tile its neighbour in the grid covers, in percent",
      min = "0",
      max = "90",
      persist = false)
  private double overlap = USUAL_OVERLAP;

  @Parameter(
      label = "Order",
      description = "How the tiles, in the order of their names, fill the grid from its top left",
      choices = {"rows", "snake", "columns", "column-snake"},
      persist = false)
  private String order = choiceFor(TileOrder.ROWS);

  @Parameter(
      label = "Channel",
      description = "The channel to register by, or else the sum of all. All channels are fused",
      min = "1",
      style = Role.HINT + "the sum of all",
      persist = false,
      required = false)
  private Integer channel;

  @Parameter(
      label = "Flat",
      description = "An image of the illumination alone, as for Kiln Flat Field",
      style = Role.NAMED + Role.OR_NUMBER + Role.HINT + "none; see Kiln Estimate Flat",
      persist = false,
      required = false)
  private ImagePlus flat;

  @Parameter(
      label = "Dark",
      description = "An image with no light, or a number such as the camera's offset",
      style = Role.NAMED + Role.OR_NUMBER,
      persist = false,
      required = false)
  private ImagePlus dark;

  @Parameter(
      label = "The flat includes the dark signal",
      description = FlatReferences.HAS_DARK_HELP,
      persist = false)
  private boolean flat_has_dark = true;

  @Parameter(
      label = "Blend",
      description =
          "In overlaps: fade from one tile to the next, take the largest value, or take one tile's"
              + " pixels unmixed",
      choices = {"linear", "max", "none"},
      persist = false)
  private String blend = choiceFor(Blend.LINEAR);

  @Parameter(
      label = "Result type",
      description = "The mosaic's pixel type: the tiles', or 32-bit float, which clips nothing",
      choices = {DivisionCommand.SAME, DivisionCommand.FLOAT},
      style = Role.ADVANCED,
      persist = false)
  private String type = DivisionCommand.SAME;

  @Parameter(
      label = "Save as",
      description = "File for the mosaic, which is shown if there is none",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save positions",
      description = "A .txt file for the tiles' positions, as Fiji's TileConfiguration.txt",
      style = Role.SAVES_AS + ".txt",
      persist = false,
      required = false)
  private File positions;

  @Parameter(
      label = "Save pairs",
      description = "File for a table with each pair's offset, correlation and outcome",
      style = Role.SAVES_TABLE + Role.MAIN + Role.ADVANCED,
      persist = false,
      required = false)
  private File table;

  @Parameter(
      label = "Save layout picture",
      description = "File for the picture of the layout, which is otherwise shown with the mosaic",
      style = Role.SAVES_IMAGE + Role.ADVANCED,
      persist = false,
      required = false)
  private File plot;

  @Override
  void execute(Run run) {
    Selectors named = Selectors.of(input.getPath());
    TileConfiguration list = TileList.of(named, grid != null, run);
    boolean listed = list.tiles.get(0).position != null;
    int[] cells = grid == null || listed ? null : RoughPositions.grid(grid, list);
    try (TileFiles files = new TileFiles(list, named.suffix(), run)) {
      double[][] rough =
          cells == null
              ? RoughPositions.recorded(list, files)
              : RoughPositions.ofGrid(
                  cells, overlap, choice(TileOrder.class, order), files.info(0));
      boolean gridKeys = grid != null || overlap != USUAL_OVERLAP || !order.equals("rows");
      if (cells == null && gridKeys) {
        run.job()
            .notice(
                listed
                    ? "'grid', 'overlap' and 'order' were ignored, as the list gives the positions."
                    : "'overlap' and 'order' were ignored, as there is no 'grid'.");
      }
      if (rough == null) {
        run.job().notice("The tiles have no positions and no 'grid', so their pixels place them.");
      }
      stitch(run, list, files, rough, cells);
    }
  }

  @Override
  boolean alwaysUsesDevice() {
    return true;
  }

  @Override
  void rehearse(Rehearsals rehearsals) {
    rehearsals.start(ColdStitching::register);
    rehearsals.start(ColdStitching::fuse);
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.showIf("overlap", form -> !form.text("grid").isEmpty());
    rules.showIf("order", form -> !form.text("grid").isEmpty());
    rules.showIf(
        "flat_has_dark", form -> !form.text("dark").isEmpty() && !form.text("flat").isEmpty());
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("")
            .file("input", ".txt", ExampleTiles::write)
            .image("flat", ExampleTiles::flat)
            .within(1e-3));
  }

  private void stitch(
      Run run, TileConfiguration list, TileFiles files, double[][] rough, int[] cells) {
    List<BlockSource> tiles = files.sources();

    ImagePlus first = files.first();
    Path folder = list.folder.toAbsolutePath().normalize();
    String name = folder.getFileName() == null ? "Tiles" : folder.getFileName().toString();
    ImageOutput image = run.image(name + "-stitched", output).looksLike(first);
    boolean plotted = run.wantsPictureBeside(plot, output);
    ImageOutput picture = plotted ? run.image(name + "-layout", plot) : null;
    Consumer<Table> pairs = run.tableIfSaved("Pairs", table);
    Path saved = positions == null ? null : run.save(positions);
    if (saved != null) {
      list.checkNames();
    }
    boolean fused = run.wants(output);
    Shading shading =
        Shading.of(
            FlatReferences.orNone(tiles.get(0), flat, dark, flat_has_dark, run.job()), tiles);
    List<BlockSource> guides = guides(tiles, shading);
    PixelType resultType = DivisionCommand.resultOf(tiles.get(0), type).type();

    Layout layout =
        Stitcher.run(
            run.execution(),
            stitcher -> {
              Layout found = stitcher.register(guides, rough, cells, fused ? REGISTRATION : 1);
              if (rough == null && found.rejected() == found.pairs() && found.tiles() > 1) {
                throw new KilnException(
                    "No two tiles match, and their positions are unknown. Give them with 'grid'.");
              }
              if (fused) {
                Mosaic mosaic =
                    new Mosaic(tiles, found.positions(), choice(Blend.class, blend), shading);
                stitcher.fuse(mosaic, image.create(mosaic.shape(), resultType), REGISTRATION);
              }
              return found;
            });

    boolean deep =
        tiles.stream().anyMatch(tile -> tile.shape().size(Shape.SLICE) > 1)
            || Arrays.stream(layout.positions()).anyMatch(position -> position[2] != 0);
    LayoutReport report = new LayoutReport(layout, list);
    report.tell(run, rough != null);
    noteLosses(run, tiles.get(0), fused);
    pairs.accept(report.table(deep ? 3 : 2));
    if (saved != null) {
      list.write(saved, layout.positions(), deep ? 3 : 2);
    }
    if (plotted) {
      picture.setPlot(LayoutPicture.draw(name + "-layout", layout, tiles));
    }
  }

  /** What is registered: the corrected tiles, and only one channel if that was chosen. */
  private List<BlockSource> guides(List<BlockSource> tiles, Shading shading) {
    long channels = tiles.get(0).shape().size(Shape.CHANNEL);
    if (channel != null && channel > channels) {
      throw new KilnException("'channel' is " + channel + ", but the tiles have " + channels + ".");
    }
    return tiles.stream()
        .map(tile -> shading == null ? tile : shading.corrected(tile))
        .map(tile -> channel == null ? tile : View.of(tile).at(Shape.CHANNEL, channel - 1))
        .collect(Collectors.toList());
  }

  private static void noteLosses(Run run, BlockSource tile, boolean fused) {
    if (tile.shape().size(Shape.FRAME) > 1) {
      run.job().notice("The tiles were registered in their first frame, which places all frames.");
    }
    if (fused && (tile.type() == PixelType.INT32 || tile.type() == PixelType.FLOAT64)) {
      run.job().notice("The tiles were blended as 32-bit floats, which keep about 7 digits.");
    }
  }
}
