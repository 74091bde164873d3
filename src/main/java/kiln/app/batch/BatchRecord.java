package kiln.app.batch;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** How far one input of a batch got. It holds no times, so equal runs leave equal records. */
final class BatchRecord {
  /** Stands for an input that has no record. */
  static final BatchRecord NOT_RUN =
      new BatchRecord(Status.STARTED, "", "", "", Collections.emptyMap(), Collections.emptyMap());

  private static final int FORMAT = 1;

  /** A record that is still {@code STARTED} after its run is that of a killed one. */
  enum Status {
    STARTED,
    DONE,
    FAILED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Status status;
  private final String input;
  private final String fingerprint;
  private final String message;
  private final Map<String, String> outputs;
  private final Map<String, String> values;

  BatchRecord(
      Status status,
      String input,
      String fingerprint,
      String message,
      Map<String, String> outputs,
      Map<String, String> values) {
    this.status = status;
    this.input = input;
    this.fingerprint = fingerprint;
    this.message = message;
    this.outputs = outputs;
    this.values = values;
  }

  /** A damaged record, or one of another format, is none: its input is simply run again. */
  static Optional<BatchRecord> parse(String text) {
    try {
      JsonObject json = JsonParser.parseString(text).getAsJsonObject();
      return Optional.of(
              new BatchRecord(
                  Status.valueOf(json.get("status").getAsString().toUpperCase(Locale.ROOT)),
                  json.get("input").getAsString(),
                  json.get("fingerprint").getAsString(),
                  json.get("message").getAsString(),
                  toMap(json.get("outputs")),
                  toMap(json.get("values"))))
          .filter(record -> json.get("format").getAsInt() == FORMAT);
    } catch (RuntimeException damaged) {
      return Optional.empty();
    }
  }

  Status status() {
    return status;
  }

  String input() {
    return input;
  }

  String fingerprint() {
    return fingerprint;
  }

  /** The error, or the notices of a run that succeeded. */
  String message() {
    return message;
  }

  /** Each written file, from the batch's folder, with its size in bytes once it is done. */
  Map<String, String> outputs() {
    return outputs;
  }

  /** What the command printed. */
  Map<String, String> values() {
    return values;
  }

  String toJson() {
    JsonObject json = new JsonObject();
    json.addProperty("format", FORMAT);
    json.addProperty("status", status.toString());
    json.addProperty("input", input);
    json.addProperty("fingerprint", fingerprint);
    json.addProperty("message", message);
    json.add("outputs", toObject(outputs));
    json.add("values", toObject(values));
    return json + "\n";
  }

  private static JsonObject toObject(Map<String, String> map) {
    JsonObject object = new JsonObject();
    map.forEach(object::addProperty);
    return object;
  }

  private static Map<String, String> toMap(JsonElement object) {
    Map<String, String> map = new LinkedHashMap<>();
    object
        .getAsJsonObject()
        .entrySet()
        .forEach(e -> map.put(e.getKey(), e.getValue().getAsString()));
    return map;
  }
}
