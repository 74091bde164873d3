package kiln.imagej.draw;

import ij.ImagePlus;
import ij.gui.Overlay;
import ij.gui.Roi;
import ij.gui.ShapeRoi;
import ij.process.ColorProcessor;
import ij.process.ImageProcessor;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import kiln.core.Internal;
import kiln.sift.Keypoints;

/**
 * Draws each keypoint as a circle with a radius along its direction. The radius is sigma times the
 * root of 2: that of a disc which gives this keypoint.
 */
@Internal
public final class KeypointPictures {
  /** The name of the overlay's ROIs, by which the next run replaces them. */
  private static final String NAME = "Kiln keypoints";

  private static final Color COLOUR = Color.YELLOW;

  /** The radius of a keypoint's circle, in units of its sigma. */
  private static final double RADIUS = Math.sqrt(2);

  /** How far from its ends a quarter circle's control points lie, in radii. */
  private static final float CONTROL = (float) (4 * (Math.sqrt(2) - 1) / 3);

  /** A path is told its number of segments, and keeps two coordinates for each. A symbol has 30. */
  private static final int SYMBOL_SEGMENTS = 15;

  private KeypointPictures() {}

  /** Adds one ROI per plane to the image's overlay. Other ROIs stay. */
  public static void overlay(ImagePlus image, StackKeypoints found) {
    Overlay overlay = image.getOverlay() == null ? new Overlay() : image.getOverlay();
    overlay.remove(NAME);
    for (int plane = 0; plane < found.planes(); plane++) {
      Keypoints keypoints = found.of(plane);
      if (keypoints.size() == 0) {
        continue;
      }
      Roi roi = symbols(keypoints);
      roi.setStrokeColor(COLOUR);
      int[] at = found.position(plane);
      if (image.isHyperStack() || image.isComposite()) {
        roi.setPosition(at[0], at[1], at[2]);
      } else if (image.getStackSize() > 1) {
        roi.setPosition(found.number(plane));
      }
      overlay.add(roi, NAME);
    }
    image.setOverlay(overlay.size() == 0 ? null : overlay);
  }

  /** The first searched plane as RGB, with its keypoints drawn in. */
  public static ImagePlus picture(ImagePlus image, StackKeypoints found) {
    ImageProcessor plane = image.getStack().getProcessor(found.number(0)).duplicate();
    if (plane.getBitDepth() == 16 || plane.getBitDepth() == 32) {
      plane.resetMinAndMax();
    }
    BufferedImage canvas =
        new BufferedImage(image.getWidth(), image.getHeight(), BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = canvas.createGraphics();
    pen.drawImage(plane.getBufferedImage(), 0, 0, null);
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    pen.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    pen.setColor(COLOUR);
    for (int i = 0; i < found.of(0).size(); i++) {
      Path2D.Float symbol = new Path2D.Float();
      addSymbol(symbol, found.of(0), i, 0, 0);
      pen.draw(symbol);
    }
    pen.dispose();
    return new ImagePlus(NAME, new ColorProcessor(canvas));
  }

  /** One ROI for all keypoints. Its shape is drawn from its own corner, which spares two copies. */
  public static Roi symbols(Keypoints keypoints) {
    double left = Double.MAX_VALUE;
    double top = Double.MAX_VALUE;
    for (int i = 0; i < keypoints.size(); i++) {
      double reach = RADIUS * keypoints.sigma(i) - 0.5;
      left = Math.min(left, keypoints.x(i) - reach);
      top = Math.min(top, keypoints.y(i) - reach);
    }
    int x = (int) Math.floor(left);
    int y = (int) Math.floor(top);
    int room = (int) Math.min((long) keypoints.size() * SYMBOL_SEGMENTS, Integer.MAX_VALUE / 4);
    Path2D.Float all = new Path2D.Float(Path2D.WIND_NON_ZERO, room);
    for (int i = 0; i < keypoints.size(); i++) {
      addSymbol(all, keypoints, i, x, y);
    }
    return new ShapeRoi(x, y, all);
  }

  /**
   * Draws a keypoint from an origin in ImageJ's drawing coordinates, where the first pixel's centre
   * is (0.5, 0.5).
   */
  private static void addSymbol(Path2D.Float path, Keypoints keypoints, int i, int left, int top) {
    float x = (float) (keypoints.x(i) + 0.5 - left);
    float y = (float) (keypoints.y(i) + 0.5 - top);
    float r = (float) (RADIUS * keypoints.sigma(i));
    float c = CONTROL * r;
    double angle = Math.toRadians(keypoints.angle(i));
    path.moveTo(x + r, y);
    path.curveTo(x + r, y + c, x + c, y + r, x, y + r);
    path.curveTo(x - c, y + r, x - r, y + c, x - r, y);
    path.curveTo(x - r, y - c, x - c, y - r, x, y - r);
    path.curveTo(x + c, y - r, x + r, y - c, x + r, y);
    path.closePath();
    path.moveTo(x, y);
    path.lineTo(x + r * (float) Math.cos(angle), y + r * (float) Math.sin(angle));
  }
}
