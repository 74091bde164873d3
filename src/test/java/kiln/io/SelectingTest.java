package kiln.io;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.io.FileSaver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.command.ConvertCommand;
import kiln.core.Blocks;
import kiln.core.Box;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.View;
import kiln.imagej.Canvas;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.io.image.ImageFile;
import kiln.io.image.Selectors;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Selectors on every format, folders and globs as stacks, and Kiln Image Info. */
public class SelectingTest {
  private static final String[] EXTENSIONS = {".hdr", ".tif", ".zarr"};

  @Rule public final Folder folder = new Folder();

  @Test
  public void aChannelKeepsItsSamplesAndItsName() {
    for (String extension : EXTENSIONS) {
      String file = save("a" + extension, Shape.of(4, 3, 3, 2), 0, "red", "green", "blue");
      try (ImageFile chosen = open(file + "#Channel=2#series=1#level=1")) {
        assertEquals(Shape.of(4, 3, 1, 2), chosen.info().shape());
        assertArrayEquals(planes(1, 4), Images.values(chosen.samples()), 0);
        assertEquals(extension, "green", chosen.info().bands().name(0));
      }
      info(file + "#channel=4").failed(1, "no channel 4 in " + file + ", which has 3 channels");
      info(file + "#channel=0").failed(2, "a whole number from 1, not '0'");
    }
    info(folder.name("a.hdr#series=2")).failed(1, "which has 1 series");
    info(folder.name("a.hdr#variable=x")).failed(2, "no selector '#variable'");
  }

  @Test
  public void aBandKeepsItsWavelengthAndGain() {
    double[] values = IntStream.range(0, 36).asDoubleStream().toArray();
    Path cube =
        EnviFiles.write(
            folder.path(),
            "cube",
            new int[] {4, 3, 3},
            values,
            "wavelength = {400, 500, 600}",
            "wavelength units = nm",
            "fwhm = {1, 2, 3}",
            "data gain values = {1, 10, 100}");
    ImagePlus physical = ImageFiles.open(Selectors.of(cube + "#channel=2#values=physical"));
    assertEquals(120, Images.values(Pixels.of(physical))[0], 0);
    for (String copy : Arrays.asList("all.tif", "all.ome.tif", "all.zarr")) {
      Session.shell("convert", "input=" + cube, "output=" + folder.path(copy)).succeeded();
      physical = ImageFiles.open(Selectors.of(folder.name(copy) + "#channel=2#values=physical"));
      assertEquals(copy, 120, Images.values(Pixels.of(physical))[0], 0);
    }
    Session.shell("convert", "input=" + cube + "#channel=2", "output=" + folder.path("one.tif"))
        .succeeded();
    Session.shell("convert", "input=" + folder.path("one.tif"), "output=" + folder.path("one.hdr"))
        .succeeded();
    try (ImageFile copy = open(folder.name("one.hdr"))) {
      assertArrayEquals(new double[] {500}, copy.info().bands().nanometres(), 0);
      assertArrayEquals(new double[] {10}, copy.info().gains().get().gains(), 0);
      assertEquals(Collections.emptyList(), copy.notes());
    }
  }

  @Test
  public void axesAreRenamedAndReordered() {
    String file = save("a.hdr", Shape.of(4, 3, 3, 2), 0, "a", "b", "c");
    try (ImageFile renamed = open(file + "#axes=CTYX")) {
      assertEquals(Shape.of(4, 3, 2, 1, 3), renamed.info().shape());
      assertArrayEquals(planes(0, 3, 1, 4, 2, 5), Images.values(renamed.samples()), 0);
      assertEquals("b", renamed.info().bands().name(2));
    }
    info(file + "#axes=tyx").failed(2, "has the axes zcyx");
  }

  @Test
  public void aFolderIsAStackInNaturalOrder() throws IOException {
    for (String extension : new String[] {".hdr", ".tif", ".zarr", ".png", ".npy"}) {
      String name = folder.newFolder(extension.substring(1) + " [1]").getName();
      String[] order = {"Z1", "z2", "z03", "z10", "z10b"};
      for (int i = 0; i < order.length; i++) {
        save(name + "/" + order[i] + extension, Shape.of(4, 3), 12 * i);
      }
      EnviFiles.save(folder.path(name + "/._z1" + extension), "a Mac's resource fork");
      EnviFiles.save(folder.path(name + "/notes.txt"), "text");
      try (ImageFile stack = open(folder.name(name))) {
        assertEquals(Shape.of(4, 3, 1, 5), stack.info().shape());
        assertArrayEquals(planes(0, 1, 2, 3, 4), Images.values(stack.samples()), 0);
        assertEquals("z03" + extension, stack.info().bands().name(2));
        assertEquals(Collections.emptyList(), stack.notes());
      }
      Session glob = info(folder.name(name) + "/z10*" + extension + "#axes=tyx").succeeded();
      assertEquals("2", glob.value("frames"));
    }
  }

