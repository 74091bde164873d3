/** The self-test with which Kiln Devices checks a device against the Java engine. */
package kiln.command.devices;
