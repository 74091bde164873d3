package kiln.spectral.preprocess;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import kiln.core.Numbers;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.References;
import kiln.spectral.cube.CubeInfo;

/** Says where a recipe does less with a cube than its options ask for, or had to choose. */
final class RecipeNotes {
  private RecipeNotes() {}

  static List<String> of(CubeInfo cube, PreprocessOptions options, int[] kept, BitSet breaks) {
    List<String> notes = new ArrayList<>(BandRanges.parse(options.bands()).notes(cube));
    if (cube.references().kind() == References.Kind.DARK) {
      notes.add(
          "There is a dark reference but no white one. The dark is subtracted and nothing is"
              + " divided, so the values are not reflectances.");
    }
    PreprocessOptions plain = PreprocessOptions.defaults();
    int window = options.window();
    if (window == 0 && (options.order() != plain.order() || options.edges() != plain.edges())) {
      notes.add("'order' and 'edges' have no effect without a 'window'.");
    } else if (window > 1 && options.order() == window - 1 && options.derivative() == 0) {
      notes.add(
          ("A polynomial of order " + options.order() + " passes through all " + window)
              + " bands of the window, so nothing is smoothed. Raise 'window' or lower 'order'.");
    }
    if (!breaks.isEmpty()) {
      notes.add("The filter stops where " + describe(breaks, cube.wavelengths()) + ".");
    }
    int[] inShortStretches =
        BandFilter.stretches(kept, breaks).stream()
            .filter(stretch -> stretch[1] - stretch[0] < window)
            .flatMapToInt(stretch -> Arrays.stream(kept, stretch[0], stretch[1]))
            .toArray();
    if (inShortStretches.length > 0) {
      notes.add(
          ("The filter has less than its window of " + window + " between the gaps around ")
              + (BandRanges.describe(inShortStretches)
                  + ", and uses only the bands that are there."));
    }
    return notes;
  }

  static String losses(PreprocessOptions options) {
    String shaping =
        options.absorbance()
            ? ", or are not above 0 there and so have no absorbance"
            : options.continuum() ? ", or have no continuum above 0 there" : "";
    return shaping + (options.snv() ? ", or are too flat for SNV" : "");
  }

  /** Says after which bands the wavelengths break, and gives the wavelengths at the first break. */
  static String describe(BitSet breaks, double[] wavelengths) {
    int first = breaks.nextSetBit(0);
    return ("the wavelengths break, after " + BandRanges.describe(breaks.stream().toArray()))
        + (breaks.cardinality() > 1 ? " (first from " : " (from ")
        + (Numbers.format(wavelengths[first]) + " to ")
        + (Numbers.format(wavelengths[first + 1]) + " nm)");
  }
}
