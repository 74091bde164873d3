package kiln.io.envi;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.io.disk.Staging;
import kiln.io.image.Companions;
import kiln.io.image.FileProbe;
import kiln.io.image.ForeignFormat;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageFormat;
import kiln.io.image.ImageWriter;
import kiln.io.image.InfoText;
import kiln.io.image.OutputFormat;
import kiln.io.image.Selectors;

/** ENVI, which is opened by its header or its binary, and written under the header's name. */
@Internal
public final class EnviFormat implements ImageFormat, OutputFormat {
  static final String NAME = "ENVI";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> extensions() {
    return Collections.singletonList(EnviNames.HEADER);
  }

  /**
   * A binary has no signature, so it is known by the header beside it. Analyze also calls its
   * headers .hdr.
   */
  @Override
  public boolean recognises(FileProbe file) {
    return file.isFile()
        && EnviNames.headerOf(file.path())
            .filter(header -> !ForeignFormat.isAnalyze(new FileProbe(header)))
            .isPresent();
  }

  @Override
  public ImageFile open(Selectors named) {
    return EnviFile.open(named.file());
  }

  @Override
  public List<String> selectors() {
    return Collections.emptyList();
  }

  @Override
  public List<OutputFormat> outputs() {
    return Collections.singletonList(this);
  }

  @Override
  public Optional<Companions> companions() {
    return Optional.of(new EnviCompanions());
  }

  @Override
  public Optional<InfoText> infoText() {
    return Optional.of(new EnviInfo());
  }

  @Override
  public boolean holds(PixelType type) {
    return true;
  }

  @Override
  public boolean keeps(Detail detail) {
    return detail != Detail.ORIGIN
        && detail != Detail.VALUE_CALIBRATION
        && detail != Detail.OVERLAY;
  }

  @Override
  public ImageWriter create(Selectors target, Staging staging) {
    return new EnviWriter(target.file(), staging);
  }

  @Override
  public List<Path> filesFor(Path target) {
    return Arrays.asList(target, EnviNames.binaryToWrite(target));
  }
}
