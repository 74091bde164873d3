/**
 * Model fitting, warping and the alignment of stacks. {@link kiln.register.Registration} is the way
 * in.
 *
 * <p>The first pixel's centre is at (0, 0), and a {@link kiln.register.Transform} maps a point of
 * the image that moves to the image that stays. Detection, matching and warping run on either
 * engine. Fitting, refinement and phase correlation look at a bounded number of points whatever the
 * image's size, and run on the host for both. Where those last two leave no doubt, a stack is
 * aligned without keypoints.
 *
 * <p>{@code fit} fits transforms to matched keypoints, {@code refine} improves them on the
 * intensities, {@code camera} finds and removes marks that are fixed to the camera, {@code stack}
 * applies those three to every frame, and {@code warp} resamples images.
 */
package kiln.register;
