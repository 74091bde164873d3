package kiln.app.dialog;

import ij.ImagePlus;
import ij.measure.Calibration;
import java.awt.BorderLayout;
import java.awt.Dimension;
import java.math.BigDecimal;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JSlider;
import javax.swing.JTextField;
import kiln.command.keys.Key;
import kiln.command.keys.Role;
import kiln.core.Numbers;

/** A slider beside a key's field. The field holds the value, and moving the slider types in it. */
final class Slider {
  private static final int WIDTH = 100;
  private static final int COLUMNS = 4;

  private final JSlider slider = new JSlider();
  private final JPanel panel = new JPanel(new BorderLayout(COLUMNS, 0));
  private final Key key;
  private final JTextField field;
  private double min;

  /** The slider moves in steps of ten to this power, so that it types short numbers. */
  private int power;

  private boolean following;

  /** The widget is the field itself, or the list that it is part of. */
  Slider(Key key, JComponent widget, JTextField field) {
    this.key = key;
    this.field = field;
    slider.setName(key.name() + " slider");
    slider.setPreferredSize(new Dimension(WIDTH, slider.getPreferredSize().height));
    slider.addChangeListener(event -> moved());
    slider.setToolTipText(HelpPage.tooltip(key));
    widget.setToolTipText(HelpPage.tooltip(key));
    field.setColumns(widget == field ? COLUMNS : 2 * COLUMNS);
    panel.add(slider);
    panel.add(widget, BorderLayout.LINE_END);
  }

  JComponent panel() {
    return panel;
  }

  /**
   * Brings the slider into step with the field. One for a pixel value spans the display range of
   * the input, and is greyed out if that is null.
   *
   * @param found the number that a word in the field came to, such as a method's threshold, or ""
   */
  void follow(ImagePlus input, String found) {
    following = true;
    if (!key.has(Role.PIXEL_VALUE)) {
      span(key.limits()[0], key.limits()[1], false);
    } else if (input == null) {
      slider.setEnabled(false);
    } else {
      Calibration values = input.getCalibration();
      double offset = values.isSigned16Bit() ? Short.MIN_VALUE : 0;
      boolean whole = input.getBitDepth() != 32;
      span(input.getDisplayRangeMin() + offset, input.getDisplayRangeMax() + offset, whole);
    }
    String typed = field.getText().trim();
    String text = Numbers.isDecimal(typed) ? typed : found;
    if (Numbers.isDecimal(text) && !slider.getValueIsAdjusting()) {
      slider.setValue((int) Math.rint(Double.parseDouble(text) / Math.pow(10, power) - min));
    }
    following = false;
  }

  /** Cuts a range into 100 to 1000 steps, or into fewer whole numbers. */
  private void span(double low, double high, boolean whole) {
    slider.setEnabled(high > low && Double.isFinite(high - low));
    if (slider.isEnabled()) {
      power = (int) Math.floor(Math.log10(high - low)) - 2;
      power = whole ? Math.max(0, power) : power;
      min = Math.floor(low / Math.pow(10, power));
      slider.setMaximum((int) (Math.ceil(high / Math.pow(10, power)) - min));
    }
  }

  private void moved() {
    if (!following) {
      BigDecimal steps = BigDecimal.valueOf(min + slider.getValue());
      field.setText(Numbers.format(steps.scaleByPowerOfTen(power).doubleValue()));
    }
  }
}
