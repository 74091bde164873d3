package kiln.label.connect;

import kiln.core.BlockSink;
import kiln.core.Job;
import kiln.device.Launches;
import kiln.label.grid.Grid;

/**
 * Writes a label image on the host from the runs that the kernel {@code listRuns} has listed. The
 * list is a small part of the bytes of the label image, and can come back before that image is even
 * allocated.
 */
final class RunListPainter implements LabelEngine.Painter {
  /** The mask words that a thread paints at a time. It is a multiple of a work-group's words. */
  private static final int BATCH = 1 << 11;

  private final Grid grid;
  private final int words;
  private final int listWords;
  private final int[] listIndex;
  private final IntPages runList;
  private final Job job;

  /**
   * A painter of so many mask words, which make whole rows.
   *
   * @param listWords the words for which one work-group has listed the runs
   * @param listIndex each work-group's first run in the list, and its number of runs
   */
  RunListPainter(Grid grid, int words, int listWords, int[] listIndex, IntPages runList, Job job) {
    this.grid = grid;
    this.words = words;
    this.listWords = listWords;
    this.listIndex = listIndex;
    this.runList = runList;
    this.job = job;
  }

  @Override
  public void paint(int[] finalLabels, BlockSink sink, long start, boolean zeroed) {
    long share =
        grid.hasManyPlanes() && !sink.isSerial() ? (long) grid.height * grid.wordsPerRow() : 1;
    job.filling(sink)
        .forRanges(
            words,
            Launches.groups(share, BATCH) * BATCH,
            () -> {
              LabelWriter writer = new LabelWriter(sink, zeroed);
              return (first, count) -> {
                for (int word = (int) first; word < first + count; word += BATCH) {
                  paintBatch(word, Math.min(words, word + BATCH), finalLabels, writer, start);
                }
              };
            });
  }

  private void paintBatch(int first, int end, int[] finalLabels, LabelWriter writer, long start) {
    long from = grid.pixelOf(first);
    writer.begin(start + from, (int) (grid.pixelOf(end) - from));
    for (int word = first; word < end; word += listWords) {
      paintList(word / listWords, (int) (grid.pixelOf(word) - from), finalLabels, writer);
    }
    writer.end();
  }

  private void paintList(int list, int pixel, int[] finalLabels, LabelWriter writer) {
    int end = 2 * (listIndex[2 * list] + listIndex[2 * list + 1]);
    for (int at = 2 * listIndex[2 * list]; at < end; at += 2) {
      int object = runList.get(at);
      int ends = runList.get(at + 1);
      int label = finalLabels == null ? object + 1 : finalLabels[object];
      writer.fill(pixel + (ends >>> 16), pixel + (ends & 0xffff), label);
    }
  }
}
