package kiln.command;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.Map;
import kiln.command.forms.ExampleResults;
import kiln.core.Monitor;
import kiln.device.Execution;
import kiln.testing.Engine;
import kiln.testing.Workload;
import kiln.testing.Workloads;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.ErrorCollector;

/** Each command's examples give one result, on every engine and in every form. */
public final class ExamplesOnEnginesTest {
  @Rule public final ErrorCollector errors = new ErrorCollector();

  @Test
  public void everyDeviceGivesWhatJavaGives() {
    for (Workload workload : Workloads.examples()) {
      Map<String, double[]> expected = workload.results(Execution.cpu(), Monitor.NONE);
      assertFalse(workload.toString(), expected.isEmpty());
      for (Engine engine : Arrays.asList(Engine.OPENCL, Engine.MODEST)) {
        Map<String, double[]> found = workload.results(engine.execution(), Monitor.NONE);
        assertEquals(workload.toString(), expected.keySet(), found.keySet());
        compare(workload, engine, expected, found);
      }
    }
  }

  @Test
  public void everyDeviceFormGivesWhatItsHostFormGives() {
    for (Workload workload : Workloads.deviceForms()) {
      for (Engine engine : Arrays.asList(Engine.OPENCL, Engine.MODEST)) {
        Map<String, double[]> expected =
            workload.inHostForm().results(engine.execution(), Monitor.NONE);
        Map<String, double[]> found = workload.results(engine.execution(), Monitor.NONE);
        assertFalse(workload.toString(), found.isEmpty());
        compare(workload, engine, expected, found);
      }
    }
  }

  private void compare(
      Workload workload,
      Engine engine,
      Map<String, double[]> expected,
      Map<String, double[]> found) {
    found.forEach(
        (name, values) -> {
          String what = workload + " on " + engine + ": " + name;
          assertTrue(what, expected.containsKey(name));
          ExampleResults.difference(
                  name, expected.get(name), values, workload.example().tolerance())
              .ifPresent(sentence -> errors.addError(new AssertionError(what + ". " + sentence)));
        });
  }
}
