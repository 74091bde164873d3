/**
 * Takes every pixel of a cube through a {@link kiln.spectral.engine.Plan}, in Java or on an OpenCL
 * device. The cube streams in strips, in its own interleave and pixel type, so the memory that is
 * needed does not grow with it. A plan has up to four stages:
 *
 * <pre>
 * cube -&gt; smoothing -&gt; projection -&gt; pixel step -&gt; decision
 * </pre>
 *
 * <ol>
 *   <li>Smoothing is continuum removal, absorbance, the band filter and SNV. If a projection
 *       follows and there is only the filter, the filter is folded into the projection's weights,
 *       and this stage is left out. Whichever stage reads the cube applies the white balance as it
 *       does so.
 *   <li>The projection multiplies each spectrum by a matrix, and adds a bias.
 *   <li>The {@link kiln.spectral.engine.PixelStep} is whatever else an operation does to a pixel.
 *   <li>The {@link kiln.spectral.engine.Decision} picks the class with the highest score.
 * </ol>
 *
 * <h2>Adding an operation</h2>
 *
 * <p>An operation gets a package beside this one, and changes nothing here. It puts all that is
 * linear into the projection, and the rest into a {@code PixelStep}, which supplies a Java loop and
 * the launch of a kernel. {@code kiln.spectral.classify.RbfStep} and {@code rbf.cl} are an example.
 *
 * <pre>{@code
 * Planner planner = new Planner(Recipe.of(cube, options), new CubeInfo(cube), "the library");
 * Plan plan = planner.project(weights, mean, bias).then(step);
 * PlanRunner.transform(plan, cube, sinks, execution);
 * }</pre>
 *
 * <table>
 *   <caption>What an operation may need</caption>
 *   <tr><th>For<th>Use
 *   <tr><td>A linear result<td>{@code planner.project} with no step
 *   <tr><td>A step that sees the whole spectrum<td>{@code planner.preprocess().then(step)}
 *   <tr><td>A step that sees both that and a projection<td>{@code planner.projectSpectra}
 *   <tr><td>One kernel for a projection and its step<td>{@code PixelStep.Launcher.projects}
 *   <tr><td>Sums or a sample of all pixels<td>A {@code Reduction}, such as {@code PixelSample}
 *   <tr><td>Several passes, on the host or the device<td>{@code Passes}
 *   <tr><td>Angles to some spectra<td>{@code planner.cosinesLessOne}
 *   <tr><td>A class map<td>{@code plan.then(Decision)}, run by {@code classify.ClassMapper}
 *   <tr><td>The mean and covariance of any plan's planes<td>{@code SpectralEngine.moments}, within
 *       {@code PlanRunner.withEngine}
 *   <tr><td>A cube that is on the device<td>{@code ResidentEngine.describe} for the planner, and
 *       the {@code Scope} forms of {@code PlanRunner}
 * </table>
 */
package kiln.spectral.engine;
