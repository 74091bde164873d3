/** Small algorithms that several operations share. */
package kiln.core.math;
