package kiln.spectral.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kiln.core.BlockSink;
import kiln.core.Blocks;
import kiln.core.Budget;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.spectral.Cube;
import kiln.spectral.LabelledCube;
import kiln.spectral.Model;
import kiln.spectral.TrainOptions;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.PlanRunner;
import kiln.spectral.engine.Planner;
import kiln.spectral.engine.SpectralEngine;
import kiln.spectral.preprocess.Recipe;

/** Reads the preprocessed spectra of the labelled pixels. It skips long runs of unlabelled rows. */
final class TrainingSet {
  /** Unlabelled rows are read along with their neighbours unless there are more than this many. */
  private static final int GAP = 8;

  /** About the bytes that the solvers hold for each pixel and component. */
  private static final int FEATURE_BYTES = 48;

  private TrainingSet() {}

  /** The pixels of all cubes that have a value in every kept band: at least two classes. */
  static List<LabelledPixel> read(
      List<LabelledCube> cubes, Recipe recipe, TrainOptions options, Execution execution, Job job) {
    List<Planner> planners = new ArrayList<>();
    List<List<LabelledPixel>> byCube = new ArrayList<>();
    List<LabelledPixel> all = new ArrayList<>();
    for (LabelledCube cube : cubes) {
      planners.add(new Planner(recipe, new CubeInfo(cube.cube()), "the first cube"));
      List<LabelledPixel> own = LabelScan.pixels(cube, byCube.size(), job);
      byCube.add(own);
      all.addAll(own);
      if (own.isEmpty() && cubes.size() > 1) {
        job.notice(
            "Cube " + byCube.size() + " has no labelled pixel, so nothing is learnt from it.");
      }
    }
    checkClasses(LabelledPixel.byClass(all).size(), "The labels hold ");
    List<LabelledPixel> chosen = thin(all, options.samples(), job);
    int bands = recipe.kept().length;
    checkHeap(chosen.size(), bands, options);
    chosen.forEach(pixel -> pixel.spectrum = new float[bands]);
    for (int i = 0; i < cubes.size(); i++) {
      Cube cube = cubes.get(i).cube();
      Plan plan = planners.get(i).preprocess();
      plan.warn(cube.width(), cube.height(), job);
      LabelledPixel[] own =
          byCube.get(i).stream().filter(p -> p.spectrum != null).toArray(LabelledPixel[]::new);

      PlanRunner.withEngine(
          plan, cube, execution, (engine, inner) -> gather(engine, cube, own, inner));
      job.progress((i + 1.0) / cubes.size());
    }
    return withoutInvalid(chosen, recipe.losses(), job);
  }

  static void checkClasses(int count, String subject) {
    if (count < 2 || count > Model.MAX_CLASSES) {
      throw new KilnException(
          (subject + count + (count == 1 ? " class" : " classes"))
              + (", but training needs from 2 to " + Model.MAX_CLASSES + "."));
    }
  }

  private static void checkHeap(long pixels, int bands, TrainOptions options) {
    long each = (long) bands * Float.BYTES + Math.min(bands, options.components()) * FEATURE_BYTES;
    if (pixels * each > Budget.spareHeap()) {
      throw new KilnException(
          ("Training on " + pixels + " pixels needs about " + pixels * each / Budget.MIB)
              + " MiB, which Java does not have. Lower 'samples', or give Java more memory.");
    }
  }

  /** Keeps at most so many pixels of each class, evenly spread. */
  private static List<LabelledPixel> thin(List<LabelledPixel> all, int most, Job job) {
    List<LabelledPixel> chosen = new ArrayList<>();
    for (List<LabelledPixel> members : LabelledPixel.byClass(all).values()) {
      int count = Math.min(most, members.size());
      for (long i = 0; i < count; i++) {
        LabelledPixel pixel = members.get((int) (i * members.size() / count));
        pixel.weight = members.size() / (double) count;
        chosen.add(pixel);
      }
    }
    if (chosen.size() < all.size()) {
      job.notice(
          ("Training uses " + chosen.size() + " of the " + all.size() + " labelled pixels: ")
              + ("at most " + most + " of each class, evenly spread. Raise 'samples' for more."));
    }
    return chosen;
  }

  /** Fills in the spectra of pixels that are in reading order. */
  private static Void gather(SpectralEngine engine, Cube cube, LabelledPixel[] pixels, Job job) {
    for (int from = 0, to; from < pixels.length; from = to) {
      to = from + 1;
      while (to < pixels.length && pixels[to].y - pixels[to - 1].y <= GAP) {
        to++;
      }
      Cube rows = cube.rows(pixels[from].y, pixels[to - 1].y - pixels[from].y + 1);
      engine.transform(rows, picker(rows, Arrays.copyOfRange(pixels, from, to)), job.quiet());
    }
    return null;
  }

  /** A sink for the planes of some rows, which keeps only the labelled pixels. */
  private static BlockSink picker(Cube rows, LabelledPixel[] pixels) {
    long plane = (long) rows.width() * rows.height();
    long[] indices =
        Arrays.stream(pixels)
            .mapToLong(pixel -> (long) (pixel.y - pixels[0].y) * rows.width() + pixel.x)
            .toArray();
    return Blocks.sink(
        Shape.of(rows.width(), rows.height(), pixels[0].spectrum.length),
        PixelType.FLOAT32,
        (start, block) -> {
          for (int band = (int) (start / plane); band * plane < start + block.length(); band++) {
            long first = start - band * plane;
            int found = Arrays.binarySearch(indices, first);
            int i = found < 0 ? -found - 1 : found;
            for (; i < indices.length && indices[i] - first < block.length(); i++) {
              pixels[i].spectrum[band] = (float) block.get((int) (indices[i] - first));
            }
          }
        });
  }

  private static List<LabelledPixel> withoutInvalid(
      List<LabelledPixel> pixels, String causes, Job job) {
    List<LabelledPixel> valid =
        pixels.stream().filter(LabelledPixel::isFinite).collect(Collectors.toList());
    if (valid.size() < pixels.size()) {
      Set<Integer> lost = new TreeSet<>(LabelledPixel.byClass(pixels).keySet());
      lost.removeAll(LabelledPixel.byClass(valid).keySet());
      if (!lost.isEmpty()) {
        throw new KilnException(
            ("No pixel of class " + lost.iterator().next() + " has a value in every kept band. ")
                + "Leave out the bands that hold NaN or the ignore value, or where white is not"
                + " above dark."
                + (causes.isEmpty() ? "" : " The pixels lack a value" + causes + "."));
      }
      Map<Integer, List<LabelledPixel>> kept = LabelledPixel.byClass(valid);
      List<String> losses = new ArrayList<>();
      LabelledPixel.byClass(pixels)
          .forEach(
              (value, members) -> {
                int missing = members.size() - kept.get(value).size();
                if (missing > 0) {
                  losses.add(missing + " of " + members.size() + " in class " + value);
                }
              });
      job.notice(
          (pixels.size() - valid.size())
              + (" labelled pixels lack a value in some kept band"
                  + causes
                  + ". They are left out: ")
              + (String.join(", ", losses) + "."));
    }
    return valid;
  }
}
