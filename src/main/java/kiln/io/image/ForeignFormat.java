package kiln.io.image;

import java.util.Arrays;
import java.util.Optional;
import kiln.core.Internal;

/** Formats that Kiln has no reader of its own for, known by their first bytes. */
@Internal
public enum ForeignFormat {
  CZI("Zeiss CZI", 0, "ZISRAWFILE"),
  ND2("Nikon ND2", 0, "\u00da\u00ce\u00be\n"),
  LIF("Leica LIF", 0, "p\0\0\0", 8, "*"),
  OIR("Olympus OIR", 0, "OLYMPUSRAWFORMAT"),
  COMPOUND("Olympus OIB, Zeiss ZVI or other compound", 0, "\u00d0\u00cf\u0011\u00e0\u00a1\u00b1"),
  HDF5("HDF5 or Imaris", 0, "\u0089HDF\r\n"),
  JPEG_2000("JPEG 2000 or early Nikon ND2", 0, "\0\0\0\fjP  "),
  DELTAVISION("DeltaVision", 96, "\u00a0\u00c0"),
  MRC("MRC", 208, "MAP "),
  GATAN_3("Gatan DM3", 0, "\0\0\0\3", 8, "\0\0\0\1"),
  GATAN_4("Gatan DM4", 0, "\0\0\0\4", 12, "\0\0\0\1"),
  ICS("ICS", 0, "\t", 1, "\nics_version"),
  NRRD("NRRD", 0, "NRRD000"),
  NIFTI("NIfTI", 344, "n+1\0"),
  ANALYZE("Analyze or NIfTI", 0, "\\\1\0\0"),
  ANALYZE_BIG_ENDIAN("Analyze or NIfTI", 0, "\0\0\1\\"),
  QUICKTIME("QuickTime", 4, "ftypqt");

  private final String title;
  private final int offset;
  private final String signature;
  private final int secondOffset;
  private final String second;

  ForeignFormat(String title, int offset, String signature) {
    this(title, offset, signature, 0, "");
  }

  ForeignFormat(String title, int offset, String signature, int secondOffset, String second) {
    this.title = title;
    this.offset = offset;
    this.signature = signature;
    this.secondOffset = secondOffset;
    this.second = second;
  }

  /** The format whose signature a file has. Bio-Formats reads each of them. */
  public static Optional<ForeignFormat> of(FileProbe file) {
    return Arrays.stream(values())
        .filter(format -> file.has(format.offset, format.signature))
        .filter(format -> file.has(format.secondOffset, format.second))
        .findFirst();
  }

  /** Whether a file is the header of an Analyze or NIfTI pair. */
  public static boolean isAnalyze(FileProbe file) {
    return file.has(0, ANALYZE.signature) || file.has(0, ANALYZE_BIG_ENDIAN.signature);
  }

  @Override
  public String toString() {
    return title;
  }
}
