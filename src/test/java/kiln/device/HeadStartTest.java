package kiln.device;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertSame;
import static org.junit.Assume.assumeTrue;

import java.util.concurrent.locks.LockSupport;
import kiln.core.Job;
import kiln.device.system.Installation;
import kiln.device.system.Loader;
import kiln.testing.Engine;
import org.junit.Test;

/** Which engine {@code auto} gives a job while the GPU is cold. */
public class HeadStartTest {
  private final HeadStart operation = new HeadStart(gpu -> {});

  private String engineFor(double seconds) {
    return Execution.auto().unlessCold(operation, seconds * Job.threads()).toString();
  }

  @Test(timeout = 60_000)
  public void smallJobsBeginOnTheJavaEngineAndEndOnTheDevice() throws InterruptedException {
    assertEquals("cpu", engineFor(0.05));
    while (engineFor(0.05).equals("cpu")) {
      Thread.sleep(5);
    }
    assertEquals("auto", engineFor(0));
  }

  @Test
  public void aLargeJobIsWorthTheStartAndLeavesTheDeviceReady() {
    assertEquals("auto", engineFor(5));
    assertEquals("auto", engineFor(0));
  }

  @Test
  public void javaWorkBesideEndsBeforeADriverThatCouldCrashIt() {
    assumeTrue(Installation.mayTakeSignals() && !Loader.isAbsent());
    Thread work = new Thread(() -> LockSupport.parkNanos(50_000_000));
    Devices.all();
    HeadStart.startBeside(work);
    Execution.auto().device();
    assertFalse(work.isAlive());
  }

  @Test
  public void aNamedDeviceIsKept() {
    Execution named = Engine.OPENCL.execution();
    assertSame(named, named.unlessCold(operation, 0));
  }
}
