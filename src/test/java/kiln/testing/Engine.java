package kiln.testing;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kiln.device.Device;
import kiln.device.Devices;
import kiln.device.Execution;
import kiln.device.Limits;

/** The engines that every result is checked on. Use {@code Engine.values()} as JUnit parameters. */
public enum Engine {
  JAVA,
  /**
   * The best GPU, else the first OpenCL device. With {@code -Dkiln.test.capability=75}, an NVIDIA
   * card takes the paths of that older compute capability.
   */
  OPENCL,
  /**
   * The same device as the least that Kiln supports: no fp64, no vendor paths, work-groups of 64
   * and 16 KB of local memory. Its buffers have their exact size and start as garbage.
   */
  MODEST;

  private static final Integer CAPABILITY = Integer.getInteger("kiln.test.capability");
  private static final Map<Engine, Device> POSING = new ConcurrentHashMap<>();

  /** Skips the test if this is an OpenCL engine and there is no OpenCL. */
  public Execution execution() {
    return this == JAVA ? Execution.cpu() : Execution.on(device());
  }

  /** The value for a command's {@code device} key, which cannot name the modest device. */
  public String key() {
    return this == JAVA ? "cpu" : device().name();
  }

  /** The device of an OpenCL engine. */
  public Device device() {
    TestData.need(!Devices.all().isEmpty(), "an OpenCL device");
    Device real = Devices.bestGpu().orElse(Devices.all().get(0));
    if (this != MODEST && CAPABILITY == null) {
      return real;
    }
    return POSING.computeIfAbsent(
        this, engine -> real.limitedTo(engine == MODEST ? new Modest() : new Older()));
  }

  private static final class Older implements Limits {
    @Override
    public int maxComputeCapability() {
      return CAPABILITY;
    }
  }

  private static final class Modest implements Limits {
    @Override
    public boolean fp64() {
      return false;
    }

    @Override
    public int maxComputeCapability() {
      return 0;
    }

    @Override
    public boolean singleChannelImages() {
      return false;
    }

    @Override
    public int maxGroup() {
      return 64;
    }

    @Override
    public long localBytes() {
      return 16 << 10;
    }

    @Override
    public boolean strictBuffers() {
      return true;
    }
  }
}
