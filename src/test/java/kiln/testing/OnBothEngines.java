package kiln.testing;

import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Runs each test of a subclass on the Java engine, and on the OpenCL device as it is. */
@RunWith(Parameterized.class)
public abstract class OnBothEngines {
  @Parameterized.Parameter public Engine engine;

  @Parameterized.Parameters(name = "{0}")
  public static Engine[] engines() {
    return new Engine[] {Engine.JAVA, Engine.OPENCL};
  }
}
