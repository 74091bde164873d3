package kiln.io.envi;

import static kiln.testing.Asserts.refused;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.io.FileSaver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import kiln.core.KilnException;
import kiln.imagej.ClassMaps;
import kiln.imagej.ImageInfos;
import kiln.imagej.Pixels;
import kiln.imagej.cube.Cubes;
import kiln.imagej.file.ImageFiles;
import kiln.spectral.Cube;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** ENVI as cameras and people write it. */
public class EnviReadingTest {
  private static final int[] SIZE = {3, 2, 4};
  private static final double[] VALUES = IntStream.range(0, 24).asDoubleStream().toArray();
  private static final String FULL =
      EnviFiles.header(SIZE, 4, "bil")
          + "description = {Pr\u00fcfung,\n gain = 2}\n"
          + "byte order = 0\n"
          + "header offset = 0\n"
          + "wavelength units = \u00b5m\n"
          + "wavelength = {0.46, 0.55,\n0.64, 1.005}\n"
          + "bbl = {1, 0, 1, 1}\n"
          + "map info = {UTM, 1, 1, 5, 6, 2.5, 3, 33, North, WGS-84, units=Meters}\n"
          + "classes = 2\nclass names = {none, leaf}\nclass lookup = {0, 0, 0, 1, 2, 3}\n"
          + "data ignore value = -9999.9\n";

  @Rule public final Folder temporary = new Folder();
  private Path folder;

  @Before
  public void makeBinary() {
    folder = temporary.path();
    EnviFiles.write(folder, "cube", SIZE, VALUES);
  }

  @Test
  public void headerFromTheFieldOpensWithItsWavelengthsAndBadBands() {
    ImagePlus image =
        open(
            "ENVI\n; a comment = {\nsamples = 3\nlines = 2\nbands = 4\nsensor type =\nfwhm = { }\n"
                + "data type = 4\ninterleave = bil\nwavelength = {\n400\n,410.5\n;skipped }\n,420\n"
                + ",430\n}\nbbl = {\n1\n,1.0\n,0.0\n,1\n}\n;AOI width = 1600\n");
    assertArrayEquals(VALUES, Images.values(Pixels.of(image)), 0);
    assertArrayEquals(new double[] {400, 410.5, 420, 430}, Cubes.of(image).wavelengths(), 0);
    assertEquals("{2}", Cubes.of(image).badBands().toString());
    assertEquals("420 (bad)", image.getStack().getSliceLabel(3));
    assertEquals(1, ImageFiles.warningsOf(image).size());
    assertTrue(ImageFiles.warningsOf(image).get(0).contains("taken as nanometres"));
  }

