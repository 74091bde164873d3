package kiln.app.dialog;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assume.assumeTrue;

import ij.IJ;
import ij.ImagePlus;
import javax.swing.JSlider;
import javax.swing.JTextField;
import kiln.imagej.draw.Fonts;
import org.junit.Test;

/** A slider and its text field follow each other. */
public class SliderTest {
  private JTextField field;
  private Slider pair;
  private JSlider slider;

  @Test
  public void draggingTypesAndTypingDrags() {
    open("segment", "splitting");
    type("0.333", null, "");
    assertEquals(33, slider.getValue());
    assertEquals("0.333", field.getText());
    type("much", null, "");
    assertEquals(33, slider.getValue());
    slider.setValue(70);
    assertEquals("0.7", field.getText());
  }

  @Test
  public void aThresholdSpansTheDisplayRangeAndStartsAtItsMethodsValue() {
    open("label", "threshold");
    type("Otsu", null, "");
    assertFalse(slider.isEnabled());

    ImagePlus counts = IJ.createImage("counts", "16-bit ramp", 8, 8, 1);
    counts.setDisplayRange(100, 4095);
    type("Otsu", counts, "900");
    assertEquals("Otsu", field.getText());
    slider.setValue(slider.getValue() + 1);
    assertEquals("910", field.getText());
    slider.setValue(0);
    assertEquals("100", field.getText());

    ImagePlus ratios = IJ.createImage("ratios", "32-bit ramp", 8, 8, 1);
    ratios.setDisplayRange(-0.02, 0.05);
    type("0.03", ratios, "");
    slider.setValue(slider.getValue() - 1);
    assertEquals("0.0299", field.getText());
  }

  private void open(String verb, String key) {
    assumeTrue("Swing needs fonts", Fonts.available());
    field = new JTextField();
    pair = new Slider(Form.of(verb).keys().get(key), field, field);
    slider = (JSlider) pair.panel().getComponent(0);
  }

  private void type(String text, ImagePlus input, String found) {
    field.setText(text);
    pair.follow(input, found);
  }
}
