package kiln.command.objects;

import static kiln.command.objects.LabelDataTest.column;
import static kiln.command.objects.LabelDataTest.labels;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.ImagePlus;
import ij.measure.Calibration;
import java.util.ArrayList;
import java.util.List;
import kiln.command.SegmentCommand;
import kiln.command.run.Outcome;
import kiln.command.samples.TouchingNuclei;
import kiln.core.KilnException;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Options;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Kiln Segment's keys, values and tables, on the sample of touching nuclei. */
public class SegmentCommandTest {
  @Rule public final Folder folder = new Folder();
  private final ImagePlus sample = TouchingNuclei.images().get(0);

  @Test
  public void eachChannelGetsItsOwnDiameter() {
    Outcome outcome = segment(Options.of("intensity", sample).and("device", Engine.OPENCL.key()));
    List<Table> tables = new ArrayList<>(outcome.tables().values());
    double[] counts = column(tables.get(1), "Count");
    double[] diameters = column(tables.get(1), "Diameter");
    assertEquals(160, counts[0], 0);
    assertEquals(240, counts[2], 0);
    assertEquals(23, diameters[0], 3);
    assertEquals(4, diameters[2], 1);
    assertEquals(3, outcome.values().get("diameter").split(",").length);
    assertEquals(counts[0] + counts[1] + counts[2], column(tables.get(0), "Mean").length, 0);
  }

  @Test
  public void thePrintedDiameterRepeatsTheResultInPixelsOrWithAUnit() {
    Outcome estimated = nuclei("diameter", "");
    String pixels = estimated.values().get("diameter");
    assertArrayEquals(labels(estimated), labels(nuclei("diameter", pixels)));
    Outcome inMicrons = nuclei("diameter", Double.parseDouble(pixels) / 2 + "um");
    assertEquals(pixels, inMicrons.values().get("diameter"));
    assertArrayEquals(labels(estimated), labels(inMicrons));
  }

  @Test
  public void aDiameterThatCannotBeUsedIsRefused() {
    assertThrows(UsageException.class, () -> nuclei("diameter", "large"));
    assertThrows(UsageException.class, () -> nuclei("diameter", "-3"));
    sample.setCalibration(new Calibration());
    String message =
        assertThrows(KilnException.class, () -> nuclei("diameter", "8um")).getMessage();
    assertTrue(message, message.contains("no scale") && message.contains("pixel_size"));
  }

  private Outcome nuclei(String key, String value) {
    return segment(Options.of(key, value).and("channel", "1").and("device", "cpu"));
  }

  private Outcome segment(Options keys) {
    return Session.perform(new SegmentCommand(), keys.and("input", sample));
  }
}
