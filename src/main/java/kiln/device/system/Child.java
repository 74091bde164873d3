package kiln.device.system;

import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import kiln.core.Internal;

/**
 * The process in which {@link Trials} runs a trial. It starts with only Kiln's jar, and reads all
 * else from its input: Fiji's class path is too long for a command line on Windows. It reports on
 * its output, where drivers write too, so each report follows a mark.
 */
@Internal
public final class Child {
  static final String MARK = "kiln-trial-";
  static final String BEGINS = MARK + "begins ";
  static final String ENDS = MARK + "ends ";
  static final String DONE = MARK + "done";

  private Child() {}

  public static void main(String[] ignored) throws IOException, ReflectiveOperationException {
    DataInputStream in = new DataInputStream(System.in);
    List<URL> path = new ArrayList<>();
    for (String entry : readList(in)) {
      path.add(URI.create(entry).toURL());
    }
    ClassLoader java = ClassLoader.getSystemClassLoader().getParent();
    ClassLoader loader = new URLClassLoader(path.toArray(new URL[0]), java);
    Thread.currentThread().setContextClassLoader(loader);
    loader
        .loadClass(Child.class.getName())
        .getMethod("serve", DataInputStream.class)
        .invoke(null, in);
  }

  /** Runs the trial that the input names, with the whole class path. */
  public static void serve(DataInputStream in) throws IOException, ReflectiveOperationException {
    List<String> properties = readList(in);
    for (int i = 0; i < properties.size(); i += 2) {
      System.setProperty(properties.get(i), properties.get(i + 1));
    }
    List<Verdict> earlier = new ArrayList<>();
    for (String line : readList(in)) {
      earlier.add(Verdict.parse(line));
    }
    Constructor<? extends Trial> trial =
        Class.forName(in.readUTF()).asSubclass(Trial.class).getDeclaredConstructor();
    trial.setAccessible(true);
    String argument = in.readUTF();
    endWithParent(in);
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8");
    Steps reported =
        new Steps(earlier) {
          @Override
          void begin(String step) {
            out.println(BEGINS + step);
          }

          @Override
          void end(Verdict verdict) {
            super.end(verdict);
            out.println(ENDS + verdict.line());
          }
        };
    trial.newInstance().run(argument, reported);
    out.println(DONE);
  }

  /** The parent holds the input open, so a child that hangs does not outlive it. */
  private static void endWithParent(DataInputStream in) {
    Thread watcher =
        new Thread() {
          @Override
          public void run() {
            try {
              in.readByte();
            } catch (IOException parentHasEnded) {
              Runtime.getRuntime().halt(1);
            }
          }
        };
    watcher.setDaemon(true);
    watcher.start();
  }

  private static List<String> readList(DataInputStream in) throws IOException {
    List<String> list = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      list.add(in.readUTF());
    }
    return list;
  }
}
