package kiln.command.samples;

import static kiln.command.samples.SampleImages.square;

import ij.ImagePlus;
import ij.ImageStack;
import ij.gui.Overlay;
import ij.gui.Roi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.Table;
import kiln.io.image.Bands;

/**
 * A made-up day of a seed lab: raw near-infrared line scans of grain on a belt, each with its own
 * white and dark, under a lamp that ages. The seeds of the first scan have known protein, and its
 * overlay names some patches of each class.
 */
@Internal
public final class SeedTrays {
  private static final String[] SCANS = {"calibration", "tray-1", "tray-2"};
  private static final String[] KINDS = {"wheat", "barley", "oat"};
  private static final int CELL = 32;
  private static final int ACROSS = 10;
  private static final int DOWN = 6;
  private static final int WIDTH = ACROSS * CELL;
  private static final int HEIGHT = DOWN * CELL;
  private static final int BANDS = 50;
  private static final int REFERENCE_LINES = 16;

  private final List<ImagePlus> images = new ArrayList<>();
  private final List<Seed> seeds = new ArrayList<>();

  public SeedTrays() {
    for (int scan = 0; scan < SCANS.length; scan++) {
      addScan(scan);
    }
  }

  /** Each scan, followed by its white and its dark. */
  public List<ImagePlus> images() {
    return images;
  }

  /** By their titles: the assays of the calibration's seeds, and the truth about the others. */
  public Map<String, Table> tables() {
    List<Seed> known = seeds.stream().filter(s -> s.scan == 0).collect(Collectors.toList());
    List<Seed> others = seeds.subList(known.size(), seeds.size());
    Map<String, Table> tables = new LinkedHashMap<>();
    tables.put(
        "protein",
        new Table(known.size())
            .numbers("Label", row -> known.get(row).label)
            .numbers("Protein (%)", row -> known.get(row).assay));
    tables.put(
        "truth",
        new Table(others.size())
            .text("Scan", row -> SCANS[others.get(row).scan])
            .numbers("Label", row -> others.get(row).label)
            .text("Kind", row -> KINDS[others.get(row).kind])
            .numbers("Protein (%)", row -> others.get(row).protein));
    return tables;
  }

  private void addScan(int scan) {
    Random random = new Random(scan + 1);
    Seed[] cells = new Seed[ACROSS * DOWN];
    Arrays.setAll(cells, cell -> new Seed(scan, cell, random));
    // The seeds are numbered as Kiln numbers objects: in the order of their first pixels.
    Seed[] owners = new Seed[WIDTH * HEIGHT];
    for (int i = 0, count = 0; i < owners.length; i++) {
      Seed seed = cells[i / WIDTH / CELL * ACROSS + i % WIDTH / CELL];
      if (seed.radius(i) < 1) {
        owners[i] = seed;
        if (seed.label == 0) {
          seed.label = ++count;
          seeds.add(seed);
        }
      }
    }
    double[] shading = new double[owners.length];
    Arrays.setAll(shading, i -> owners[i] == null ? 1 : 1 - 0.3 * square(owners[i].radius(i)));
    Camera camera = new Camera(1 - 0.12 * scan, random);
    ImagePlus capture =
        camera.scan(
            SCANS[scan],
            HEIGHT,
            (i, band) ->
                owners[i] == null ? 0.08 + 0.0006 * band : shading[i] * owners[i].spectrum[band]);
    if (scan == 0) {
      capture.setOverlay(patches(cells));
    }
    images.add(capture);
    images.add(camera.scan("WHITEREF_" + SCANS[scan], REFERENCE_LINES, (i, band) -> 1));
    images.add(camera.scan("DARKREF_" + SCANS[scan], REFERENCE_LINES, (i, band) -> 0));
  }

  private static Overlay patches(Seed[] cells) {
    Overlay patches = new Overlay();
    for (int i = 0; i < DOWN; i++) {
      patches.add(new Roi((i + 2) * CELL - 2, i * CELL + 4, 4, 24), "belt");
    }
    for (int i = 0; i < cells.length; i += 2) {
      patches.add(new Roi((int) cells[i].x - 2, (int) cells[i].y - 2, 5, 5), KINDS[cells[i].kind]);
    }
    return patches;
  }

  private static double nanometres(int band) {
    return 960 + 15 * band;
  }

  /** An ellipse that keeps clear of the edges of its cell. */
  private static final class Seed {
    private final int scan;
    private final int kind;
    private final double x;
    private final double y;
    private final double angle;
    private final double protein;
    private final double assay;
    private final double[] spectrum = new double[BANDS];
    private int label;

    Seed(int scan, int cell, Random random) {
      this.scan = scan;
      kind = random.nextInt(KINDS.length);
      x = (cell % ACROSS + 0.5) * CELL + random.nextInt(5) - 2;
      y = (cell / ACROSS + 0.5) * CELL + random.nextInt(5) - 2;
      angle = Math.PI * random.nextDouble();
      protein = Math.round(800 + 900 * random.nextDouble()) / 100.0;
      assay = Math.round(10 * protein + 1.5 * random.nextGaussian()) / 10.0;
      double water = 0.22 + 0.06 * random.nextDouble();
      double brightness = 0.65 + 0.15 * random.nextDouble();
      for (int band = 0; band < BANDS; band++) {
        double absorbance =
            0.12 * peak(band, 1200, 45)
                + water * peak(band, 1450, 55)
                + protein * (0.009 * peak(band, 1510, 35) + 0.002 * peak(band, 1020, 30))
                + 0.1 * peak(band, 1100 + 240 * kind, 30);
        spectrum[band] = brightness * Math.exp(-absorbance);
      }
    }

    /** How far a pixel lies from the centre, where the edge is at 1. */
    double radius(int pixel) {
      double dx = pixel % WIDTH - x;
      double dy = pixel / WIDTH - y;
      double along = dx * Math.cos(angle) + dy * Math.sin(angle);
      double across = dy * Math.cos(angle) - dx * Math.sin(angle);
      return Math.hypot(along / (9 + kind), across / (6.5 - kind));
    }

    private static double peak(int band, double centre, double width) {
      return Math.exp(-square((nanometres(band) - centre) / width));
    }
  }

  /** A line scanner whose lamp fades towards the ends of its line and of its spectrum. */
  private static final class Camera {
    private final double lamp;
    private final Random random;

    Camera(double lamp, Random random) {
      this.lamp = lamp;
      this.random = random;
    }

    ImagePlus scan(String title, int lines, Scene scene) {
      double[] across = new double[WIDTH];
      Arrays.setAll(across, x -> Math.sin(0.5 + 2.1 * x / WIDTH));
      ImageStack stack = new ImageStack(WIDTH, lines);
      for (int band = 0; band < BANDS; band++) {
        double light = 12_000 * lamp * Math.sin(0.6 + 2 * lamp * band / BANDS);
        short[] plane = new short[WIDTH * lines];
        for (int i = 0; i < plane.length; i++) {
          double signal = light * across[i % WIDTH] * scene.reflectance(i, band);
          plane[i] = (short) (300 + signal + 40 * random.nextDouble());
        }
        stack.addSlice(Bands.label(nanometres(band)), plane);
      }
      return new ImagePlus(title, stack);
    }
  }

  private interface Scene {
    double reflectance(int pixel, int band);
  }
}
