package kiln.sift.opencl;

import static kiln.sift.Keypoints.DESCRIPTOR_LENGTH;

import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.device.Traits;
import kiln.sift.engine.Descriptors;
import kiln.sift.engine.Matcher;
import kiln.sift.engine.NearestTargets;

/**
 * Matches descriptors on an OpenCL device. Inputs and targets are cut into pieces that fit in
 * memory, and each pair of pieces takes one short launch.
 */
@Internal
public final class OpenClMatcher implements Matcher {
  /**
   * The targets that one work-group searches. The sort keys in {@code match.cl} have room for no
   * more.
   */
  private static final int SLAB = 1024;

  private static final int MIN_PIECE = 64;
  private static final int SLAB_RESULT_BYTES = 16;

  /** An input's result is the two least squared distances and the index of the nearest target. */
  private static final int RESULT_WORDS = 3;

  // The costs for Launches of comparing two descriptors, with and without NVIDIA's dot products.
  private static final double FAST_PAIR_PICOS = 1.5;
  private static final double PORTABLE_PAIR_PICOS = 24;

  private final Scope parent;
  private final int group;
  private final int inputsPerGroup;
  private final int maxPiece;
  private final Program program;

  public OpenClMatcher(Scope parent) {
    this.parent = parent;
    Traits traits = parent.traits();
    boolean tensorCores = traits.computeCapability() >= 80 && traits.group(128) == 128;
    boolean dotProducts = traits.computeCapability() >= 61;
    group = tensorCores ? 128 : 64;
    inputsPerGroup = tensorCores ? 256 : group;
    int pairs = parent.launches().mostItems(dotProducts ? FAST_PAIR_PICOS : PORTABLE_PAIR_PICOS);
    maxPiece = Math.max(MIN_PIECE, Integer.highestOneBit((int) Math.sqrt(pairs)));
    program =
        Program.of("sift/match.cl")
            .define("MMA", tensorCores)
            .define("DP4A", dotProducts)
            .define("SLAB", SLAB)
            .define("GROUP", group)
            .define("INPUTS_PER_GROUP", inputsPerGroup);
  }

  @Override
  public NearestTargets nearest(Descriptors inputs, Descriptors targets, Job job) {
    return nearest(uploading(inputs), inputs.count, uploading(targets), targets.count, job);
  }

  /** As for descriptors on the host, with images that hold one in each row. */
  public NearestTargets nearest(DeviceImage inputs, DeviceImage targets, Job job) {
    return nearest(inPlace(inputs), rows(inputs), inPlace(targets), rows(targets), job);
  }

  private NearestTargets nearest(
      PieceLoader inputs, int inputCount, PieceLoader targets, int targetCount, Job job) {
    NearestTargets found = new NearestTargets(inputCount);
    int piece = maxPiece;
    while (piece > MIN_PIECE && bytesFor(piece) > parent.largestBuffer()) {
      piece /= 2;
    }
    for (int input = 0; input < inputCount; input += piece) {
      for (int target = 0; target < targetCount; target += piece) {
        try (Scope scope = parent.nested()) {
          int[] words =
              search(
                  scope,
                  inputs.load(scope, input, Math.min(piece, inputCount - input)),
                  targets.load(scope, target, Math.min(piece, targetCount - target)));
          for (int at = 0, i = input; at < words.length; at += RESULT_WORDS, i++) {
            found.offer(i, target + words[at + 2], words[at]);
            // The second nearest can never become the nearest, so any index will do for it.
            found.offer(i, target, words[at + 1]);
          }
        }
        job.checkCancelled();
      }
      job.progress(Math.min(1, (input + (double) piece) / inputCount));
    }
    return found;
  }

  private int[] search(Scope scope, Piece inputs, Piece targets) {
    int slabCount = Launches.groups(targets.count, SLAB);
    Buffer slabs = scope.allocate((long) slabCount * inputs.count * SLAB_RESULT_BYTES);
    Buffer nearest = scope.allocate((long) inputs.count * RESULT_WORDS * Integer.BYTES);
    long groups = Launches.groups(inputs.count, inputsPerGroup);
    scope
        .kernel(program, "search_slabs")
        .arg(inputs.buffer)
        .arg(inputs.first)
        .arg(inputs.count)
        .arg(targets.buffer)
        .arg(targets.first)
        .arg(targets.count)
        .arg(slabs)
        .run(groups * group, slabCount, group, 1);
    scope
        .kernel(program, "merge_slabs")
        .arg(inputs.buffer)
        .arg(inputs.first)
        .arg(inputs.count)
        .arg(slabs)
        .arg(slabCount)
        .arg(nearest)
        .run(inputs.count, group);
    int words = inputs.count * RESULT_WORDS;
    return scope.transfers().download(nearest, 0, PixelType.INT32, words).ints();
  }

  /**
   * The device memory for matching a piece of inputs with a piece of targets, both of this length.
   */
  private static long bytesFor(long piece) {
    long slabs = (piece + SLAB - 1) / SLAB * SLAB_RESULT_BYTES;
    return piece * (2 * DESCRIPTOR_LENGTH + slabs + RESULT_WORDS * Integer.BYTES);
  }

  private static int rows(DeviceImage descriptors) {
    Shape shape = descriptors.shape();
    Shape wanted = Shape.of(DESCRIPTOR_LENGTH, Math.min(shape.size(Shape.Y), 1 << 30));
    if (descriptors.type() != PixelType.UINT8 || !shape.equals(wanted)) {
      throw new KilnException(
          "Descriptors are 128 x n UINT8, not " + shape + " " + descriptors.type() + ".");
    }
    return (int) shape.size(Shape.Y);
  }

  private static PieceLoader inPlace(DeviceImage descriptors) {
    return (scope, first, count) -> new Piece(descriptors.buffer(), first, count);
  }

  private static PieceLoader uploading(Descriptors descriptors) {
    return (scope, first, count) -> {
      Buffer buffer = scope.allocate((long) count * DESCRIPTOR_LENGTH);
      long start = (long) first * DESCRIPTOR_LENGTH;
      scope.transfers().upload(descriptors.pages, start, buffer.bytes(), buffer, 0);
      return new Piece(buffer, 0, count);
    };
  }

  /** Makes some descriptors available on the device, until the scope closes. */
  private interface PieceLoader {
    Piece load(Scope scope, int first, int count);
  }

  /** A range of the descriptors in a buffer. */
  private static final class Piece {
    final Buffer buffer;
    final int first;
    final int count;

    Piece(Buffer buffer, int first, int count) {
      this.buffer = buffer;
      this.first = first;
      this.count = count;
    }
  }
}
