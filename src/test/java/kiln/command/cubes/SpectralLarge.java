package kiln.command.cubes;

import java.io.IOException;
import java.util.Arrays;
import kiln.testing.Engine;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** A cube of 4 GiB, classified from file to file with a heap of 512 MiB. */
public class SpectralLarge {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void everyInterleaveOnBothEngines() throws IOException {
    for (Engine engine : Arrays.asList(Engine.JAVA, Engine.OPENCL)) {
      for (String interleave : Arrays.asList("bsq", "bil", "bip")) {
        StreamedCube.classify(
            folder.newFolder().toPath(), 8192, interleave, "-Xmx512m", engine.key());
      }
    }
  }
}
