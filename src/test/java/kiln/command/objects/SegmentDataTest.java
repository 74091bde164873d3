package kiln.command.objects;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import java.io.File;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import kiln.command.SegmentCommand;
import kiln.core.Blocks;
import kiln.core.PixelType;
import kiln.imagej.Pixels;
import kiln.testing.Engine;
import kiln.testing.Options;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Test;

/** Kiln Segment on real images, against their published labels. */
public class SegmentDataTest {
  private static final String TRUTH = "_labels.tif";

  @Test
  public void nucleiInPlanes() {
    assertScore(0.85, "nuclei2d", Options.of("device", "cpu"));
  }

  @Test
  public void nucleiInAVolume() {
    assertScore(0.65, "nuclei3d", Options.of("device", "cpu"));
  }

  @Test
  public void cellsBetweenWalls() {
    assertScore(0.85, "cells3d", Options.of("objects", "walls").and("diameter", "5um"));
  }

  @Test
  public void theEnginesAgree() {
    for (String name : Arrays.asList("nuclei2d/0402a81e.tif", "nuclei3d/ovule1135.tif")) {
      String file = TestData.path("segmentation/" + name).toString();
      assertArrayEquals(
          segment(file, Options.of("device", Engine.JAVA.key())),
          segment(file, Options.of("device", Engine.OPENCL.key())));
    }
  }

  /** The pooled F1 score, where objects match if their intersection exceeds half their union. */
  private static void assertScore(double least, String set, Options keys) {
    long matched = 0;
    long objects = 0;
    for (File file : TestData.path("segmentation/" + set).toFile().listFiles()) {
      if (file.getName().endsWith(TRUTH)) {
        int[] truth = Blocks.readAll(Pixels.of(IJ.openImage(file + "")), PixelType.INT32).ints();
        int[] found = segment(file.getPath().replace(TRUTH, ".tif"), keys);
        // Between walls, the reference's 0 marks voxels that nobody labelled.
        if (keys.containsKey("objects")) {
          Arrays.setAll(found, i -> truth[i] == 0 ? 0 : found[i]);
        }
        int[] trueSizes = sizes(truth);
        int[] foundSizes = sizes(found);
        objects += Arrays.stream(trueSizes).skip(1).filter(size -> size > 0).count();
        objects += Arrays.stream(foundSizes).skip(1).filter(size -> size > 0).count();
        Map<Integer, Integer> overlaps = new HashMap<>();
        for (int i = 0; i < truth.length; i++) {
          if (truth[i] > 0 && found[i] > 0) {
            overlaps.merge(found[i] << 16 | truth[i], 1, Integer::sum);
          }
        }
        for (Map.Entry<Integer, Integer> pair : overlaps.entrySet()) {
          int both = foundSizes[pair.getKey() >> 16] + trueSizes[pair.getKey() & 0xffff];
          matched += 3 * pair.getValue() > both ? 1 : 0;
        }
      }
    }
    double score = 2.0 * matched / objects;
    assertTrue(set + " scores " + score, score >= least);
  }

  private static int[] segment(String file, Options keys) {
    Options all = keys.and("input", IJ.openImage(file)).and("measure", "false");
    return LabelDataTest.labels(Session.perform(new SegmentCommand(), all));
  }

  private static int[] sizes(int[] labels) {
    int[] sizes = new int[Arrays.stream(labels).max().getAsInt() + 1];
    Arrays.stream(labels).forEach(label -> sizes[label]++);
    return sizes;
  }
}
