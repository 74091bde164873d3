package kiln;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.ImageObject;
import kiln.device.Probe;
import kiln.device.Profile;
import kiln.device.Scope;
import kiln.sift.Sift;
import kiln.sift.SiftOptions;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.Session;
import kiln.testing.ShortLaunches;
import kiln.testing.TestData;
import kiln.testing.Workload;
import kiln.testing.Workloads;
import net.imglib2.img.array.ArrayImgs;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/**
 * Runs every kernel on Oclgrind, a strict OpenCL 1.2 simulator that finds races and bad accesses.
 */
public class OclgrindTest {
  private static final Path DRIVER = Paths.get("/usr/lib/oclgrind/liboclgrind-rt-icd.so");

  /** These files hold NVIDIA's own instructions. Each has a portable twin. */
  private static final List<String> VENDORS_OWN =
      Arrays.asList("tensor.cl", "tensor_moments.cl", "tensor_detect.cl", "integer_moments.cl");

  /** The kernels whose name is a macro, with the names that the host gives them. */
  private static final Map<String, List<String>> NAMED_BY_HOST =
      Collections.singletonMap(
          "MEASURE", Arrays.asList("sumExtents", "sumShapes", "sumIntensities"));

  /** These take half of the time, to repeat on larger images what another match does. */
  private static final String REPEATS = "match .*similarity.*|align .*|Ext.Kiln_match .*";

  private static final Pattern KERNEL =
      Pattern.compile("(?m)^\\s*(?:__)?kernel\\s[^{]*?\\bvoid\\s+(\\w+)");

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void everyKernelRunsClean() throws IOException, URISyntaxException {
    TestData.need(Files.exists(DRIVER), "Oclgrind");
    Map<String, String> missed = portableKernels();
    assertFalse(missed.isEmpty());
    Path vendors = folder.newFolder().toPath();
    Files.write(vendors.resolve("oclgrind.icd"), Collections.singleton(DRIVER.toString()));
    // Oclgrind is not thread-safe.
    ProcessBuilder process =
        new ProcessBuilder(
            Session.java(
                Arrays.asList("-Dkiln.profile=true", "-Dkiln.threads=1"), OclgrindTest.class));
    Map<String, String> environment = process.environment();
    environment.put("OCL_ICD_VENDORS", vendors + "/");
    environment.put("KILN_CACHE", folder.newFolder().toString());
    environment.put("OCLGRIND_DATA_RACES", "1");
    environment.put("OCLGRIND_CHECK_API", "1");
    environment.put("OCLGRIND_MAX_ERRORS", "20");
    environment.put("OCLGRIND_MAX_WGSIZE", "256");
    environment.put("OCLGRIND_LOCAL_MEM_SIZE", "16384");
    Session session = Session.run(process).succeeded();
    assertEquals("", session.err());

    Arrays.stream(session.out().split("\\R")).forEach(missed::remove);
    assertEquals("No example of a command reaches these kernels", Collections.emptyMap(), missed);
  }

  /**
   * Each kernel's name, with its file. Launches are known by name, so no two files may share one.
   */
  private static Map<String, String> portableKernels() throws IOException, URISyntaxException {
    Map<String, String> kernels = new TreeMap<>();
    for (String file : kernelFiles()) {
      Matcher kernel = KERNEL.matcher(TestData.fixture("/" + file));
      while (kernel.find()) {
        String written = kernel.group(1);
        for (String name :
            NAMED_BY_HOST.getOrDefault(written, Collections.singletonList(written))) {
          assertEquals("Two files have a kernel " + name, file, kernels.getOrDefault(name, file));
          kernels.put(name, file);
        }
      }
    }
    return kernels;
  }

  /** The tests also run beside Kiln's jar, without its sources. */
  private static List<String> kernelFiles() throws IOException, URISyntaxException {
    Path home = Paths.get(Scope.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (FileSystem jar =
        Files.isDirectory(home) ? null : FileSystems.newFileSystem(home, (ClassLoader) null)) {
      Path root = jar == null ? home : jar.getPath("/");
      try (Stream<Path> files = Files.walk(root.resolve("kernels"))) {
        return files
            .filter(file -> file.toString().endsWith(".cl"))
            .filter(file -> !VENDORS_OWN.contains(file.getFileName().toString()))
            .map(file -> root.relativize(file).toString().replace(File.separatorChar, '/'))
            .collect(Collectors.toList());
      }
    }
  }

  /**
   * Runs the workloads, or those that match a pattern, and prints the kernels that they launched.
   */
  public static void main(String[] arguments) {
    for (Workload workload : Workloads.all()) {
      String name = workload.toString();
      if (arguments.length == 0 ? !name.matches(REPEATS) : name.matches(arguments[0])) {
        workload.run(Execution.on("Oclgrind"));
      }
    }
    // The other searches neither double the image nor go on to a second octave.
    byte[] noise = new byte[37 * 34];
    new Random(1).nextBytes(noise);
    Sift.detect(
        ArrayImgs.unsignedBytes(noise, 37, 34), SiftOptions.defaults(), Execution.on("Oclgrind"));
    // Only a resident cube of several strips has its results copied together.
    Execution inStrips = new ShortLaunches(Engine.OPENCL, 1e3).execution();
    Workloads.all().stream()
        .filter(job -> "preprocess".equals(job.form()))
        .forEach(job -> job.run(inStrips));
    try (Scope scope = Execution.on("Oclgrind").open()) {
      DeviceImage bands = scope.upload(Images.random(PixelType.UINT8, Shape.of(5, 3, 2), 1));
      ImageObject.multiBand(scope, bands).toImage();
    }
    Probe.test(Execution.on("Oclgrind").device());
    Profile.drainLongest().keySet().forEach(System.out::println);
  }
}