  @Test
  public void waysOfSavingAHeaderGiveTheSameCube() {
    List<byte[]> variants = new ArrayList<>();
    for (String text :
        Arrays.asList(
            FULL,
            "\ufeff" + FULL,
            FULL.replace("\n", "\r\n"),
            FULL.replace("\n", "\r"),
            FULL.replace("\n", " \t\n\n  "),
            "\n" + FULL.replace(" = ", "=").trim(),
            FULL.replace(" = {", "\t=\n{"),
            FULL.replace("data type", "data_type").replace("data ignore ", "DataIgnore"),
            FULL.replace("wavelength =", "Wavelengths =").replace("1.005}", "1.005,\n}"),
            FULL.replace("samples = 3", "samples = 3.0 ; pixels").replace("= bil", "= {BIL}"),
            FULL.replace("gain = 2", "lens = {a, b}\nlines = 9"),
            FULL.replace("gain = 2", "smile {"),
            FULL.replace("\u00b5m", "Microns").toUpperCase(Locale.ROOT),
            FULL.toLowerCase(Locale.ROOT))) {
      variants.add(text.getBytes(StandardCharsets.UTF_8));
    }
    variants.add(FULL.getBytes(StandardCharsets.ISO_8859_1));
    variants.add(("\ufeff" + FULL).getBytes(StandardCharsets.UTF_16LE));
    Locale before = Locale.getDefault();
    try {
      for (int i = 0; i < 2 * variants.size(); i++) {
        Locale.setDefault(Locale.forLanguageTag(i % 2 == 0 ? "de" : "tr"));
        ImagePlus image = ImageFiles.open(EnviFiles.save(header(), variants.get(i / 2)));
        Cube cube = Cubes.of(image);
        String variant = "variant " + i / 2;
        assertArrayEquals(variant, VALUES, Images.values(cube.planar()), 0);
        assertArrayEquals(variant, new double[] {460, 550, 640, 1005}, cube.wavelengths(), 0);
        assertEquals(variant, "0.55 \u00b5m (bad)", image.getStack().getSliceLabel(2));
        assertEquals(variant, -9999.9f, cube.ignoreValue(), 0);
        assertEquals(variant, 2.5, image.getCalibration().pixelWidth, 0);
        assertEquals(variant, "m", image.getCalibration().getUnit());
        assertEquals(variant, 0x010203, ClassMaps.classesOf(image).colour(1));
      }
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  public void wavelengthsComeFromUnitsMagnitudesOrNames() {
    assertFirstWavelength(
        2500, "wavelength units = Wavenumber\nwavelength = {4000,3000,2000,1000}");
    assertFirstWavelength(400, "wavelength = {0.4, 0.5, 0.6, 2.4}");
    assertFirstWavelength(400, "wavelength units = Unknown\nwavelength = {400 500 600 700}");
    assertFirstWavelength(400.5, "band names = {b1 (400.5 Nanometers), b2 500nm, 600 nm, 700NM}");
    assertFirstWavelength(422.16, "band names = {422.16 (423.84), 464 (466), 507 (8), 549 (5)}");
    for (String none :
        Arrays.asList(
            "band names = {1, 2, 3, 4}",
            "band names = {Band 1, Band 2, Band 3, Band 4}",
            "wavelength = {0, 0, 0, 0}",
            "wavelength units = Index\nwavelength = {1, 2, 3, 4}")) {
      assertEquals(none, 0, Cubes.of(openWith(none)).wavelengths().length);
    }
  }

  @Test
  public void doubtsAreToldAndDoNotStopTheOpening() {
    assertWarning(
        "'wavelength' lists 8 values for 4 bands", "wavelength = {400,5, 410,5, 420,5, 430,5}");
    assertWarning("'bbl' holds something that is not a number", "bbl = {1, yes, 1, 1}");
    assertWarning("need only 48 of the binary's 96 bytes", "lines = 1");
    ImagePlus image = open(EnviFiles.header(SIZE, 4, ""));
    assertTrue(ImageFiles.warningsOf(image).get(0).contains("'interleave' is missing"));
  }

  @Test
  public void refusalsNameTheCause() throws IOException {
    assertRefused("complex numbers", "data type = 6");
    assertRefused("no data type 7", "data type = 7");
    assertRefused("'samples' must be a whole number from 1", "samples = 0");
    assertRefused(
        "'lines' must be a whole number from 1 to 2147483647, not 'many'", "lines = many");
    assertRefused("'byte order' must be 0 or 1", "byte order = 2");
    assertRefused("'interleave' must be bsq, bil or bip", "interleave = bup");
    assertRefused("spectral library", "file type = ENVI Spectral Library");
    assertRefused("cube.raw has 96 bytes", "major frame offsets = {0, 8}");
    assertRefused("'minor frame offsets' must be two whole numbers", "minor frame offsets = {-1}");
    assertRefused("the brace after 'wavelength' is never closed", "wavelength = {400, 410,");
    assertRefused("cube.raw has 96 bytes", "header offset = 1");
    assertRefused("limit is 100000", "bands = 100001");
    assertRefused("need 73786976226118729744", "samples = 2147483647\nlines = 2147483647");
    assertRefused("a newer Kiln", "kiln format = 2");
    assertRefused("at most 4 MiB", new String(new char[4 << 20]));
    refused("no 'bands'", () -> open("ENVI\nsamples = 3\nlines = 2\ndata type = 4"));
    refused("not an ENVI header", () -> open(""));
    Files.delete(folder.resolve("cube.raw"));
    assertRefused("binary file is missing", "");
    refused(
        ".hdr file must lie beside it",
        () -> ImageFiles.open(EnviFiles.save(folder.resolve("lone.bil"), new byte[96])));
  }

  @Test
  public void binariesAreFoundByTheNamesThatCamerasGiveThem() throws IOException {
    String[][] pairs = {
      {"a.hdr", "a"},
      {"a.hdr", "a.img"},
      {"a.HDR", "a.RAW"},
      {"a.bil.hdr", "a.bil"},
      {"a.hdr", "a.hyspex"},
      {"a.1.2.hdr", "a.1.2.dat"},
      {"a.hdr", "a.rfl"},
      {"a [1].hdr", "a [1].cue"}
    };
    for (String[] pair : pairs) {
      Path own = temporary.newFolder().toPath();
      Files.copy(header(), own.resolve(pair[0]));
      Files.copy(folder.resolve("cube.raw"), own.resolve(pair[1]));
      EnviFiles.save(own.resolve("a.png"), new byte[96]);
      EnviFiles.save(own.resolve("a.bsq"), new byte[96]);
      EnviFiles.save(own.resolve("a.bsq.hdr"), "another cube's");
      for (String name : pair) {
        ImagePlus image = ImageFiles.open(own.resolve(name));
        assertArrayEquals(name, VALUES, Images.values(Pixels.of(image)), 0);
        assertEquals(
            Arrays.asList(own.resolve(pair[0]), own.resolve(pair[1])), ImageFiles.filesOf(image));
      }
    }
  }

  @Test
  public void aTiffBesideAHeaderIsStillATiff() {
    new FileSaver(IJ.createImage("", "8-bit", 9, 7, 1))
        .saveAsTiff(folder.resolve("cube.tif").toString());
    assertEquals(9, ImageFiles.open(folder.resolve("cube.tif")).getWidth());
  }

  @Test
  public void gzipIsReadAfterItsOffsetAndRefusedIfShort() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(new byte[5]);
      out.write(Files.readAllBytes(folder.resolve("cube.raw")));
    }
    EnviFiles.save(folder.resolve("cube.raw"), packed.toByteArray());
    ImagePlus image = openWith("file compression = 1\nheader offset = 5");
    assertArrayEquals(VALUES, Images.values(Pixels.of(image)), 0);
    Files.move(folder.resolve("cube.raw"), folder.resolve("cube.raw.gz"));
    assertArrayEquals(VALUES, Images.values(Pixels.of(openWith("header offset = 5"))), 0);
    assertRefused("too short", "lines = 1000000000");
    refused("too short", () -> Images.values(Pixels.of(openWith("lines = 3"))));
  }