  @Test
  public void stacksFollowEachOtherInTimeAndAnyBoxIsRead() {
    Shape each = Shape.of(4, 3, 1, 2, 2);
    for (int i = 0; i < 3; i++) {
      save("t" + i + ".hdr", each, 48 * i);
    }
    Planes whole = Images.of(PixelType.UINT8, each.with(Shape.FRAME, 6), i -> i);
    try (ImageFile stack = open(folder.name("t?.*"))) {
      Random random = new Random(1);
      for (int trial = 0; trial < 200; trial++) {
        Box box = Box.of(whole.shape());
        for (int d = 0; d < box.rank(); d++) {
          int from = random.nextInt((int) box.size(d));
          box = box.with(d, from, 1 + random.nextInt((int) box.size(d) - from));
        }
        assertArrayEquals(
            Images.values(View.of(whole).crop(box)),
            Images.values(View.of(stack.samples()).crop(box)),
            0);
      }
    }
  }

  @Test
  public void whatDoesNotBelongInAStackIsNamed() throws IOException {
    info(folder.path().toString()).failed(1, "a folder with no images");
    info(folder.name("*.tif")).failed(1, "No file matches");
    save("a1.hdr", Shape.of(4, 3), 0);
    save("a2.hdr", Shape.of(4, 3), 0);
    save("preview.png", Shape.of(2, 2), 0);
    assertTrue(info(folder.path().toString()).succeeded().err().contains("1 such as preview.png"));
    Session.shell("convert", "input=" + folder.path(), "output=" + folder.path("a2.hdr"))
        .failed(2, "input");
    save("a3.hdr", Shape.of(5, 3), 0);
    info(folder.path().toString()).failed(1, "a3.hdr has 5 x 3");
  }

  @Test
  public void infoReadsNoPixels() throws IOException {
    String file = save("a.zarr", Shape.of(4, 3, 2, 5), 0);
    try (Stream<Path> chunks = Files.walk(folder.path("a.zarr/0"))) {
      chunks
          .filter(
              path -> Files.isRegularFile(path) && !path.getFileName().toString().startsWith("."))
          .forEach(chunk -> EnviFiles.save(chunk, "not a chunk"));
    }
    assertEquals(
        "device=cpu format=Zarr series=1 levels=1 width=4 height=3 channels=2 slices=5 frames=1"
            + " type=uint8 pixel_width=1 pixel_height=1 pixel_depth=1 unit=pixel",
        info(file).succeeded().out().trim().replaceAll("\\R", " "));
    assertEquals(1, Session.shell("label", "input=" + file).status());
  }

  @Test
  public void picturesThatAreCutShortAreRefused() throws IOException {
    ImagePlus noise = IJ.createImage("", "8-bit noise", 41, 30, 1);
    FileSaver saver = new FileSaver(noise);
    saver.saveAsPgm(folder.name("a.pgm"));
    saver.saveAsGif(folder.name("a.gif"));
    saver.saveAsBmp(folder.name("a.bmp"));
    saver.saveAsFits(folder.name("a.fits"));
    EnviFiles.save(folder.path("text.pgm"), "P2\n# 7 by 7\n3 2\n65535\n100 200 300\n400 500 600");
    for (String name : Arrays.asList("a.pgm", "a.gif", "a.bmp", "a.fits", "text.pgm")) {
      String format = name.substring(name.indexOf('.') + 1).toUpperCase(Locale.ROOT);
      assertEquals(format, info(folder.name(name)).succeeded().value("format"));
      byte[] whole = Files.readAllBytes(folder.path(name));
      EnviFiles.save(folder.path(name), Arrays.copyOf(whole, whole.length * 2 / 3));
      Session.shell("label", "input=" + folder.path(name)).failed(1, "ends before its last pixel");
    }
  }

  /** Saves an image whose samples count up from a value. */
  private String save(String name, Shape shape, int first, String... channels) {
    Canvas canvas = new Canvas(shape, PixelType.UINT8);
    Blocks.copy(Images.of(PixelType.UINT8, shape, i -> first + i), canvas.sink(), Job.unwatched());
    ImagePlus image = canvas.toImage(name);
    for (int plane = 0; channels.length > 0 && plane < image.getStackSize(); plane++) {
      image.getStack().setSliceLabel(channels[plane % channels.length], plane + 1);
    }
    Map<String, Object> keys = new HashMap<>();
    keys.put("input", image);
    keys.put("output", folder.file(name));
    Session.perform(new ConvertCommand(), keys);
    return folder.name(name);
  }

  /** The samples of some planes of an image that counts up from 0. */
  private static double[] planes(int... indices) {
    return Arrays.stream(indices)
        .flatMap(p -> IntStream.range(12 * p, 12 * p + 12))
        .asDoubleStream()
        .toArray();
  }

  private static ImageFile open(String text) {
    return Formats.open(Selectors.of(text));
  }

  private static Session info(String input) {
    return Session.shell("info", "input=" + input);
  }
}
