package kiln.command.run;

import java.nio.file.InvalidPathException;
import java.util.concurrent.CancellationException;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.UsageException;
import kiln.io.disk.Windows;

/** Anything that was thrown, as one line of text and an exit status. */
@Internal
public final class Failure {
  public static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;

  private final Throwable cause;

  public Failure(Throwable cause) {
    this.cause = cause;
    if (Boolean.getBoolean("kiln.debug")) {
      cause.printStackTrace();
    }
  }

  public int status() {
    return cause instanceof UsageException ? WRONG_USAGE : FAILED;
  }

  public boolean isCancelled() {
    return cause instanceof CancellationException;
  }

  public String message() {
    return sentence().replaceAll("\\R+", " ");
  }

  /** The line for standard error. */
  public String line() {
    return "kiln: " + message();
  }

  private String sentence() {
    if (cause instanceof KilnException || isCancelled()) {
      return cause.getMessage();
    }
    if (cause instanceof InvalidPathException) {
      return "Java cannot use the path "
          + ((InvalidPathException) cause).getInput()
          + (Windows.isHere()
              ? ". On Windows a name cannot hold any of < > : \" | ? * or end in a space."
              : ". If it has accents, start Java under a UTF-8 locale, such as LC_ALL=C.UTF-8.");
    }
    if (lacks("org.ejml") || lacks("net.imglib2")) {
      return ("Kiln needs " + (lacks("org.ejml") ? "EJML 0.41" : "ImgLib2 7") + " or later,")
          + " which Fiji has from version 2.16 on, so update Fiji with Help > Update,"
          + " or in plain ImageJ unpack all of Kiln-imagej.zip.";
    }
    if (cause instanceof OutOfMemoryError) {
      return "Java ran out of memory ("
          + Runtime.getRuntime().maxMemory() / Budget.MIB
          + " MiB). Give it more, with Edit > Options > Memory & Threads or KILN_OPTS=-Xmx...,"
          + " or work from file to file.";
    }
    return "Kiln met a fault of its own: " + cause + ". Run Java with -Dkiln.debug=true for more.";
  }

  /** Whether Java missed a class or method of a library, as it does in too old a version. */
  private boolean lacks(String library) {
    return cause instanceof LinkageError
        && String.valueOf(cause.getMessage()).replace('/', '.').contains(library);
  }
}
