package kiln.app.dialog;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** How a person leaves a window that follows another. */
enum Answer {
  OK,
  BACK,
  CANCEL;

  /** As {@link Prompt#ask}, with a Back button. */
  static Answer ask(String title, Consumer<Prompt> builder) {
    AtomicBoolean back = new AtomicBoolean();
    boolean accepted =
        Prompt.ask(
            title,
            prompt -> {
              prompt.addButton(
                  "Back",
                  () -> {
                    back.set(true);
                    prompt.close(false);
                  });
              builder.accept(prompt);
            });
    return accepted ? OK : back.get() ? BACK : CANCEL;
  }
}