  @Test
  public void wholeNumbersThatDoublesWouldRoundAreRefused() {
    EnviFiles.save(folder.resolve("cube.raw"), new byte[] {1, 0, 0, 0, 0, 0, 0x20, 0});
    refused("beyond 2^53", () -> open(EnviFiles.header(new int[] {1, 1, 1}, 14, "bsq")));
  }

  @Test(timeout = 60_000)
  public void mutatedHeadersGiveACubeOrASentence() {
    Random random = new Random(5);
    String[] pieces = {
      "{",
      "}",
      "=",
      ",",
      ";",
      "\n",
      "-",
      "0",
      "9",
      "e999",
      "99999999999",
      "%2C",
      "\0",
      "\u00e9",
      " ",
      "\nbands = ",
      "\nkiln axes = {2, 2, 1}\n",
      "\npixel size = {",
      "\nfile compression = 1\n",
      "NaN"
    };
    int opened = 0;
    for (int round = 0; round < 1500; round++) {
      StringBuilder text = new StringBuilder(FULL);
      for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        int end = Math.min(text.length(), at + random.nextInt(3) * random.nextInt(8));
        text.replace(at, end, random.nextInt(4) == 0 ? "" : pieces[random.nextInt(pieces.length)]);
      }
      try {
        ImagePlus image = open(text.toString());
        Cube cube = Cubes.ofAllPlanes(image);
        assertEquals(
            cube.width() * cube.height() * cube.bands(), Images.values(cube.planar()).length);
        EnviHeader written = EnviInfo.toHeader(ImageInfos.of(image));
        assertEquals(written.toString(), EnviHeader.parse(written.toString()).toString());
        ImageFiles.release(image);
        opened++;
      } catch (KilnException refused) {
        assertTrue(
            refused.getMessage(), refused.getMessage().matches("Cannot read .*cube\\..*\\."));
      }
    }
    assertTrue(opened + " opened", opened > 500 && opened < 1450);
  }

  @Test(timeout = 60_000)
  public void hugeHeadersDoNotHang() {
    for (String piece : Arrays.asList("a = {{}\n", "b = {", "c =\n", "\n", "x_", "1,")) {
      String filler = String.join("", Collections.nCopies((1 << 19) / piece.length(), piece));
      assertEquals(3, openWith("note = {" + filler + "}\n" + filler + "}\nsamples = 3").getWidth());
    }
  }

  private Path header() {
    return folder.resolve("cube.hdr");
  }

  private ImagePlus open(String text) {
    return ImageFiles.open(EnviFiles.save(header(), text));
  }

  private ImagePlus openWith(String lines) {
    return open(EnviFiles.header(SIZE, 4, "bil") + lines);
  }

  private void assertFirstWavelength(double nanometres, String lines) {
    assertEquals(lines, nanometres, Cubes.of(openWith(lines)).wavelengths()[0], 0);
  }

  private void assertWarning(String words, String lines) {
    String warnings = ImageFiles.warningsOf(openWith(lines)).toString();
    assertTrue(warnings, warnings.contains(words));
  }

  private void assertRefused(String words, String lines) {
    refused(words, () -> openWith(lines));
  }
}
