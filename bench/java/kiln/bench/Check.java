package kiln.bench;

/** Whether a result is right, and what it was compared with. */
final class Check {
  final boolean correct;
  final String detail;

  Check(boolean correct, String detail) {
    this.correct = correct;
    this.detail = detail;
  }
}
