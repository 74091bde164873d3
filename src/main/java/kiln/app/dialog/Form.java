package kiln.app.dialog;

import ij.ImagePlus;
import ij.WindowManager;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.app.batch.Batch;
import kiln.command.Catalogue;
import kiln.command.Description;
import kiln.command.forms.DialogRules;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.core.Internal;
import kiln.core.UsageException;
import kiln.device.Devices;
import kiln.imagej.file.ImageNames;

/**
 * What a dialog holds, apart from its widgets: a text for each key, and how the keys fit the chosen
 * image and each other. The rules come from the keys' roles and from the command's {@link
 * DialogRules}.
 */
@Internal
public final class Form implements DialogRules.State {
  private static final List<String> FLAT_NEIGHBOURS = Arrays.asList("4", "8");
  private static final List<String> DEEP_NEIGHBOURS = Arrays.asList("6", "18", "26");
  private static final List<String> ROI_SOURCES = Arrays.asList("manager", "overlay", "selection");

  private final Keys keys;
  private final DialogRules rules;
  private final boolean batch;
  private final Remembered remembered;
  private final Map<String, String> texts = new LinkedHashMap<>();
  private int openImages = WindowManager.getImageCount();

  private Form(String verb, boolean batch) {
    this.batch = batch;
    Description command = Description.of(verb);
    keys = command.keys();
    rules = command.dialogRules();
    remembered = new Remembered(verb, batch);
    for (Key key : keys.all()) {
      texts.put(
          key.name(), remembered.get(key).filter(text -> isUsable(key, text)).orElse(initial(key)));
    }
  }

  /** Starts from what the person last typed, as far as that fits the active image. */
  public static Form of(String verb) {
    Form form = new Form(verb, false);
    form.startWithImage();
    form.followFolder("");
    return form;
  }

  /** A folder that was handed on gives way only to an image that suits. */
  private void startWithImage() {
    for (Key key : keys.with(Role.INPUT)) {
      OpenImages.input(rules::suitsAsInput)
          .filter(image -> key.isImage() && (get(key).isEmpty() || rules.suitsAsInput(image)))
          .ifPresent(image -> set(key, image.getTitle()));
    }
  }

  /** Takes an image that has just opened as the input, if there is none. Returns whether it did. */
  boolean takeNewImage() {
    int before = openImages;
    openImages = WindowManager.getImageCount();
    boolean wanted = !batch && keys.inputImage().filter(key -> get(key).isEmpty()).isPresent();
    if (wanted && openImages > before) {
      startWithImage();
      return true;
    }
    return false;
  }

  /** The keys of a command that Kiln Batch will run: no input, and patterns for the files. */
  static Form forBatch(String verb) {
    return new Form(verb, true);
  }

  /** The command's keys, at their defaults. */
  Keys keys() {
    return keys;
  }

  DialogRules rules() {
    return rules;
  }

  String title() {
    return batch ? Batch.TITLE + ": " + keys.title() : keys.title();
  }

  /** What stands above the keys. */
  String introduction() {
    return batch
        ? "Results are saved in the output folder. In a path, {name} is the input's name, {dir} its"
            + " folder and {sub} its subfolder. With a file per channel,"
            + " {dir}/{name:_dapi=_gfp}.tif is the partner of each input."
        : keys.description() + ".";
  }

  boolean hasPreview() {
    return !batch && rules.preview().isPresent();
  }

  String get(Key key) {
    return texts.get(key.name());
  }

  @Override
  public String text(String key) {
    return get(keys.get(key)).trim();
  }

  void set(Key key, String text) {
    String before = texts.put(key.name(), text);
    boolean changed = !text.equals(before);
    if (changed && key.isInput()) {
      fitToInput();
      followFolder(before);
    } else if (changed && key.has(Role.EACH_SLICE)) {
      fitConnectivity();
    }
  }

  /** Puts every key but the input back to the text with which it first starts. */
  void reset() {
    keys.all().stream()
        .filter(key -> !key.isInput())
        .forEach(key -> texts.put(key.name(), initial(key)));
    fitToInput();
  }

  @Override
  public Optional<ImagePlus> input() {
    return keys.inputImage().map(this::get).flatMap(OpenImages::titled);
  }

