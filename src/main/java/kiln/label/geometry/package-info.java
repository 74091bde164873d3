/** The geometry behind the measurements: convex hulls, Crofton's weights and Euler numbers. */
package kiln.label.geometry;
