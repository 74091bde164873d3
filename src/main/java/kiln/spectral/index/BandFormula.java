package kiln.spectral.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.regex.Pattern;
import kiln.core.Internal;
import kiln.core.UsageException;
import org.scijava.parsington.ExpressionParser;
import org.scijava.parsington.Function;
import org.scijava.parsington.Group;
import org.scijava.parsington.Operator;
import org.scijava.parsington.Operators;
import org.scijava.parsington.SyntaxTree;
import org.scijava.parsington.Variable;

/**
 * Arithmetic on bands, as a list of operations on a stack. The engines get only those numbers, so
 * no text of a user's is ever compiled or run.
 */
@Internal
public final class BandFormula {
  /** The most values that wait on the stack, as in {@code formula.cl}. */
  static final int MAX_DEPTH = 16;

  private static final int MAX_LENGTH = 2000;
  private static final Map<String, String> NAMED = new LinkedHashMap<>();
  private static final Pattern BAND = Pattern.compile("(?i)b\\d{1,7}|r\\d{1,7}(_\\d{1,20})?");
  private static final List<Operator> OPERATORS =
      Arrays.asList(
          Operators.PARENS,
          Operators.POW,
          // A sign binds as tightly as a power, so that both -a^2 and a^-2 mean what they do in
          // print.
          new Operator("-", 1, Operator.Associativity.RIGHT, Operators.POW.getPrecedence()),
          new Operator("+", 1, Operator.Associativity.RIGHT, Operators.POW.getPrecedence()),
          Operators.MUL,
          Operators.DIV,
          Operators.ADD,
          Operators.SUB);

  static {
    NAMED.put("ndvi", "(R800-R670)/(R800+R670)");
    NAMED.put("gndvi", "(R800-R550)/(R800+R550)");
    NAMED.put("ndre", "(R790-R720)/(R790+R720)");
    NAMED.put("evi", "2.5*(R800-R670)/(R800+6*R670-7.5*R470+1)");
    NAMED.put("savi", "1.5*(R800-R670)/(R800+R670+0.5)");
    NAMED.put("pri", "(R531-R570)/(R531+R570)");
    NAMED.put("ndwi", "(R860-R1240)/(R860+R1240)");
    NAMED.put("ndmi", "(R860-R1650)/(R860+R1650)");
    NAMED.put("nbr", "(R860-R2200)/(R860+R2200)");
  }

  final List<Operation> operations = new ArrayList<>();

  /** For each operation: a number's value, or a band's place in {@link #bands}. */
  final List<Double> arguments = new ArrayList<>();

  /** The bands that are named, such as {@code R800.5} and {@code B12}. */
  final List<String> bands = new ArrayList<>();

  private int depth;

  private BandFormula() {}

  /** The indices that a formula may name. */
  public static List<String> names() {
    return Collections.unmodifiableList(new ArrayList<>(NAMED.keySet()));
  }

  /** Parses a formula, and refuses anything but arithmetic on at least one band. */
  public static BandFormula parse(String text) {
    UsageException.require(
        text.length() <= MAX_LENGTH, "A 'formula' may have at most " + MAX_LENGTH + " characters.");
    BandFormula formula = new BandFormula();
    formula.add(tree(text));
    UsageException.require(
        !formula.bands.isEmpty(), "The 'formula' names no band, such as R800 or B12.");
    return formula;
  }

  private static SyntaxTree tree(String text) {
    // Parsington reads 010 as an octal number, needs a digit before a point, and ends a name at
    // one.
    String plain =
        text.replace('\u2212', '-')
            .replace("**", "^")
            .replaceAll("(?i)\\b(r\\d+)\\.(?=\\d)", "$1_")
            .replaceAll("(?<![\\w.])0+(?=\\d)", "")
            .replaceAll("(?<![\\w.])\\.(?=\\d)", "0.");
    String foreign = plain.replaceAll("[\\w\\s.,+\\-*/^()]", "");
    UsageException.require(
        foreign.isEmpty(), unreadable(text) + " It cannot hold '" + foreign + "'.");
    try {
      LinkedList<Object> tokens = new ExpressionParser(OPERATORS).parsePostfix(plain);
      SyntaxTree tree = new SyntaxTree(tokens);
      UsageException.require(tokens.isEmpty(), unreadable(text));
      return tree;
    } catch (IllegalArgumentException | NoSuchElementException | ArithmeticException e) {
      throw new UsageException(unreadable(text));
    }
  }

  private static String unreadable(String text) {
    return ("The formula '" + text + "' is not arithmetic that Kiln can read: numbers with decimal")
        + " points, bands, + - * / ^, and brackets in pairs.";
  }

  private void add(SyntaxTree tree) {
    Object token = tree.token();
    if (token instanceof Number) {
      push(Operation.NUMBER, ((Number) token).doubleValue());
    } else if (token instanceof Function) {
      addCall(tree.child(0).token().toString(), tree.child(1));
    } else if (token instanceof Group || token.toString().equals("+") && tree.count() == 1) {
      UsageException.require(
          tree.count() == 1,
          "Brackets in a 'formula' hold one value, and numbers have decimal points.");
      add(tree.child(0));
    } else if (token instanceof Operator) {
      addCall(token.toString(), tree);
    } else {
      addName(token instanceof Variable ? ((Variable) token).getToken() : token.toString());
    }
  }

  private void addCall(String name, SyntaxTree operands) {
    Operation operation =
        Operation.named(name, operands.count())
            .orElseThrow(
                () ->
                    new UsageException(
                        ("The 'formula' has no function '" + name + "' of " + operands.count())
                            + " values. There are sqrt, abs, exp, log and log10 of one, and min and"
                            + " max of two. A product needs its *."));
    for (int i = 0; i < operands.count(); i++) {
      add(operands.child(i));
    }
    push(operation, 0);
  }

  private void addName(String name) {
    String known = NAMED.get(name.toLowerCase(Locale.ROOT));
    if (known != null) {
      add(tree(known));
      return;
    }
    UsageException.require(
        BAND.matcher(name).matches(),
        ("The 'formula' has the unknown name '" + name + "'. Use R800 for the band nearest 800 nm,")
            + (" B12 for band 12, or one of " + String.join(", ", NAMED.keySet()) + "."));
    String band = name.toUpperCase(Locale.ROOT).replace('_', '.');
    if (!bands.contains(band)) {
      bands.add(band);
    }
    push(Operation.BAND, bands.indexOf(band));
  }

  private void push(Operation operation, double argument) {
    depth += 1 - operation.operands;
    UsageException.require(
        depth <= MAX_DEPTH, "The 'formula' is nested more than " + MAX_DEPTH + " deep.");
    operations.add(operation);
    arguments.add(argument);
  }
}
