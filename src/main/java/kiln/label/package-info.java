/**
 * Connected components and their measurements. {@link kiln.label.Labelling} and {@link
 * kiln.label.Measuring} are the ways in. The work is done in the sub-packages {@code connect} and
 * {@code measure}, which rests on {@code geometry}, and {@code values} adds medians and parents.
 *
 * <p>Both engines label by union-find over runs of foreground, with the first run of an object as
 * its root, and both measure by sums of integers. So every result is the same on any device, on any
 * number of threads, and in any number of pieces.
 */
package kiln.label;
