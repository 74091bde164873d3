package kiln.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.awt.Rectangle;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.Test;

/** Where a result's window goes. */
public final class PlacementTest {
  private static final Rectangle SCREEN = new Rectangle(-1200, 0, 1200, 800);
  private static final List<Rectangle> INPUT =
      Collections.singletonList(new Rectangle(-700, 100, 500, 500));

  @Test
  public void movesOffTheInputAndStaysOnTheScreen() {
    Rectangle window = new Rectangle(-690, 110, 400, 400);
    window.setLocation(Placement.freest(window, INPUT, SCREEN));
    assertFalse(window.intersects(INPUT.get(0)));
    assertTrue(SCREEN.contains(window));
  }

  @Test
  public void aWindowInTheMiddleMakesRoomForTheNext() {
    Rectangle first = new Rectangle(-880, 0, 560, 800);
    Rectangle second = new Rectangle(-880, 0, 560, 800);
    Placement.spread(Arrays.asList(first, second), Collections.emptyList(), SCREEN);
    assertFalse(first.intersects(second));
  }

  @Test
  public void leavesAWindowThatIsLargerThanTheScreen() {
    Rectangle window = new Rectangle(-690, 110, 400, 900);
    assertEquals(window.getLocation(), Placement.freest(window, INPUT, SCREEN));
  }
}
