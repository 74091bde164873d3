package kiln.command.objects;

import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import kiln.core.Internal;
import kiln.core.Table;
import kiln.io.image.Classes;
import kiln.label.values.Parents;

/** The columns that the key {@code parents} adds to a table of objects. */
@Internal
public final class ParentColumns {
  private ParentColumns() {}

  /**
   * Adds {@code Parent} and {@code ParentFraction}, and {@code ParentName} if there are classes.
   *
   * @param labels gives the label of each row's object
   * @param parents gives the parents among which to look that label up
   * @param classes those that the image of parents names, which may be none
   */
  public static void add(
      Table table, IntUnaryOperator labels, IntFunction<Parents> parents, Classes classes) {
    table
        .numbers("Parent", row -> parents.apply(row).of(labels.applyAsInt(row)))
        .numbers("ParentFraction", row -> parents.apply(row).fraction(labels.applyAsInt(row)));
    if (!classes.isEmpty()) {
      table.text("ParentName", row -> classes.name(parents.apply(row).of(labels.applyAsInt(row))));
    }
  }
}
