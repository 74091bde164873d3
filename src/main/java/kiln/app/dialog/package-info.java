/**
 * The windows in which a person fills in a command's keys. A {@link kiln.app.dialog.Form} holds the
 * values and their rules, and needs no display.
 */
package kiln.app.dialog;
