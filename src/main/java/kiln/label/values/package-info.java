/**
 * What another image holds under each object, where no sum can give it: the median and the
 * commonest value. Both are found on the host.
 */
package kiln.label.values;
