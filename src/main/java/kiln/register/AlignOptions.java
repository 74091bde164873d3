package kiln.register;

import java.util.Objects;
import java.util.OptionalInt;
import kiln.core.UsageException;

/** The immutable options for aligning a stack. */
public final class AlignOptions {
  private final MatchOptions matching;
  private final OptionalInt reference;
  private final boolean refine;
  private final boolean crop;

  private AlignOptions(MatchOptions matching, OptionalInt reference, boolean refine, boolean crop) {
    this.matching = Objects.requireNonNull(matching);
    this.reference = reference;
    this.refine = refine;
    this.crop = crop;
  }

  /** A rigid transform from each plane to the one before, refined, with no cropping. */
  public static AlignOptions defaults() {
    MatchOptions rigid = MatchOptions.defaults().withModel(TransformModel.RIGID);
    return new AlignOptions(rigid, OptionalInt.empty(), true, false);
  }

  /**
   * Sets the model, and how planes are matched. To keep the rigid model, start from {@link
   * #matching()}: that of {@link MatchOptions#defaults()} is a homography.
   */
  public AlignOptions withMatching(MatchOptions options) {
    return new AlignOptions(options, reference, refine, crop);
  }

  /** Aligns every plane to this one, counted from 0, instead of to the one before. */
  public AlignOptions withReference(int plane) {
    UsageException.require(plane >= 0, "The reference plane cannot be negative.");
    return new AlignOptions(matching, OptionalInt.of(plane), refine, crop);
  }

  /** Whether to refine on the intensities, and to try phase correlation where matching fails. */
  public AlignOptions withRefine(boolean onIntensities) {
    return new AlignOptions(matching, reference, onIntensities, crop);
  }

  /** Whether the alignment's region is the largest rectangle that every plane covers. */
  public AlignOptions withCrop(boolean toOverlap) {
    return new AlignOptions(matching, reference, refine, toOverlap);
  }

  /** The model, and how planes are matched. */
  public MatchOptions matching() {
    return matching;
  }

  /** The fixed reference plane, if there is one. */
  public OptionalInt reference() {
    return reference;
  }

  /** See {@link #withRefine}. */
  public boolean refine() {
    return refine;
  }

  /** See {@link #withCrop}. */
  public boolean crop() {
    return crop;
  }
}
