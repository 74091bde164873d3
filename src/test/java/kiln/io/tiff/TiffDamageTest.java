package kiln.io.tiff;

import static kiln.testing.ImageFixtures.refused;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.io.chunk.Codec;
import kiln.io.image.ImageInfo;
import kiln.io.tiff.page.FieldType;
import kiln.io.tiff.page.MadeTiff;
import kiln.io.tiff.page.Tag;
import kiln.testing.Damage;
import kiln.testing.Folder;
import kiln.testing.ImageFixtures;
import kiln.testing.Images;
import org.junit.Rule;
import org.junit.Test;

/** Damaged and misleading TIFF files are refused in one sentence that names the cause. */
public class TiffDamageTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void mutatedFilesAreReadOrRefused() throws IOException {
    ImageFixtures.unzip("/kiln/io/tiff/others.zip", folder.path());
    ImageInfo info = ImageFixtures.info(folder.name("map.tif"));
    Planes samples = Images.of(PixelType.INT16, info.shape(), i -> i % 3);
    ImageFixtures.save(folder.name("own.tif") + "#compression=deflate", info, samples);
    ImageFixtures.save(folder.name("own.ome.tif") + "#compression=zstd", info, samples);
    Random random = new Random(1);
    String[] names = folder.getRoot().list();
    Arrays.sort(names);
    int refusals = 0;
    for (String name : names) {
      int times = name.startsWith("ramp-") && !name.contains("ome") ? 12 : 80;
      refusals += Damage.refusals(folder.path(name), folder.path(name), random, times);
    }
    assertTrue(refusals > 500);
  }

  @Test
  public void aLoopOfDirectoriesIsRefused() throws IOException {
    MadeTiff tiff = new MadeTiff();
    tiff.page(1, 1, new byte[1]);
    tiff.page(1, 1, new byte[1]);
    refused(tiff.save(folder.path("a.tif"), true), "form a loop");
  }

  @Test
  public void anAbsurdSizeIsRefusedOnOpening() throws IOException {
    for (int compression : new int[] {1, 5, 7, 8, 32773, 50000}) {
      for (long side : new long[] {100_000, Integer.MAX_VALUE, 0xffffffffL}) {
        MadeTiff tiff = new MadeTiff();
        tiff.page(side, side, new byte[100]).put(Tag.COMPRESSION, FieldType.SHORT, compression);
        String name = tiff.save(folder.path("a.tif"));
        assertThrows(KilnException.class, () -> ImageFixtures.info(name));
      }
    }
    refused(described("ImageJ=1\nimages=2000000000\n"), "planes");
    refused(described("ImageJ=1\nimages=2000\n"), "ends before its last pixel");
    refused(
        described("{\"shape\": [99999999999, 99999999999, 1, 2], \"truncated\": true}"), "planes");

    refused(described(MadeTiff.ome("2000000000", "<TiffData/>")), "impossible number of planes");
    refused(described(MadeTiff.ome("4000000", "<TiffData IFD='0'/>")), "of which it has 1");
    refused(described(MadeTiff.ome("2", "<TiffData/>")), "ends before the last plane");
  }

  @Test
  public void aStripThatExpandsTooFarOrTooLittleIsRefused() throws IOException {
    byte[] runs = new byte[200];
    Arrays.fill(runs, (byte) -127);
    Map<Integer, byte[]> strips = new HashMap<>();
    strips.put(8, Codec.ZLIB.compress(new byte[25_600]));
    strips.put(50000, Codec.ZSTD.compress(new byte[25_600]));
    strips.put(32773, runs);
    for (int compression : strips.keySet()) {
      for (int height : new int[] {2, 30_000}) {
        MadeTiff tiff = new MadeTiff();
        tiff.page(1, height, strips.get(compression))
            .put(Tag.COMPRESSION, FieldType.SHORT, compression);
        refused(tiff.save(folder.path("a.tif")), height == 2 ? "expands beyond" : "damaged");
      }
    }
  }

  @Test
  public void anUnknownCodecIsNamed() throws IOException {
    MadeTiff tiff = new MadeTiff();
    tiff.page(1, 1, new byte[1]).put(Tag.COMPRESSION, FieldType.SHORT, 12345);
    refused(tiff.save(folder.path("a.tif")), "unknown codec 12345");
  }

  @Test
  public void metadataReachesNothingOutsideTheFolder() throws IOException {
    MadeTiff other = new MadeTiff();
    other.page(2, 1, new byte[2]);
    String outside = other.save(folder.path("outside.tif"));
    Folder.link(Files.createDirectories(folder.path("in")).resolve("link.tif"), Paths.get(outside));
    for (String name : Arrays.asList("../outside.tif", "..\\outside.tif", outside, "link.tif")) {
      refused(described(MadeTiff.ome("1", MadeTiff.slice(0, name))), "outside its folder");
      refused(
          described("<OME><BinaryOnly MetadataFile='" + name + "'/></OME>"), "outside its folder");
    }
    refused(
        described(MadeTiff.ome("1", MadeTiff.slice(0, "gone.tif"))),
        "companion file gone.tif is missing");
    String entity = "<!DOCTYPE OME [<!ENTITY e SYSTEM '" + Paths.get(outside).toUri() + "'>]>";
    refused(described(entity + MadeTiff.ome("1", "&e;")), "document type");
  }

  /** A file of one page in a folder of its own. */
  private String described(String description) throws IOException {
    MadeTiff tiff = new MadeTiff();
    tiff.page(2, 1, new byte[2]).put(Tag.DESCRIPTION, description);
    return tiff.save(Files.createDirectories(folder.path("in")).resolve("a.tif"));
  }
}
