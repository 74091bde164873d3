package kiln.label.connect;

import java.util.Arrays;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.PixelType;
import kiln.core.Scratch;

/**
 * Writes runs of labels to a sink of UINT16, INT32 or FLOAT32, one range of pixels at a time:
 * {@link #begin}, {@link #fill} for each run, then {@link #end}. Each thread has its own.
 */
final class LabelWriter {
  private static final int SHORT_RUN = 64;

  private final BlockSink sink;
  private final boolean zeroed;
  private final Scratch scratch = new Scratch();
  private long start;
  private Block block;
  private short[] shorts;

  /**
   * With {@code zeroed}, the arrays behind the sink hold zeros, so the background is not written.
   */
  LabelWriter(BlockSink sink, boolean zeroed) {
    this.sink = sink;
    this.zeroed = zeroed;
  }

  /** Begins a range of the sink, all of it background. */
  void begin(long first, int length) {
    start = first;
    block = scratch.target(sink, first, length);
    shorts = sink.type() == PixelType.UINT16 ? block.shorts() : null;
    if (!zeroed || sink.peek(first, length) == null) {
      fill(0, length, 0);
    }
  }

  /** Labels the range's pixels {@code from} to {@code to - 1}. */
  void fill(int from, int to, int label) {
    int first = block.offset() + from;
    int end = block.offset() + to;
    if (shorts == null) {
      if (block.type() == PixelType.INT32) {
        Arrays.fill(block.ints(), first, end, label);
      } else {
        Arrays.fill(block.floats(), first, end, label);
      }
    } else if (end - first > SHORT_RUN) {
      Arrays.fill(shorts, first, end, (short) label);
    } else if (end - first >= 8) {
      // Eight stores at a time, of which some overlap, mispredict far fewer branches than a loop
      // that stops exactly.
      for (int at = first; at < end - 8; at += 8) {
        storeEight(shorts, at, (short) label);
      }
      storeEight(shorts, end - 8, (short) label);
    } else {
      for (int i = 0; i < 7; i++) {
        shorts[Math.min(first + i, end - 1)] = (short) label;
      }
    }
  }

  /** Hands the range to the sink. */
  void end() {
    scratch.commit(sink, start, block);
  }

  private static void storeEight(short[] to, int at, short label) {
    for (int i = 0; i < 8; i++) {
      to[at + i] = label;
    }
  }
}
