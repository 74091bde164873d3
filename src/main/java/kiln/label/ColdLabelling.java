package kiln.label;

import java.util.Collections;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.device.HeadStart;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;

/**
 * Chooses the engine for labelling and measuring, which give the same bytes on both. A job need
 * therefore not wait for a GPU that has yet to start.
 */
@Internal
public final class ColdLabelling {
  /** What a pixel takes the Java engine on one core, with its share of measuring. */
  private static final double PIXEL_SECONDS = 10e-9;

  private static final int SIDE = 256;
  private static final HeadStart GPU = new HeadStart(ColdLabelling::rehearse);

  private ColdLabelling() {}

  /** The execution for an image, which is read so many times: once more for each intensity. */
  public static Execution choose(Execution execution, Shape image, long passes) {
    return execution.unlessCold(GPU, PIXEL_SECONDS * image.count() * passes);
  }

  private static void rehearse(Execution gpu) {
    Shape shape = Shape.of(SIDE, SIDE);
    short[] squares = new short[SIDE * SIDE];
    for (int i = 0; i < squares.length; i++) {
      squares[i] = (short) (i & i / SIDE & 8);
    }
    Planes image = Planes.wrap(shape, PixelType.UINT16, squares);
    LabelEngine.run(
        gpu,
        (engine, job) -> {
          try (SlabLabelling labelling =
              new SlabLabelling(engine, image, LabelOptions.defaults(), job)) {
            labelling.count();
            labelling.measure(Collections.emptyList(), MeasureOptions.defaults().withShape(true));
            labelling.paint(Planes.allocate(shape, PixelType.UINT16), true);
            return null;
          }
        });
  }
}