  /** Whether a key makes any difference, given the image and the other keys. */
  boolean applies(Key key) {
    if (key.isInput()) {
      return !batch;
    }
    boolean needsChannels = key.has(Role.CHANNEL);
    boolean needsSlices = key.has(Role.EACH_SLICE);
    return (!needsChannels || inputMay(image -> channels(image) > 1))
        && (!needsSlices || inputMay(image -> image.getNSlices() > 1))
        && rules.shows(key, this);
  }

  /** What a key's field says while it is empty. */
  String hint(Key key) {
    if (batch && key.has(Role.ESTIMATED)) {
      return "estimated anew for each file";
    }
    return key.hint(isNeeded(key) ? "required" : "optional");
  }

  /**
   * Gives each file to save the usual extension, if its name has none. A name with no folder goes
   * beside the input's file, since a person does not know ImageJ's working folder. If a file is
   * there already, this throws a {@link UsageException}, once.
   */
  void completeFileNames() {
    Optional<String> folder =
        input().map(ImagePlus::getOriginalFileInfo).map(file -> file.directory);
    for (Key key : keys.all()) {
      String text = text(key.name());
      boolean file =
          key.isSaved() && !key.has(Role.SAVES_FOLDER) && !text.equalsIgnoreCase(Role.MANAGER);
      if (file && text.matches("(.*[/\\\\])?[^./\\\\]+") && !new File(text).isDirectory()) {
        set(key, text + key.extension());
      }
      if (file && text.matches("[^/\\\\]+") && folder.filter(Form::isWritable).isPresent()) {
        File beside = new File(folder.get(), text(key.name()));
        set(key, beside.getPath());
        UsageException.require(
            !beside.exists(), "'" + beside + "' exists. Press OK again to replace it.");
      }
    }
  }

  private static boolean isWritable(String folder) {
    return new File(folder).isDirectory() && new File(folder).canWrite();
  }

  /** Whether a key that takes any text has {@link #suggestions}. */
  boolean hasSuggestions(Key key) {
    return key.isImage()
        || key.has(Role.IMAGE_OR_TABLE)
        || Stream.of(Role.ROIS, Role.CHANNEL, Role.CONNECTIVITY, Role.DEVICE).anyMatch(key::has)
        || !rules.suggestions(key).isEmpty();
  }

  /** Likely values, as things are now. An optional key's start with "", which leaves it out. */
  List<String> suggestions(Key key) {
    List<String> values = new ArrayList<>();
    if (!key.isRequired() && key.defaultText().isEmpty()) {
      values.add("");
    }
    if (key.has(Role.ROIS)) {
      values.addAll(ROI_SOURCES);
    }
    if (!batch && (key.isImage() || key.has(Role.ROIS_OR_LABELS) || key.has(Role.IMAGE_OR_TABLE))) {
      OpenImages.data().forEach(image -> values.add(image.getTitle()));
    } else if (key.has(Role.CHANNEL)) {
      int count = input().map(Form::channels).orElse(1);
      IntStream.rangeClosed(1, count).forEach(channel -> values.add(String.valueOf(channel)));
    } else if (key.has(Role.CONNECTIVITY)) {
      values.addAll(neighbours());
    } else if (key.has(Role.DEVICE)) {
      values.addAll(Arrays.asList("auto", "cpu"));
      Devices.all().forEach(device -> values.add(device.name()));
    }
    values.addAll(rules.suggestions(key));
    return values;
  }

