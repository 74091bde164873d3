package kiln.sift.engine;

import kiln.core.Internal;
import kiln.core.Job;

/**
 * The part of matching that each engine implements: an exhaustive search for the two nearest
 * targets of every input. Its arithmetic is exact.
 */
@Internal
public interface Matcher {
  NearestTargets nearest(Descriptors inputs, Descriptors targets, Job job);
}
