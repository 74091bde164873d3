package kiln.device;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import kiln.app.Kiln;
import kiln.testing.Session;
import org.junit.Test;

/** The whole self-test, on two cards of which one crashes in one operation. */
public class SelfTestLarge extends WithFaultyDrivers {
  @Test
  public void theReportNamesTheOperationAndAutoTakesTheOtherCard() {
    ProcessBuilder devices = machine("kernel-crash", Kiln.class, "devices");
    devices.environment().put("KERNEL", "divide_packed");
    Session session = Session.run(devices).succeeded();
    assertEquals(session.out(), "1", session.value("failed"));
    assertEquals("Card #2", session.value("device"));
    String first = session.out().substring(0, session.out().indexOf("Card #2: "));
    assertTrue(first, first.contains("Failed divide 1: It crashed in libOpenCL.so.1."));
    assertTrue(first, first.matches("(?s).*Passed: .*label.*sift.*classify.*estimate-flat.*"));
    assertRuns("Card #2", "Card is left out. It failed the self-test of divide 1.", "none");
  }
}
