/**
 * The watershed, by a definition that has one answer in whatever order the work is done.
 *
 * <ol>
 *   <li>A pixel drains to its lowest neighbour, if that is lower. Ties go to the first in the order
 *       of {@link kiln.segment.watershed.Neighbourhood}. A seed's pixels do not drain.
 *   <li>A flat pixel, which has no lower neighbour, drains to the first neighbour that is one step
 *       nearer to its plateau's nearest seed or way down. A plateau with neither is a minimum.
 *   <li>The pixels that drain to one minimum or seed are a basin.
 *   <li>Two neighbours in different basins are a pass. It belongs to the higher pixel, or the later
 *       of two equal ones. Passes are ordered by that pixel's height, its index, and then the order
 *       of its neighbours.
 *   <li>In that order, each pass joins its two regions unless both are deep. With seeds, a region
 *       is deep if it has one. Without, it is deep if its floor is more than the tolerance below
 *       the pass.
 * </ol>
 *
 * <p>The first three steps are the watershed of a lower complete image, as in Roerdink and
 * Meijster, "The watershed transform: definitions, algorithms and parallelization strategies",
 * Fundamenta Informaticae 41, 2000. The last is a minimum spanning forest, as in Cousty, Bertrand,
 * Najman and Couprie, "Watershed cuts: minimum spanning forests and the drop of water principle",
 * IEEE TPAMI 31(8), 2009. Both engines find it in rounds, in which every shallow region joins the
 * one behind its lowest pass. That gives the same regions as taking the passes in order.
 */
package kiln.segment.watershed;
