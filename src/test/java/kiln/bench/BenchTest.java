package kiln.bench;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import kiln.testing.Engine;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The benchmark on shrunk workloads: its rows run and are right, whatever their times. */
public class BenchTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void everySuiteRunsOnTheJavaEngine() throws IOException {
    Report report = Bench.run("small", "device=cpu", "peers=false");
    assertTrue(Tables.of(report), report.isSound());
    assertEquals(2, report.rows.get("classify, file to file, Java engine").memory.size());
  }

  @Test
  public void aSuiteOnADeviceReportsThroughJson() throws IOException {
    Path json = folder.getRoot().toPath().resolve("report.json");
    String[] words = {"divide", "small", "device=" + Engine.OPENCL.key(), "json=" + json};
    ProcessBuilder main =
        new ProcessBuilder(
            Session.java(Collections.singletonList("-XX:TieredStopAtLevel=1"), Main.class, words));
    main.environment().put("PYTHON", folder.getRoot() + "/absent");
    String out = Session.run(main).succeeded().out();
    Report report = Report.read(json);
    assertTrue(out, out.endsWith(Tables.of(report)) && out.contains("Python peers are left out"));
    Report.Row whole = report.rows.get("divide, whole");
    assertEquals(
        Arrays.asList("Image Calculator", "CLIJ2"), Arrays.asList(whole.speeds.keySet().toArray()));
    assertEquals(2 * whole.traffic.bytesOut, whole.traffic.bytesIn);
  }

  @Test
  public void targetsAreJudgedAndAnUncheckedRowFailsTheRun() {
    Report report = new Report();
    report.row("work").milliseconds.put(Bench.KILN, 2.0);
    report.row("work").milliseconds.put("slow", 16.0);
    report.row("work").milliseconds.put("quick", 15.0);
    for (String peer : Arrays.asList("slow", "quick", "absent")) {
      report.target("work", peer, 8);
    }
    report.finish();
    assertEquals(
        Arrays.asList("met", "MISSED", "not measured"),
        Arrays.asList(report.targets.stream().map(target -> target.verdict).toArray()));
    assertFalse(report.isSound());
  }
}
