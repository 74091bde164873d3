package kiln.io.tiff;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.image.Colours;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.Page;
import kiln.io.tiff.page.Tag;
import kiln.io.tiff.page.TiffFile;

/** The files of Zeiss's confocal microscopes, in which a thumbnail follows each page. */
final class Lsm {
  // Where the fields of the CZ_LSMINFO structure lie.
  private static final int SLICES = 16;
  private static final int FRAMES = 24;
  private static final int VOXEL_METRES = 40;
  private static final int CHANNELS_OFFSET = 108;
  private static final int INTERVAL = 112;
  private static final int INFO_BYTES = 120;

  // The same for the block on the channels.
  private static final int COLOUR_COUNT = 4;
  private static final int NAME_COUNT = 8;
  private static final int COLOURS_OFFSET = 12;
  private static final int NAMES_OFFSET = 16;
  private static final int BLOCK_START = 20;

  private Lsm() {}

  /** Adds a series for each position or tile. */
  static void addSeries(TiffFile file, Contents contents) {
    ByteBuffer scan = file.bytes(file.first().offsetOf(Tag.LSM_INFO), INFO_BYTES);
    Map<Boolean, List<Directory>> reduced =
        file.directories().stream()
            .collect(Collectors.partitioningBy(page -> page.is(Tag.REDUCED)));
    List<Directory> pages = reduced.get(false);
    long slices = Math.max(1, scan.getInt(SLICES));
    long frames = Math.max(1, scan.getInt(FRAMES));
    // A scan along a line has its depth or its time within a page.
    boolean fits = pages.size() % (slices * frames) == 0;
    int each = fits ? (int) (slices * frames) : pages.size();
    for (int start = 0; start < pages.size(); start += each) {
      Series series = Series.of(pages.subList(start, start + each));
      if (fits) {
        series.axes = PageAxes.of(series.first(), "tz", frames, slices);
      } else {
        series.notes.add("has other pages than its LSM header counts, and they are read as slices");
      }
      series.description = info -> describe(info, file, scan);
      contents.add(series);
    }
    Contents.groupsOf(reduced.get(true)).forEach(contents::addExtra);
  }

  /** What a page's offsets exceed. In a file of more than 4 GiB they wrap, but always ascend. */
  static long floorOf(Directory page, Page before) {
    TiffFile file = page.file();
    if (!file.isLsm() || file.length() < TiffFile.CLASSIC_LIMIT) {
      return 0;
    }
    if (before != null) {
      return before.lastOffset();
    }
    long floor = 0;
    for (Directory each : file.directories()) {
      if (each.is(Tag.REDUCED) == page.is(Tag.REDUCED)) {
        floor += Math.floorMod(each.whole(Tag.STRIP_OFFSETS, 0) - floor, TiffFile.CLASSIC_LIMIT);
      }
      if (each == page) {
        break;
      }
    }
    return floor;
  }

  private static ImageInfo describe(ImageInfo plain, TiffFile file, ByteBuffer scan) {
    double[] voxel = new double[3];
    Arrays.setAll(
        voxel,
        axis -> new Length(scan.getDouble(VOXEL_METRES + Double.BYTES * axis), "m").in("um"));
    // The samples are detectors, even where the page calls them red, green and blue.
    ImageInfo info =
        PageInfo.withPixelSize(
                plain,
                voxel[0],
                voxel[1],
                plain.shape().size(Shape.SLICE) > 1 ? voxel[2] : 1,
                "\u00b5m")
            .withColours(Colours.GREY);
    double interval = scan.getDouble(INTERVAL);
    if (interval > 0 && Double.isFinite(interval)) {
      info = info.withSpacing(Shape.FRAME, new Spacing(interval, "sec"));
    }
    long offset = Integer.toUnsignedLong(scan.getInt(CHANNELS_OFFSET));
    return offset == 0 ? info : withChannels(info, file, offset);
  }

  private static ImageInfo withChannels(ImageInfo info, TiffFile file, long offset) {
    ByteBuffer block = file.bytes(offset, BLOCK_START);
    int channels = (int) info.shape().size(Shape.CHANNEL);
    int[] colours = new int[block.getInt(COLOUR_COUNT) < channels ? 0 : channels];
    ByteBuffer listed =
        file.bytes(offset + block.getInt(COLOURS_OFFSET), (long) Integer.BYTES * colours.length);
    Arrays.setAll(colours, c -> listed.order(ByteOrder.BIG_ENDIAN).getInt() >>> 8);
    String[] names = new String[block.getInt(NAME_COUNT) < channels ? 0 : channels];
    long at = offset + block.getInt(NAMES_OFFSET);
    for (int c = 0; c < names.length; c++) {
      int length = file.bytes(at, Integer.BYTES).getInt();
      names[c] = Directory.textOf(file.bytes(at + Integer.BYTES, length));
      at += Integer.BYTES + length;
    }
    return PageInfo.withChannels(info, names, colours);
  }
}
