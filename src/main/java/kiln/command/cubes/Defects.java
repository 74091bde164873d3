package kiln.command.cubes;

import kiln.command.run.Run;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.spectral.Cube;
import kiln.spectral.balance.Repair;
import kiln.spectral.balance.Saturation;

/** Counts and reports the dead elements and saturated pixels of a run's cubes, and mends them. */
final class Defects {
  private final Run run;
  private long dead;
  private long saturated;

  Defects(Run run) {
    this.run = run;
  }

  /** A cube, with its references, as the keys ask for it. Only the kept bands are reported. */
  Cube mend(Cube cube, Capture capture, int[] kept) {
    Cube repaired = repair(cube, capture, kept);
    countSaturated(repaired, capture, kept);
    return capture.masked(repaired);
  }

  private Cube repair(Cube cube, Capture capture, int[] kept) {
    // Unless a repair is asked for, dead elements are only sought in averaged references. Finding
    // them anywhere else would take a pass over a whole cube.
    if (!capture.repair && (capture.perPixel || !Repair.showElements(cube.references()))) {
      return cube;
    }
    Repair repair = new Repair(cube, run.job().quiet());
    long count = repair.count(kept);
    dead += count;
    if (capture.repair || count > 0) {
      run.print("dead", dead);
    }
    if (count > 0) {
      String state = Double.isNaN(capture.saturated) ? "dead" : "dead or saturated in a reference";
      String lead =
          count == 1
              ? "1 detector element is " + state + ", at "
              : count + " detector elements are " + state + ", the first at ";
      String them = count == 1 ? "it" : "them";
      run.job()
          .notice(
              lead
                  + repair.example(kept)
                  + (capture.repair
                      ? ". The neighbouring columns fill " + them + "."
                      : ". Give repair=true to fill " + them + " from the neighbouring columns."));
    }
    return capture.repair ? repair.apply(Saturation.asStored(cube, capture.saturated)) : cube;
  }

  private void countSaturated(Cube cube, Capture capture, int[] kept) {
    Job job = run.job().quiet();
    boolean given = !Double.isNaN(capture.saturated);
    double level = given ? capture.saturated : Saturation.suspect(cube, kept, job);
    if (Double.isNaN(level)) {
      return;
    }
    long count = Saturation.count(cube, kept, level, job);
    saturated += count;
    run.print("saturated", saturated);
    String value = Numbers.format(level);
    if (count > 0) {
      job.notice(
          (count == 1 ? "1 pixel is" : count + " pixels are")
              + " saturated, at "
              + value
              + (given
                  ? " or more in some kept band. Those samples are missing."
                  : " in some kept band, and used all the same. Give saturated="
                      + value
                      + " to leave them out."));
    }
  }
}
