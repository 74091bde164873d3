package kiln.command.keys;

import ij.ImagePlus;
import java.io.File;
import java.math.BigDecimal;
import java.util.Locale;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.core.units.ObjectSize;
import kiln.imagej.SourceStack;
import kiln.imagej.file.ImageNames;

/** Reads a key's value from text, and checks it against what the {@link Key} declares. */
final class KeyValue {
  private final Key key;

  KeyValue(Key key) {
    this.key = key;
  }

  void parse(String text) {
    String trimmed = text.trim();
    if (trimmed.isEmpty()) {
      UsageException.require(key.initial == null, "'" + key.name() + "' needs a value.");
      key.set(null);
      return;
    }
    switch (key.kind()) {
      case FLAG:
        String lower = trimmed.toLowerCase(Locale.ROOT);
        require(lower.equals("true") || lower.equals("false"), "true or false", text);
        key.set(lower.equals("true"));
        break;
      case INTEGER:
        key.set(integer(trimmed));
        break;
      case NUMBER:
        require(Numbers.isDecimal(trimmed), "a number, with a point for decimals", text);
        key.set(Double.parseDouble(trimmed));
        break;
      case FILE:
        key.set(new File(text));
        break;
      default:
        key.set(key.kind() == Key.Kind.CHOICE ? trimmed : text);
    }
    check();
  }

  void find(String text) {
    if (key.isNumber(text)) {
      double[] value = {Double.parseDouble(text)};
      require(Double.isFinite(value[0]), "an image or a finite number", text);
      Planes pixel = Planes.wrap(Shape.of(1, 1), PixelType.FLOAT64, value);
      key.set(new ImagePlus(text.trim(), new SourceStack(pixel, () -> {})));
    } else if (!text.isEmpty()) {
      require(
          !key.isNumber(text.replace(',', '.')) || ImageNames.exists(text),
          "an image, or a number with a point for decimals",
          text);
      key.set(
          key.kind() == Key.Kind.IMAGE
              ? ImageNames.find(text, !key.has(Role.NO_PIXELS))
              : ImageNames.list(text));
    }
  }

  void check() {
    Object value = key.get();
    if (value == null) {
      UsageException.require(
          !key.isRequired(), "'" + key.name() + "' is missing: " + key.description() + ".");
      key.set(key.initial);
    } else if (key.kind() == Key.Kind.CHOICE) {
      key.set(choiceNamed((String) value));
    } else if (key.has(Role.OBJECT_SIZE)) {
      String least = key.parameter.min();
      require(
          ObjectSize.parse(key.text())
              .filter(size -> !size.isInPixels() || size.value() >= Long.parseLong(least))
              .isPresent(),
          "a whole number of pixels, at least " + least + ", or an area or volume such as 50um",
          key.text());
    } else if (value instanceof File
        && !(key.has(Role.OR_MANAGER) && key.text().equalsIgnoreCase(Role.MANAGER))) {
      String extension = key.after(Role.SAVES_AS, "");
      require(
          key.text().toLowerCase(Locale.ROOT).endsWith(extension),
          "a " + extension + " file",
          key.text());
    } else if (value instanceof Number) {
      double number = ((Number) value).doubleValue();
      String min = key.parameter.min();
      String max = key.parameter.max();
      require(Double.isFinite(number), "a finite number", key.text());
      require(min.isEmpty() || number >= Double.parseDouble(min), "at least " + min, key.text());
      require(max.isEmpty() || number <= Double.parseDouble(max), "at most " + max, key.text());
    }
  }

  private String choiceNamed(String given) {
    for (String choice : key.parameter.choices()) {
      if (choice.equalsIgnoreCase(given)) {
        return choice;
      }
    }
    throw wrong("one of " + String.join(", ", key.choices()), given);
  }

  private Object integer(String text) {
    require(Numbers.isDecimal(text), "a whole number", text);
    boolean wide = key.field.getType() == long.class || key.field.getType() == Long.class;
    try {
      BigDecimal number = new BigDecimal(text);
      return wide ? (Object) number.longValueExact() : (Object) number.intValueExact();
    } catch (ArithmeticException | NumberFormatException e) {
      long most = wide ? Long.MAX_VALUE : Integer.MAX_VALUE;
      throw wrong("a whole number up to " + most, text);
    }
  }

  private void require(boolean condition, String expected, String given) {
    if (!condition) {
      throw wrong(expected, given);
    }
  }

  private UsageException wrong(String expected, String given) {
    return new UsageException(
        "'" + key.name() + "' must be " + expected + ", not '" + given + "'.");
  }
}
