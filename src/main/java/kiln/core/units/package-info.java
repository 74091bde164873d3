/** Lengths, areas and volumes with their units. */
package kiln.core.units;
