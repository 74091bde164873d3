/** The threads on which a {@link kiln.core.Job} runs its loops. */
package kiln.core.threads;
