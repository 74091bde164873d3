package kiln.device;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import kiln.device.system.Installation;

/**
 * Gives the JVM its signal handlers back after a call into a driver.
 *
 * <p>Drivers built on LLVM, such as PoCL and Intel's for processors, replace the handler for
 * SIGSEGV when they start or compile. The JVM raises that signal all the time, and does not survive
 * if LLVM's handler gets it. That handler serves many signals, and on the first of any it puts all
 * the old handlers back. So Kiln raises a harmless one: SIGXFSZ, which the JVM ignores.
 */
final class Signals implements InvocationHandler {
  private static Object harmless;
  private static Method raise;

  static {
    // Taking the signal costs some milliseconds of every start.
    if (Installation.mayTakeSignals()) {
      takeHarmlessSignal();
    }
  }

  private Signals() {}

  private static void takeHarmlessSignal() {
    try {
      // Java 8 to 25 have these classes, but a compiler for release 8 does not show them.
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      harmless = signal.getConstructor(String.class).newInstance("XFSZ");
      // Java raises only signals that it handles.
      Object ignoring =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(), new Class<?>[] {handler}, new Signals());
      signal.getMethod("handle", signal, handler).invoke(null, harmless, ignoring);
      raise = signal.getMethod("raise", signal);
    } catch (ReflectiveOperationException thisJavaCannot) {
      raise = null;
    }
  }

  /** Call it before a driver is loaded, so that LLVM's handler goes on top of Kiln's. */
  static void prepare() {
    // Initialising the class does it.
  }

  static void restore() {
    try {
      if (raise != null) {
        raise.invoke(null, harmless);
      }
    } catch (ReflectiveOperationException anotherPluginTookTheSignal) {
      raise = null;
    }
  }

  /** Ignores the signal, as the JVM does. */
  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) {
    return null;
  }
}
