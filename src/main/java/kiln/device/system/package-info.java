/**
 * What surrounds the OpenCL drivers: loading them, trying them where a crash does no harm, and
 * remembering how that went. Nothing here knows of devices or kernels.
 *
 * <p>A {@link kiln.device.system.Trial} is a series of named steps. {@link
 * kiln.device.system.Trials} runs it in a child process, and gives a {@link
 * kiln.device.system.Verdict} on each step. {@link kiln.device.system.Verdicts} keeps those in the
 * {@link kiln.device.system.CacheFolder} for later starts.
 */
package kiln.device.system;
