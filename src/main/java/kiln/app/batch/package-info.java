/**
 * One command on many files, with reruns and shards. {@link kiln.app.batch.Batch} is the way in,
 * for the shell and for ImageJ alike.
 */
package kiln.app.batch;
