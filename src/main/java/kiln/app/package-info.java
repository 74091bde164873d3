/**
 * The ways in to the commands: ImageJ's menus, macros and recorder through {@link kiln.app.Bridge},
 * and the command line through {@link kiln.app.Shell}. Macros, {@code plugins.config} and the
 * launchers name classes of this package.
 */
package kiln.app;
