package kiln.bench;

import java.io.IOException;

/** The rows of one operation or one question. {@link Arguments} lists the suites by name. */
interface Suite {
  /** Makes the inputs, times Kiln and its peers on them, and checks every result. */
  void run(Bench bench) throws IOException;
}
