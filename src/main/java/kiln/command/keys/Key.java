package kiln.command.keys;

import ij.ImagePlus;
import java.io.File;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import kiln.core.Internal;
import kiln.core.Numbers;
import kiln.imagej.file.ImageNames;
import org.scijava.plugin.Attr;
import org.scijava.plugin.Parameter;

/**
 * One option of a command: an input {@code @Parameter} field, whose name is the key. Its {@code
 * style} lists its {@link Role}s.
 *
 * <p>A field that starts as null must be given, unless it says {@code required = false}. Every
 * field says {@code persist = false}, or SciJava would keep its value in the user's preferences.
 */
@Internal
public final class Key {
  /** What a key holds. An optional number is a boxed one that starts as null. */
  public enum Kind {
    FLAG,
    INTEGER,
    NUMBER,
    CHOICE,
    TEXT,
    FILE,
    IMAGE,
    /** An {@code ImagePlus[]}, written as titles or paths separated by commas. */
    IMAGES
  }

  /** The attribute that names a key whose field cannot, because an output has that name. */
  public static final String NAME = "key";

  private final Object command;
  final Field field;
  final Parameter parameter;
  final Object initial;
  private final String name;
  private final Kind kind;

  /** The style, with a comma before and after each role. */
  private final String roles;

  /** The key of a field in an untouched command, which gives the default. */
  Key(Object fresh, Field field, Parameter parameter) {
    command = fresh;
    this.field = field;
    this.parameter = parameter;
    field.setAccessible(true);
    initial = get();
    roles = parameter.style() + ",";
    String named = field.getName();
    for (Attr attribute : parameter.attrs()) {
      named = attribute.name().equals(NAME) ? attribute.value() : named;
    }
    name = named;
    kind = kindOf(field.getType(), parameter);
  }

  /** The same key in another command of that class. */
  Key(Key like, Object command) {
    this.command = command;
    field = like.field;
    parameter = like.parameter;
    initial = like.initial;
    roles = like.roles;
    name = like.name;
    kind = like.kind;
  }

  public String name() {
    return name;
  }

  public String label() {
    return parameter.label();
  }

  public String description() {
    return parameter.description();
  }

  /** The lowest and the highest number of a key that has both. */
  public double[] limits() {
    return new double[] {Double.parseDouble(parameter.min()), Double.parseDouble(parameter.max())};
  }

  public List<String> choices() {
    return Arrays.asList(parameter.choices());
  }

  /** Whether the key has no default and cannot be left out. */
  public boolean isRequired() {
    return parameter.required() && initial == null;
  }

  /** Whether the key has a {@link Role}. */
  public boolean has(String role) {
    return roles.contains(role + ",");
  }

  public boolean isInput() {
    return has(Role.INPUT);
  }

  /** Whether the key holds one image or several. */
  public boolean isImage() {
    return kind() == Kind.IMAGE || kind() == Kind.IMAGES;
  }

  /** Whether the key names a file or folder that the command writes. */
  public boolean isSaved() {
    return has(Role.SAVES);
  }

  /** Whether the key can name a file that the command reads. */
  public boolean isRead() {
    return isImage()
        || has(Role.ROIS)
        || has(Role.IMAGE_OR_TABLE)
        || kind() == Kind.FILE && !isSaved();
  }

  /** The extension, with its dot, that the file of a saved key usually has. */
  public String extension() {
    return after(Role.SAVES_AS, after(Role.USUALLY, has(Role.SAVES_TABLE) ? ".csv" : ".tif"));
  }

  /** Whether this image key takes a text as a number, since no image or file has that name. */
  public boolean isNumber(String text) {
    return has(Role.OR_NUMBER) && Numbers.isDecimal(text.trim()) && !ImageNames.exists(text);
  }

  public Kind kind() {
    return kind;
  }

  private static Kind kindOf(Class<?> type, Parameter parameter) {
    if (type == boolean.class) {
      return Kind.FLAG;
    } else if (type == int.class || type == Integer.class) {
      return Kind.INTEGER;
    } else if (type == long.class || type == Long.class) {
      return Kind.INTEGER;
    } else if (type == double.class || type == Double.class) {
      return Kind.NUMBER;
    } else if (type == String.class) {
      return parameter.choices().length == 0 ? Kind.TEXT : Kind.CHOICE;
    } else if (type == File.class) {
      return Kind.FILE;
    } else if (type == ImagePlus.class) {
      return Kind.IMAGE;
    } else if (type == ImagePlus[].class) {
      return Kind.IMAGES;
    }
    throw new IllegalStateException("A key cannot be of " + type);
  }

  public Object get() {
    try {
      return field.get(command);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Gives an image key one image. */
  public void setImage(ImagePlus image) {
    set(kind() == Kind.IMAGE ? image : new ImagePlus[] {image});
  }

  public void set(Object value) {
    try {
      field.set(command, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public boolean isDefault() {
    return Objects.equals(get(), initial);
  }

  /** The default as text, or "" if there is none. */
  public String defaultText() {
    return format(initial);
  }

  /** The text with which the key's dialog starts: what it suggests, else its default. */
  public String suggestedText() {
    return after(Role.SUGGEST, defaultText());
  }

  /** The words for the key's empty field in a dialog, if it has any of its own. */
  public String hint(String otherwise) {
    return after(Role.HINT, otherwise);
  }

  /**
   * The value of a key that is not an image, as {@link #parse} reads it, or "" if there is none.
   */
  public String text() {
    return format(get());
  }

  /** Sets a key that is not an image from text. Empty text clears an optional key. */
  public void parse(String text) {
    new KeyValue(this).parse(text);
  }

  /** Sets an image key from a title, a path or a number. Empty text leaves it as it is. */
  void find(String text) {
    new KeyValue(this).find(text);
  }

  /**
   * Checks the value against the key's choices, bounds or extension, and mends a choice's letter
   * case.
   */
  public void check() {
    new KeyValue(this).check();
  }

  /** The value that follows a role, if the key has that role. */
  String after(String role, String otherwise) {
    int at = roles.indexOf(role);
    int start = at + role.length();
    return at < 0 ? otherwise : roles.substring(start, roles.indexOf(',', start));
  }

  private static String format(Object value) {
    return value instanceof Double ? Numbers.format((Double) value) : Objects.toString(value, "");
  }
}
