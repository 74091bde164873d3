package kiln.label;

import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each object's measurements straight from their definitions, to check the engines against. */
final class PlainSums {
  private final Volume labels;
  private final Volume values;
  private final int connectivity;

  PlainSums(Volume labels, Volume values, int connectivity) {
    this.labels = labels;
    this.values = values;
    this.connectivity = connectivity;
  }

  void check(Measurements found) {
    Map<Integer, List<Integer>> objects =
        IntStream.range(0, labels.values.length)
            .filter(i -> labels.values[i] != 0)
            .boxed()
            .collect(
                Collectors.groupingBy(
                    i -> (int) labels.values[i], TreeMap::new, Collectors.toList()));
    assertEquals(objects.size(), found.size());
    Iterator<Region> regions = found.iterator();
    objects.forEach(
        (label, pixels) -> {
          Region region = regions.next();
          assertEquals((int) label, region.label());
          assertEquals(pixels.size(), region.pixelCount());
          assertEquals("Euler number, " + connectivity, euler(label, pixels), region.eulerNumber());
          checkPlace(region, pixels, found.dimensions());
          checkValues(region.intensity(0), pixels);
          if (found.dimensions() == 2 && pixels.size() < 300) {
            assertEquals(feret(pixels), region.maxFeretDiameter(), 1e-9);
          }
          if (found.dimensions() == 2 && pixels.size() < 60) {
            assertEquals(convexPixels(pixels), region.convexArea(), 0);
          }
        });
  }

  private void checkPlace(Region region, List<Integer> pixels, int rank) {
    double spread = 0;
    double squaredRadii = 0;
    for (int a = 0; a < rank; a++) {
      int axis = a;
      DoubleSummaryStatistics along = over(pixels, i -> labels.position(i)[axis]);
      assertEquals(along.getMin(), region.boxMin(axis), 0);
      assertEquals(along.getMax() + 1, region.boxMax(axis), 0);
      assertEquals(along.getAverage() + 0.5, region.centroid(axis), 1e-9);
      double mean = along.getAverage();
      spread +=
          1 / 12.0 + over(pixels, i -> Math.pow(labels.position(i)[axis] - mean, 2)).getAverage();
      squaredRadii += Math.pow(region.radius(axis), 2);
    }
    assertEquals((rank + 2) * spread, squaredRadii, 1e-9 * spread);
  }

  private void checkValues(Intensity found, List<Integer> pixels) {
    DoubleSummaryStatistics all = over(pixels, i -> values.values[i]);
    double tolerance = 1e-9 * Math.max(-all.getMin(), all.getMax());
    double mean = all.getAverage();
    assertEquals(all.getMin(), found.min(), 0);
    assertEquals(all.getMax(), found.max(), 0);
    assertEquals(mean, found.mean(), tolerance);
    assertEquals(all.getSum(), found.sum(), tolerance * pixels.size());
    double variance = over(pixels, i -> Math.pow(values.values[i] - mean, 2)).getAverage();
    assertEquals(Math.sqrt(variance), found.stdDev(), tolerance);
    for (int a = 0; a < 3 && mean != 0; a++) {
      int axis = a;
      double centre =
          over(pixels, i -> values.values[i] * (labels.position(i)[axis] + 0.5)).getAverage()
              / mean;
      assertEquals(centre, found.centerOfMass(axis), 1e-6 * (1 + Math.abs(centre)));
    }
  }

  /** Counts cells, at twice their coordinates, with the sign of their dimension. */
  private long euler(int label, List<Integer> pixels) {
    boolean lattice = connectivity == 4 || connectivity == 6;
    Set<List<Integer>> cells = new HashSet<>();
    for (int pixel : pixels) {
      int[] p = labels.position(pixel);
      for (int n = 0; n < 27; n++) {
        cells.add(
            Arrays.asList(2 * p[0] + n % 3 - 1, 2 * p[1] + n / 3 % 3 - 1, 2 * p[2] + n / 9 - 1));
      }
    }
    long euler = 0;
    for (List<Integer> cell : cells) {
      int between = (int) cell.stream().filter(c -> c % 2 != 0).count();
      // The eight pixels around the cell, some of them the same.
      int around = 0;
      for (int n = 0; n < 8; n++) {
        int index =
            labels.index(
                cell.get(0) + (n & 1) >> 1,
                cell.get(1) + (n >> 1 & 1) >> 1,
                cell.get(2) + (n >> 2) >> 1);
        around |= index >= 0 && labels.values[index] == label ? 1 << n : 0;
      }
      if (lattice) {
        euler += around != 0xff ? 0 : between % 2 == 0 ? 1 : -1;
      } else {
        euler += between % 2 == 0 ? -1 : 1;
        // With 18 neighbours, two pixels that share only a corner each have their own.
        boolean opposite = Arrays.asList(0x81, 0x42, 0x24, 0x18).contains(around);
        euler += connectivity == 18 && between == 3 && opposite ? 1 : 0;
      }
    }
    return euler;
  }

  private double feret(List<Integer> pixels) {
    double most = 0;
    for (int first : pixels) {
      for (int second : pixels) {
        int[] a = labels.position(first);
        int[] b = labels.position(second);
        most = Math.max(most, Math.hypot(Math.abs(a[0] - b[0]) + 1, Math.abs(a[1] - b[1]) + 1));
      }
    }
    return most;
  }

  /** Counts the centres from the leftmost to the rightmost chord between the middles of edges. */
  private int convexPixels(List<Integer> pixels) {
    List<int[]> middles = new ArrayList<>();
    for (int pixel : pixels) {
      int[] p = labels.position(pixel);
      for (int[] step : new int[][] {{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
        middles.add(new int[] {2 * p[0] + step[0], 2 * p[1] + step[1]});
      }
    }
    TreeMap<Integer, IntSummaryStatistics> rows = new TreeMap<>();
    for (int[] a : middles) {
      for (int[] b : middles) {
        for (int y = a[1] + 1 & ~1; a[1] < b[1] && y <= b[1]; y += 2) {
          double x = a[0] + (b[0] - a[0]) * (y - a[1]) / (double) (b[1] - a[1]);
          rows.computeIfAbsent(y, key -> new IntSummaryStatistics()).accept((int) Math.ceil(x / 2));
        }
      }
    }
    return rows.values().stream().mapToInt(row -> row.getMax() - row.getMin()).sum();
  }

  private static DoubleSummaryStatistics over(List<Integer> pixels, IntToDoubleFunction value) {
    return pixels.stream().mapToDouble(value::applyAsDouble).summaryStatistics();
  }
}
