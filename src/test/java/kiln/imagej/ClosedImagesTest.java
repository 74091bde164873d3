package kiln.imagej;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import ij.IJ;
import ij.ImagePlus;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kiln.command.ConvertCommand;
import kiln.command.OpenCubeCommand;
import kiln.io.disk.Windows;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** A virtual image that ImageJ no longer has lets go of its files, even if a script keeps it. */
public class ClosedImagesTest {
  private static final File DESCRIPTORS = new File("/proc/self/fd");

  @Rule public final Folder folder = new Folder();

  @Test
  public void filesOfEveryFormatAreReleasedAndCanBeReadAgain() throws Exception {
    assumeTrue(Windows.isHere() || DESCRIPTORS.isDirectory());
    folder.newFolder("planes");
    save("planes/1.tif");
    save("planes/2.tif");
    List<ImagePlus> images = new ArrayList<>(Collections.singleton(open("planes")));
    for (String name : new String[] {"a.hdr", "b.tif", "c.ome.tif", "d.npy", "e.zarr"}) {
      save(name);
      images.add(open(name));
    }
    for (int round = 0; round < 2; round++) {
      for (ImagePlus image : images) {
        assertTrue(image.getStack().isVirtual());
        assertEquals(7, image.getStack().getProcessor(2).get(0));
      }
      for (int wait = 0; wait < 1200 && !held().isEmpty(); wait++) {
        Thread.sleep(50);
      }
      assertEquals(Collections.emptyList(), held());
    }
  }

  /** The files that this process has open. Windows tells that by refusing a sole reader. */
  private List<String> held() throws IOException, ReflectiveOperationException {
    List<String> held = new ArrayList<>();
    if (Windows.isHere()) {
      Class<?> options = Class.forName("com.sun.nio.file.ExtendedOpenOption");
      OpenOption alone = (OpenOption) options.getField("NOSHARE_READ").get(null);
      for (String name : folder.contents().keySet()) {
        try {
          FileChannel.open(folder.path(name), StandardOpenOption.READ, alone).close();
        } catch (FileSystemException inUse) {
          held.add(name);
        }
      }
      return held;
    }
    Path root = folder.path().toRealPath();
    for (File descriptor : DESCRIPTORS.listFiles()) {
      try {
        Path file = Files.readSymbolicLink(descriptor.toPath());
        if (file.startsWith(root)) {
          held.add(file.toString());
        }
      } catch (IOException closedMeanwhile) {
        // The listing's own descriptor is one of these.
      }
    }
    return held;
  }

  private void save(String name) {
    ImagePlus image = IJ.createImage(name, 9, 4, 3, 8);
    image.getStack().getProcessor(2).set(0, 7);
    Map<String, Object> keys = new HashMap<>();
    keys.put("input", image);
    keys.put("output", folder.file(name));
    Session.perform(new ConvertCommand(), keys);
  }

  private ImagePlus open(String name) {
    Map<String, Object> keys = new HashMap<>();
    keys.put("input", folder.file(name));
    keys.put("virtual", "true");
    return Session.perform(new OpenCubeCommand(), keys).images().get(0);
  }
}
