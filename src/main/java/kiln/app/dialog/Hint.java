package kiln.app.dialog;

import java.awt.Color;
import java.awt.Graphics;
import java.awt.Shape;
import javax.swing.text.BadLocationException;
import javax.swing.text.Highlighter;
import javax.swing.text.JTextComponent;

/** Grey words in an empty field, which say what it takes or what leaving it empty means. */
final class Hint implements Highlighter.HighlightPainter {
  private final String words;

  private Hint(String words) {
    this.words = words;
  }

  /** A highlight is the one way to draw in a field that leaves its look and feel alone. */
  static void add(JTextComponent field, String words) {
    try {
      field.getHighlighter().addHighlight(0, 0, new Hint(words));
    } catch (BadLocationException e) {
      throw new IllegalStateException(e);
    }
    field.addCaretListener(event -> field.repaint());
  }

  @Override
  public void paint(Graphics graphics, int start, int end, Shape bounds, JTextComponent field) {
    if (field.getDocument().getLength() == 0) {
      graphics.setColor(Color.GRAY);
      int baseline = field.getBaseline(field.getWidth(), field.getHeight());
      graphics.drawString(words, bounds.getBounds().x + 2, baseline);
    }
  }
}
