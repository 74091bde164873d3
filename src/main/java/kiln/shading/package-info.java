/**
 * Estimates a flat and a dark field from the fields of a specimen. {@link
 * kiln.shading.FlatEstimate} is the entry. {@code Binning} reduces each field to a coarse {@code
 * CoarseGrid} on either engine, {@code BinnedFields} sorts out and judges the reduced fields, and
 * {@code ShadingFit} fits them on the host, with {@code Smoother}.
 */
package kiln.shading;
