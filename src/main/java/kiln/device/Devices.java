package kiln.device;

import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.device.system.Installation;
import kiln.device.system.Loader;
import kiln.device.system.Trials;
import kiln.device.system.Verdict;
import kiln.device.system.Verdict.Kind;
import kiln.device.system.Verdicts;

/**
 * The OpenCL devices of this machine, looked up on first use. This process loads a driver, or
 * starts a device, only once a {@link Probe} has survived that in a child process. The verdicts are
 * kept, so later starts need no child.
 */
@Internal
public final class Devices {
  private static final String ADVICE =
      " Install your graphics card's driver, with its OpenCL part.";
  private static final String RETRY = " Update the driver, or test it again with Kiln Devices.";

  /** A device's verdict holds while this does. Raise it when the probe changes. */
  private static final String PROBE_VERSION = "probe 1";

  private static Devices known;

  private final boolean probing = !"false".equals(System.getProperty("kiln.probe"));
  private final List<Device> found = new ArrayList<>();

  /** The steps of the listing that did not pass. */
  private final List<Verdict> drivers = new ArrayList<>();

  /** What each device that has been asked for did not pass. */
  private final Map<Device, List<Verdict>> faults = new HashMap<>();

  private Optional<Device> best;

  private Devices() {}

  /** Every device, sound or not, in the order in which {@code auto} prefers them. */
  public static synchronized List<Device> all() {
    return Collections.unmodifiableList(known().found);
  }

  /** The device that {@code auto} takes: the first GPU that has failed no test. */
  public static synchronized Optional<Device> bestGpu() {
    Devices devices = known();
    if (devices.best == null) {
      devices.best = devices.choose();
    }
    return devices.best;
  }

  /** Why there is no GPU, and how to get one. */
  public static synchronized String whyNoGpu() {
    bestGpu();
    String leftOut = known.leftOut();
    if (!leftOut.isEmpty()) {
      return leftOut;
    }
    return (known.drivers.isEmpty() ? "No OpenCL driver lists a GPU." : Discovery.NO_LIBRARY)
        + ADVICE;
  }

  /** A sentence on each driver that is left out. */
  public static synchronized List<String> brokenDrivers() {
    List<String> sentences = new ArrayList<>();
    for (Verdict driver : known().drivers) {
      if (driver.isFailure()) {
        sentences.add(driver.step() + " is left out. " + driver.reason());
      }
    }
    return sentences;
  }

  /** Gives the drivers that are left out another chance. */
  public static synchronized void lookAgain() {
    if (!brokenDrivers().isEmpty()) {
      new Verdicts(Installation.describe()).forgetProbe();
      Devices before = known;
      known = null;
      // A device that is in use keeps its context and its budget.
      known()
          .found
          .replaceAll(
              device ->
                  before.found.stream()
                      .filter(old -> old.id().equals(device.id()))
                      .findFirst()
                      .orElse(device));
    }
  }

  /** Keeps how a device did in the whole self-test. After a failure {@code auto} passes it over. */
  public static synchronized void keepSelfTest(Device device, List<Verdict> verdicts) {
    List<Verdict> failures =
        verdicts.stream().filter(Verdict::isFailure).collect(Collectors.toList());
    if (!failures.isEmpty() || verdicts.stream().anyMatch(each -> each.kind() == Kind.PASSED)) {
      verdictsOn(device).keepSelfTest(failures);
      known().faults.put(device, failures);
      known.best = null;
      device.noteOnNextUse(null);
    }
  }

  /** The device whose name holds the text, in any case. A whole name wins, then the better one. */
  static synchronized Device named(String part) {
    String wanted = part.toLowerCase(Locale.ROOT);
    Device match = null;
    for (Device device : all()) {
      String name = device.name().toLowerCase(Locale.ROOT);
      if (name.equals(wanted) || match == null && name.contains(wanted)) {
        match = device;
      }
    }
    if (match == null) {
      throw missing(part);
    }
    for (Verdict fault : known.faultsOf(match)) {
      if (fault.isFatal()) {
        throw new DeviceUnusableException(match.name() + " is left out. " + why(fault) + RETRY);
      } else if (fault.isFailure()) {
        match.noteOnNextUse("Do not trust " + match.name() + ". " + why(fault) + RETRY);
      }
    }
    return match;
  }

  private static KilnException missing(String part) {
    String names = all().stream().map(d -> ", '" + d.name() + "'").collect(Collectors.joining());
    String hint = bestGpu().isPresent() ? known.leftOut() : whyNoGpu();
    return new KilnException(
        "No OpenCL device has '"
            + part
            + "' in its name. The choices are auto, cpu"
            + names
            + "."
            + (hint.isEmpty() ? "" : " " + hint));
  }

