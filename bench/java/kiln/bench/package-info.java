/**
 * The benchmark. {@link kiln.bench.Main} gives each {@link kiln.bench.Suite} a JVM of its own, in
 * which {@link kiln.bench.Bench} times and checks its rows into a {@link kiln.bench.Report}.
 */
package kiln.bench;
