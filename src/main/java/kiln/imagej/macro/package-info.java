/**
 * Runs users' macros. {@link kiln.imagej.macro.MacroRun} is one run, whose errors become
 * exceptions, and {@link kiln.imagej.macro.Workspace} keeps runs apart from the user's windows.
 */
package kiln.imagej.macro;
