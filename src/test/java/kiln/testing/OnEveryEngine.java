package kiln.testing;

import org.junit.Before;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Runs each test of a subclass on each {@link Engine}, and skips those that the machine lacks. */
@RunWith(Parameterized.class)
public abstract class OnEveryEngine {
  @Parameterized.Parameter public Engine engine;

  @Parameterized.Parameters(name = "{0}")
  public static Engine[] engines() {
    return Engine.values();
  }

  /** Skips before the test starts, as a skip inside assertThrows would count as a failure. */
  @Before
  public final void skipWithoutTheEngine() {
    engine.execution();
  }
}
