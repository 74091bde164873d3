/** Linear algebra in double precision: bases, covariances and their eigenvectors. */
package kiln.spectral.math;
