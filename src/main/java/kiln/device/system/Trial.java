package kiln.device.system;

import kiln.core.Internal;

/** Work that may crash or hang in a driver. Its class needs a constructor without parameters. */
@Internal
public interface Trial {
  /** Makes every call into a driver through {@link Steps#attempt}. */
  void run(String argument, Steps steps);
}
