package kiln.command;

import ij.IJ;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import kiln.command.devices.SelfTest;
import kiln.command.run.Run;
import kiln.core.Budget;
import kiln.core.Job;
import kiln.device.Device;
import kiln.device.Devices;
import kiln.device.Traits;
import kiln.device.system.Loader;
import kiln.device.system.Verdict;
import net.imglib2.img.Img;
import org.scijava.command.Command;
import org.scijava.plugin.Plugin;
import org.scijava.util.VersionUtils;

/** Kiln Devices: what Kiln can run on, and whether each device gives the right results. */
@Plugin(
    type = Command.class,
    name = "devices",
    label = "Kiln Devices",
    description = "Lists the devices, says which one auto takes, and tests each",
    menuPath = "Plugins>Kiln>Kiln Devices",
    visible = false,
    headless = true)
public final class DevicesCommand extends KilnCommand {
  @Override
  void execute(Run run) {
    describeSystem(run);
    Devices.lookAgain();
    Devices.brokenDrivers().forEach(run::say);
    List<Device> devices = Devices.all();
    int failed = 0;
    for (int i = 0; i < devices.size(); i++) {
      Device device = devices.get(i);
      List<Verdict> verdicts = SelfTest.of(device, run.progress().step(i, devices.size()));
      Devices.keepSelfTest(device, verdicts);
      failed += describe(run, device, verdicts) ? 0 : 1;
    }
    Device chosen = run.execution().device();
    run.print("device", chosen == null ? "cpu" : chosen.name());
    run.print("opencl_devices", devices.size());
    run.print("failed", failed);
    run.say(
        Devices.bestGpu()
            .map(gpu -> "auto takes " + gpu.name() + ".")
            .orElse("auto takes cpu. " + Devices.whyNoGpu()));
  }

  private static void describeSystem(Run run) {
    run.say(
        ("Kiln " + Catalogue.version() + ", ImageJ " + IJ.getFullVersion())
            + (", ImgLib2 "
                + VersionUtils.getVersion(Img.class)
                + ", "
                + "JOCL "
                + Loader.joclVersion()
                + "."));
    run.say(
        String.format(
            Locale.ROOT,
            "Java %s (%s) with a heap of %d MiB, on %s %s, %s.",
            System.getProperty("java.version"),
            System.getProperty("java.vendor"),
            Runtime.getRuntime().maxMemory() / Budget.MIB,
            System.getProperty("os.name"),
            System.getProperty("os.version"),
            System.getProperty("os.arch")));
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("kiln."))
        .sorted()
        .forEach(name -> run.say("Started with -D" + name + "=" + System.getProperty(name)));
    run.say("cpu: the Java engine, on " + Job.threads() + " threads.");
  }

  /** Returns whether the device passed. */
  private static boolean describe(Run run, Device device, List<Verdict> verdicts) {
    Traits traits = device.traits();
    boolean passed =
        verdicts.stream().noneMatch(Verdict::isFailure)
            && verdicts.stream().anyMatch(verdict -> verdict.kind() == Verdict.Kind.PASSED);
    run.say(
        device.name()
            + (traits.isGpu() ? ": a GPU with " : ": not a GPU, with ")
            + (traits.memoryBytes() / Budget.MIB + " MiB and ")
            + (traits.hasFp64() ? "fp64; " : "no fp64; ")
            + traits.driver()
            + (passed ? ". Self-test passed." : ". SELF-TEST FAILED."));
    run.say(
        String.format(
            Locale.ROOT,
            "  Platform %s; %d compute units; %s memory; buffers of %d MiB; work-groups of %d with"
                + " %d KiB; %s floats%s.",
            traits.platform(),
            traits.computeUnits(),
            traits.isIntegrated() ? "the host's" : "its own",
            traits.maxBufferBytes() / Budget.MIB,
            traits.group(Integer.MAX_VALUE),
            traits.localBytes() / 1024,
            traits.hasIeeeFloats() ? "IEEE" : "relaxed",
            traits.isNvidia() ? "; compute capability " + traits.computeCapability() / 10.0 : ""));
    Set<String> sound = new LinkedHashSet<>();
    verdicts.forEach(verdict -> sound.add(SelfTest.verbOf(verdict.step())));
    sound.remove(SelfTest.verbOf(SelfTest.START));
    for (Verdict verdict : verdicts) {
      if (verdict.kind() != Verdict.Kind.PASSED) {
        sound.remove(SelfTest.verbOf(verdict.step()));
        String lead = verdict.isFailure() ? "  Failed " : "  Could not test ";
        run.say(lead + verdict.step() + ": " + verdict.reason());
      }
    }
    if (!sound.isEmpty()) {
      run.say("  Passed: " + String.join(", ", sound) + ".");
    }
    return passed;
  }
}
