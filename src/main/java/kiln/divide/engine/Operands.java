package kiln.divide.engine;

import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.View;

/** The host images of {@code (a - dark) * scale / b}. {@code a} and {@code dark} may be null. */
@Internal
public final class Operands {
  final BlockSource a;
  final BlockSource b;
  final BlockSource dark;
  public final BlockSink result;

  public Operands(BlockSource a, BlockSource b, BlockSource dark, BlockSink result) {
    this.a = a;
    this.b = b;
    this.dark = dark;
    this.result = result;
  }

  /** Whether the result is stored elsewhere than in arrays, as in a file. */
  public boolean isStreamed() {
    return result.peek(0, 1) == null;
  }

  /** The same, with the divisor and the dark image repeated to the result's size. */
  Operands repeated() {
    return new Operands(a, repeat(b), dark == null ? null : repeat(dark), result);
  }

  private BlockSource repeat(BlockSource image) {
    return image.shape().equals(result.shape()) ? image : View.of(image).repeatTo(result.shape());
  }
}
