package kiln.command.forms;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.core.Internal;

/**
 * What a command's dialog does beyond what the roles of its keys imply: which keys it hides, which
 * values it offers, and whether it has a preview.
 */
@Internal
public final class DialogRules {
  private final Keys keys;
  private final Map<Key, Predicate<State>> conditions = new HashMap<>();
  private final Map<Key, List<String>> suggestions = new HashMap<>();
  private final Map<Key, BiFunction<ImagePlus, String, String>> fits = new HashMap<>();
  private Predicate<ImagePlus> input = image -> true;
  private Summary summary;
  private boolean visibleStackOnly;

  public DialogRules(Keys keys) {
    this.keys = keys;
  }

  /** Shows a key, and passes it on, only while a condition holds. */
  public void showIf(String key, Predicate<State> condition) {
    conditions.put(keys.get(key), condition);
  }

  /** Starts with another open image as the input, if it passes a test and the active one fails. */
  public void preferInput(Predicate<ImagePlus> test) {
    input = test;
  }

  /** Offers likely values for a key that takes any text. */
  public void suggest(String key, String... values) {
    suggestions.put(keys.get(key), Arrays.asList(values));
  }

  /** Whenever another input is chosen, gives a key what this makes of that image and its text. */
  public void fitToInput(String key, BiFunction<ImagePlus, String, String> text) {
    fits.put(keys.get(key), text);
  }

  /** Draws the main result, a plane of labels or classes made from all of the input, over it. */
  public void previewWholeImage(Summary sentence) {
    summary = sentence;
  }

  /** Draws the main result, labels made from the visible channel and frame alone, over those. */
  public void previewVisibleStack(Summary sentence) {
    summary = sentence;
    visibleStackOnly = true;
  }

  public boolean shows(Key key, State state) {
    return !conditions.containsKey(key) || conditions.get(key).test(state);
  }

  public boolean suitsAsInput(ImagePlus image) {
    return input.test(image);
  }

  public List<String> suggestions(Key key) {
    return suggestions.getOrDefault(key, Collections.emptyList());
  }

  /** A key's text once an image has become the input. */
  public String fitted(Key key, ImagePlus input, String text) {
    return fits.containsKey(key) ? fits.get(key).apply(input, text) : text;
  }

  /** What the preview says of its result, if there is a preview. */
  public Optional<Summary> preview() {
    return Optional.ofNullable(summary);
  }

  public boolean previewsVisibleStack() {
    return visibleStackOnly;
  }

  /** What a dialog holds at the moment. */
  public interface State {
    /** A key's text, without spaces around it. */
    String text(String key);

    /** The input, if it is an open image. */
    Optional<ImagePlus> input();

    /** Whether the input passes a test, or may yet pass since it is not an open image. */
    default boolean inputMay(Predicate<ImagePlus> test) {
      return input().map(test::test).orElse(true);
    }
  }

  /** The sentence below a preview. */
  public interface Summary {
    /**
     * Describes a result.
     *
     * @param values what the command printed
     * @param sliceAlone whether a volume was so large that only its visible slice was taken
     */
    String of(Map<String, String> values, boolean sliceAlone);
  }
}