  /** The keys that apply and differ from their defaults, as a macro would give them. */
  public Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    // A batch that is given one file to save drops its defaults for the others.
    boolean allFiles = batch && keys.all().stream().anyMatch(k -> k.isSaved() && isChanged(k));
    for (Key key : keys.all()) {
      boolean kept = allFiles && key.isSaved() && !initial(key).isEmpty();
      if (applies(key) && (!get(key).trim().equals(implied(key)) || kept)) {
        options.put(key.name(), get(key));
      }
    }
    return options;
  }

  /** Throws a {@link UsageException} for what is wrong, short of opening any file. */
  void check() {
    Map<String, String> options = options();
    for (Key key : Keys.of(Catalogue.create(keys.verb())).all()) {
      String text = options.get(key.name());
      UsageException.require(
          !applies(key) || !isNeeded(key) || !get(key).trim().isEmpty(),
          "'" + key.name() + "' is missing. " + key.description() + ".");
      if (text != null && !key.isImage()) {
        key.parse(text);
      }
    }
  }

  /**
   * Errors and notes name keys, as {@code 'repair'} or {@code repair=true}. A dialog has labels.
   */
  public String inDialogWords(String text) {
    String words = text;
    for (Key key : keys.all()) {
      String label = Matcher.quoteReplacement('"' + key.label() + '"');
      words =
          words
              .replaceAll("(?<!named |not )'" + key.name() + "'", label)
              .replaceAll(
                  "(?<= )" + key.name() + "=[^ ]*[^ .,]", "$0 (" + label + " in the dialog)");
    }
    return words;
  }

  /** Keeps the texts for the next dialog. */
  void remember() {
    keys.all().stream()
        .filter(this::applies)
        .forEach(key -> remembered.set(key, isChanged(key) ? get(key) : null));
  }

  private static boolean isNeeded(Key key) {
    return key.isRequired() || key.has(Role.NEEDED_IN_DIALOG);
  }

  boolean isChanged(Key key) {
    return !get(key).trim().equals(initial(key));
  }

  /** The text with which a key starts, until the person types another. */
  private String initial(Key key) {
    return key.isSaved() ? implied(key) : key.suggestedText();
  }

  /** The text that a key stands for when it is left out of the options. */
  private String implied(Key key) {
    return batch && key.isSaved() ? Batch.defaultFile(keys.verb(), key) : key.defaultText();
  }

  private boolean isUsable(Key key, String text) {
    if (key.kind() == Key.Kind.CHOICE) {
      return key.choices().contains(text);
    }
    if (key.isInput()) {
      return new File(text).isDirectory();
    }
    return batch
        || !key.isImage() && !key.has(Role.ROIS_OR_LABELS)
        || ROI_SOURCES.contains(text)
        || OpenImages.titled(text).isPresent()
        || ImageNames.exists(text)
        || key.isNumber(text);
  }

  private void fitToInput() {
    ImagePlus image = input().orElse(null);
    if (image == null) {
      return;
    }
    fitConnectivity();
    for (Key key : keys.all()) {
      String text = get(key);
      if (key.has(Role.CHANNEL) && !suggestions(key).contains(text)) {
        text = key.defaultText();
      } else if (key.isImage() && !key.isInput()) {
        text = fitting(key, text, image);
      }
      texts.put(key.name(), rules.fitted(key, image, text));
    }
  }

  /**
   * If the input is a folder, gives each {@link Role#NAMED} key the open image that was made of it,
   * as "tiles-flat" of "tiles". One that was made of the folder before is dropped.
   */
  private void followFolder(String before) {
    for (Key input : keys.with(Role.HANDED_ON)) {
      for (Key key : keys.with(Role.NAMED)) {
        String old = new File(before).getName() + "-" + key.name();
        String made = new File(get(input)).getName() + "-" + key.name();
        if (input.isInput() && (get(key).isEmpty() || get(key).equals(old))) {
          texts.put(key.name(), OpenImages.titled(made).isPresent() ? made : "");
        }
      }
    }
  }

  /** Drops an open image that does not fit the input, and finds one for a key that needs it. */
  private static String fitting(Key key, String text, ImagePlus input) {
    boolean unfit =
        OpenImages.titled(text).filter(i -> !OpenImages.fits(key, i, input)).isPresent();
    if (key.isRequired() && (unfit || text.isEmpty() || text.equals(input.getTitle()))) {
      return OpenImages.guess(key, input, OpenImages.data()).map(ImagePlus::getTitle).orElse("");
    }
    return unfit ? "" : text;
  }

  private void fitConnectivity() {
    for (Key key : keys.with(Role.CONNECTIVITY)) {
      if (!neighbours().contains(get(key))) {
        texts.put(key.name(), key.defaultText());
      }
    }
  }

  private List<String> neighbours() {
    boolean bySlice = keys.with(Role.EACH_SLICE).stream().anyMatch(key -> get(key).equals("true"));
    List<String> counts = new ArrayList<>();
    if (bySlice || inputMay(image -> image.getNSlices() == 1)) {
      counts.addAll(FLAT_NEIGHBOURS);
    }
    if (!bySlice && inputMay(image -> image.getNSlices() > 1)) {
      counts.addAll(DEEP_NEIGHBOURS);
    }
    return counts;
  }

  private static int channels(ImagePlus image) {
    return image.getNChannels() * (image.getBitDepth() == 24 ? 3 : 1);
  }
}
