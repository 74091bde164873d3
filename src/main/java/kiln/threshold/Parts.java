package kiln.threshold;

import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import kiln.core.Internal;

/** The parts of an image, which may lie on other machines. Each pixel is in exactly one. */
@Internal
public interface Parts {
  /** Puts a question to every part, and joins the answers in any order. */
  <R> R ask(Question<R> question, Join<R> join);

  /** What is asked of each part. */
  interface Question<R> extends Function<ImageValues, R>, Serializable {}

  /** Makes one answer of two. */
  interface Join<R> extends BinaryOperator<R>, Serializable {}
}
