package kiln.device;

import java.util.Arrays;
import java.util.List;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.core.PixelType;
import kiln.device.system.Steps;
import kiln.device.system.Trial;

/**
 * The first contact with the drivers: it lists the devices, and gives one of them a short test. Its
 * argument is that device's name, or empty for the best GPU.
 */
@Internal
public final class Probe implements Trial {
  private static final String TESTING = "The device ";
  private static final Program PROGRAM = Program.of("device/probe.cl");
  private static final int GROUP = 64;
  private static final int COUNT = 5 * GROUP;
  private static final int BINS = 8;

  Probe() {}

  @Override
  public void run(String name, Steps steps) {
    List<Device> devices = Discovery.list(steps);
    for (Device device : devices) {
      if (name.isEmpty() ? device.traits().isGpu() : name.equals(device.name())) {
        steps.attempt(stepOf(device), () -> test(device));
        return;
      }
    }
  }

  static String stepOf(Device device) {
    return TESTING.concat(device.name());
  }

  /** Whether a step is a device's test, and not part of the listing. */
  static boolean isTest(String step) {
    return step.startsWith(TESTING);
  }

  /**
   * Starts a device, builds one small kernel, and checks its arithmetic, its atomics, its local
   * memory and the transfers.
   *
   * @throws KilnException if the device fails
   */
  public static void test(Device device) {
    try {
      device.context();
    } catch (DeviceUnusableException heldByAnotherProgram) {
      throw new Steps.Untested(heldByAnotherProgram.getMessage());
    }
    int group = device.traits().group(GROUP);
    int[] values = new int[COUNT];
    Arrays.setAll(values, i -> (i + 1) * 0x9E3779B9);
    int[] expected = new int[BINS];
    for (int i = 0; i < COUNT; i++) {
      int value = values[i];
      long product = (long) value * values[i ^ (group - 1)];
      expected[value & (BINS - 1)] += (int) (product >> 32) + (value & 0xFFFF) / 4;
    }
    try (Scope scope = device.open(Monitor.NONE, Long.MAX_VALUE)) {
      Buffer input = scope.bufferOf(Block.wrap(PixelType.INT32, values));
      Buffer sums = scope.allocate(BINS * Integer.BYTES);
      scope.fill(sums, 0);
      scope.kernel(PROGRAM, "probe").arg(input).arg(0.25f).arg(sums).run(COUNT, group);
      Block found = scope.transfers().download(sums, 0, PixelType.INT32, BINS);
      if (!Arrays.equals(expected, found.ints())) {
        throw new KilnException("It gave wrong results.");
      }
    }
  }
}
