package kiln.segment.watershed;

import java.util.ArrayList;
import java.util.List;
import kiln.label.grid.Grid;

/**
 * A pixel's neighbours, in the order that settles ties: those across a face, then an edge, then a
 * corner, and within each kind as they lie in the image.
 */
final class Neighbourhood {
  private final List<int[]> steps = new ArrayList<>();

  Neighbourhood(Grid grid) {
    for (int axes = 1; axes <= grid.axes; axes++) {
      for (int i = 0; i < 27; i++) {
        int[] step = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        int moved = Math.abs(step[0]) + Math.abs(step[1]) + Math.abs(step[2]);
        if (moved == axes && (step[2] == 0 || grid.isVolume())) {
          steps.add(step);
        }
      }
    }
  }

  /** How far each neighbour is in an array with rows and planes of these lengths. */
  int[] offsets(int row, int plane) {
    return steps.stream().mapToInt(step -> step[0] + step[1] * row + step[2] * plane).toArray();
  }

  /**
   * For each neighbour, the image's sides that hide it: bit 2a at axis a's start, the next at its
   * end.
   */
  int[] sides() {
    return steps.stream()
        .mapToInt(step -> side(step[0]) | side(step[1]) << 2 | side(step[2]) << 4)
        .toArray();
  }

  private static int side(int step) {
    return step < 0 ? 1 : step > 0 ? 2 : 0;
  }
}
