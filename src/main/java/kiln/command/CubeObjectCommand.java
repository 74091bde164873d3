package kiln.command;

import kiln.command.cubes.ClassLabels;
import kiln.command.cubes.CubeObjects;
import kiln.command.keys.Role;
import kiln.command.run.Run;
import org.scijava.plugin.Parameter;

/**
 * What Plot Spectra, Regress and Predict share: the keys that give a cube's objects or find them.
 */
abstract class CubeObjectCommand extends CubeCommand {
  @Parameter(
      label = "Labels",
      description = ClassLabels.HELP + ", else the whole image",
      style = Role.ROIS_OR_LABELS + Role.HINT + "any ROIs that are drawn",
      persist = false,
      required = false)
  private String labels;

  @Parameter(
      label = "Classes from",
      description =
          "Gives each object its commonest class in a class map, in named ROIs, or by a model"
              + " (.json) that classifies the cube",
      style = Role.ROIS_OR_LABELS + Role.ADVANCED,
      persist = false,
      required = false)
  private String parents;

  @Parameter(
      label = "Background classes",
      description =
          "In place of labels: the objects are the connected regions outside these classes of"
              + " 'parents', as belt,shadow",
      style = Role.ADVANCED,
      persist = false,
      required = false)
  private String background;

  @Parameter(
      label = "Smallest object",
      description = "With 'background', the fewest pixels that an object has",
      min = "1",
      style = Role.ADVANCED,
      persist = false,
      required = false)
  private Long min_size;

  /** Reads the keys. Call it before declaring outputs. */
  CubeObjects objects(Run run) {
    return new CubeObjects(run, input(), labels, parents, background, min_size);
  }

  /** Whether any of these keys was given. */
  boolean hasObjectKeys() {
    return labels != null || parents != null || background != null || min_size != null;
  }

  /** Whether keys or ROIs say what the objects are, so that the whole image is not the only one. */
  boolean hasObjects() {
    return labels != null || background != null || CubeObjects.anyDrawn(input());
  }
}