  private static Devices known() {
    if (known == null) {
      Devices devices = new Devices();
      devices.lookUp();
      known = devices;
    }
    return known;
  }

  private void lookUp() {
    if (Loader.isAbsent()) {
      drivers.add(new Verdict(Discovery.LOADING, Kind.UNTESTED, Discovery.NO_LIBRARY));
      return;
    }
    Verdicts kept = new Verdicts(Installation.describe());
    List<Verdict> fatal = probing ? kept.recall() : Collections.<Verdict>emptyList();
    List<Verdict> probed = Collections.emptyList();
    Discovery discovery = new Discovery();
    if (fatal == null) {
      probed = probeBeside(discovery);
      fatal = fatalToList(probed);
      kept.keepProbe(fatal);
    }
    discovery.start(fatal);
    if (!discovery.finish(found, drivers)) {
      kept.forgetProbe();
    }
    for (Device device : found) {
      keepProbe(device, probed);
    }
  }

  /** The first probe. Once its child has come to a device, this process can load the drivers. */
  private List<Verdict> probeBeside(Discovery discovery) {
    try {
      return probe(
          "",
          (step, soFar) -> {
            if (Probe.isTest(step)) {
              discovery.start(fatalToList(soFar));
            }
          });
    } catch (CancellationException e) {
      discovery.await();
      throw e;
    }
  }

  private Optional<Device> choose() {
    for (Device device : found) {
      if (device.traits().isGpu() && faultsOf(device).isEmpty()) {
        String leftOut = leftOut();
        device.noteOnNextUse(leftOut.isEmpty() ? null : leftOut);
        return Optional.of(device);
      }
    }
    return Optional.empty();
  }

  private List<Verdict> faultsOf(Device device) {
    if (!faults.containsKey(device)) {
      List<Verdict> kept = verdictsOn(device).recall();
      if (kept != null || !probing) {
        faults.put(device, kept != null ? kept : Collections.<Verdict>emptyList());
      } else {
        List<Verdict> probed = probe(device.name(), (step, soFar) -> {});
        String absent = "The process that tests it did not find it.";
        faults.put(device, singletonList(new Verdict(Probe.stepOf(device), Kind.UNTESTED, absent)));
        keepProbe(device, probed);
      }
    }
    return faults.get(device);
  }

  private List<Verdict> probe(String device, Trials.Watcher watcher) {
    return Trials.run(new Probe(), device, drivers, Trials.patienceSeconds(), watcher);
  }

  /** Keeps a probe's verdict on a device, if it has one. An earlier self-test counts for more. */
  private void keepProbe(Device device, List<Verdict> probed) {
    for (Verdict verdict : probed) {
      if (verdict.step().equals(Probe.stepOf(device))) {
        List<Verdict> failed =
            verdict.kind() == Kind.PASSED ? Collections.emptyList() : singletonList(verdict);
        Verdicts kept = verdictsOn(device);
        if (verdict.isFailure()) {
          kept.forgetProbe();
        }
        if (verdict.kind() != Kind.UNTESTED) {
          kept.keepProbe(failed);
        }
        List<Verdict> earlier = kept.recall();
        faults.put(device, earlier == null || earlier.isEmpty() ? failed : earlier);
      }
    }
  }

  /** Sentences on the drivers and GPUs that {@code auto} has passed over, or nothing. */
  private String leftOut() {
    List<String> sentences = brokenDrivers();
    for (Device device : found) {
      List<Verdict> failed = faults.get(device);
      if (device.traits().isGpu() && failed != null && !failed.isEmpty()) {
        sentences.add(device.name() + " is left out. " + why(failed.get(0)));
      }
    }
    return sentences.isEmpty() ? "" : String.join(" ", sentences) + RETRY;
  }

  private static String why(Verdict fault) {
    return Probe.isTest(fault.step())
        ? fault.reason()
        : "It failed the self-test of " + fault.step() + ". " + fault.reason();
  }

  private static List<Verdict> fatalToList(List<Verdict> probed) {
    return probed.stream()
        .filter(verdict -> verdict.isFatal() && !Probe.isTest(verdict.step()))
        .collect(Collectors.toList());
  }

  private static Verdicts verdictsOn(Device device) {
    Traits traits = device.traits();
    return new Verdicts(
        String.join("\n", device.name(), traits.platform(), traits.driver(), PROBE_VERSION));
  }
}
