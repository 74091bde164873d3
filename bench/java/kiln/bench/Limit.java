package kiln.bench;

import java.math.BigDecimal;

/** A target or a goal: a bound on one figure of a row, and whether the figure keeps to it. */
final class Limit {
  final String row;
  final String demand;
  final double bound;
  final String unit;
  final boolean atLeast;

  /** The peer, if the figure is Kiln's speed against one. */
  String peer;

  /** Null if the peer is absent. */
  Double measured;

  String verdict;

  private Limit(String row, double bound, String unit, boolean atLeast, String of) {
    this.row = row;
    this.bound = bound;
    this.unit = unit;
    this.atLeast = atLeast;
    String number = BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    demand = ((atLeast ? "at least " : "at most ") + number + unit + " " + of).trim();
  }

  /** A speed, to be judged once the peer has run. */
  static Limit speed(String row, String peer, double ratio) {
    Limit limit = new Limit(row, ratio, "x", true, "as fast as " + peer);
    limit.peer = peer;
    return limit;
  }

  static Limit atLeast(String row, double bound, String unit, String of, double measured) {
    return new Limit(row, bound, unit, true, of).judge(measured);
  }

  static Limit atMost(String row, double bound, String unit, String of, double measured) {
    return new Limit(row, bound, unit, false, of).judge(measured);
  }

  Limit judge(Double figure) {
    measured = figure;
    if (figure == null) {
      verdict = "not measured";
    } else {
      verdict = (atLeast ? figure >= bound : figure <= bound) ? "met" : "MISSED";
    }
    return this;
  }
}
