package kiln.command.keys;

import ij.ImagePlus;
import ij.WindowManager;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.UsageException;
import kiln.imagej.file.ImageNames;
import org.scijava.ItemIO;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** The keys of one command instance: its own first, then those of each class that it extends. */
@Internal
public final class Keys {
  /** The keys of an untouched command of each class. A run asks for its keys several times. */
  private static final Map<Class<?>, List<Key>> DECLARED = new ConcurrentHashMap<>();

  private final Plugin plugin;
  private final Map<String, Key> keys = new LinkedHashMap<>();

  private Keys(Command command) {
    plugin = command.getClass().getAnnotation(Plugin.class);
    for (Key key : declaredBy(command.getClass())) {
      keys.put(key.name(), new Key(key, command));
    }
  }

  private static List<Key> declaredBy(Class<? extends Command> command) {
    List<Key> found = DECLARED.get(command);
    if (found == null) {
      found = new ArrayList<>();
      Command fresh = create(command);
      for (Class<?> type = command; type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          Parameter parameter = field.getAnnotation(Parameter.class);
          if (parameter != null && parameter.type() == ItemIO.INPUT) {
            found.add(new Key(fresh, field, parameter));
          }
        }
      }
      DECLARED.put(command, found);
    }
    return found;
  }

  public static Keys of(Command command) {
    return new Keys(command);
  }

  /** A new command, with every key at its default. */
  public static <C extends Command> C create(Class<C> type) {
    try {
      return type.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The command's name in menus and macros. */
  public String title() {
    return plugin.label();
  }

  /** The command's name in the shell. */
  public String verb() {
    return plugin.name();
  }

  public String description() {
    return plugin.description();
  }

  public List<Key> all() {
    return new ArrayList<>(keys.values());
  }

  /** The keys that have a {@link Role}. */
  public List<Key> with(String role) {
    List<Key> found = new ArrayList<>();
    for (Key key : keys.values()) {
      if (key.has(role)) {
        found.add(key);
      }
    }
    return found;
  }

  /** The main input, if there is one and it is an image. Only such a command runs in a batch. */
  public Optional<Key> inputImage() {
    return with(Role.INPUT).stream().filter(Key::isImage).findFirst();
  }

  /** The key of that name. Any other name is a usage error. */
  public Key get(String name) {
    Key key = keys.get(name);
    if (key == null) {
      String known = String.join(", ", keys.keySet());
      throw new UsageException(title() + " has no key '" + name + "'. Its keys are " + known + ".");
    }
    return key;
  }

  /**
   * Sets keys from text. A null value is a bare key. Images are found or opened last, so that a
   * typing error is reported before a large file is read.
   */
  public void parse(Map<String, String> options) {
    options.forEach(
        (name, value) -> {
          if (value == null || !get(name).isImage()) {
            set(name, value);
          }
        });
    for (Key key : keys.values()) {
      if (!options.containsKey(key.name()) && !key.isInput()) {
        key.check();
      }
    }
    options.forEach(
        (name, value) -> {
          if (get(name).isImage()) {
            set(name, value);
          }
        });
  }

  /** Sets one key from text, which is null for a bare key. */
  public void set(String name, String value) {
    Key key = get(name);
    UsageException.require(
        value != null || key.kind() == Key.Kind.FLAG, "'" + name + "' needs a value.");
    if (!key.isImage()) {
      key.parse(value == null ? "true" : value);
    } else {
      key.find(value);
    }
  }

  /** Gives the main input the active image, if it has no value and there is one. */
  public void useActiveImage() {
    ImagePlus active = WindowManager.getCurrentImage();
    if (active != null) {
      inputImage().filter(input -> input.get() == null).ifPresent(input -> input.setImage(active));
    }
  }

  /** The keys that differ from their defaults, as {@link #parse} takes them. */
  public Map<String, String> changed() {
    Map<String, String> options = new LinkedHashMap<>();
    for (Key key : keys.values()) {
      if (!key.isDefault()) {
        options.put(key.name(), key.isImage() ? ImageNames.of(imagesOf(key)) : key.text());
      }
    }
    return options;
  }

  /** A macro statement that runs the command again. */
  public String macroLine() {
    return MacroText.statement("run", title(), changed());
  }

  public void check() {
    keys.values().forEach(Key::check);
  }

  /** Every image that the keys hold. */
  public List<ImagePlus> images() {
    return keys.values().stream()
        .flatMap(key -> imagesOf(key).stream())
        .collect(Collectors.toList());
  }

  /** Gives each image key what a function makes of its images. */
  public void replaceImages(UnaryOperator<ImagePlus> function) {
    for (Key key : keys.values()) {
      if (key.isImage() && key.get() != null) {
        ImagePlus[] images = imagesOf(key).stream().map(function).toArray(ImagePlus[]::new);
        key.set(key.kind() == Key.Kind.IMAGE ? images[0] : images);
      }
    }
  }

  private static List<ImagePlus> imagesOf(Key key) {
    Object value = key.get();
    if (value instanceof ImagePlus[]) {
      return Arrays.asList((ImagePlus[]) value);
    }
    return value instanceof ImagePlus
        ? Collections.singletonList((ImagePlus) value)
        : Collections.emptyList();
  }
}
