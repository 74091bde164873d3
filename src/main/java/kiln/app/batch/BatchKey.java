package kiln.app.batch;

import java.util.Locale;
import kiln.core.Internal;

/** Kiln Batch's own keys. Any other key belongs to the command that it runs. */
@Internal
public enum BatchKey {
  COMMAND("VERB", "The command to run on each file, or macro with macro=FILE (required)"),
  INPUTS(
      "FOLDER|GLOB", "A folder of images, or a pattern in which ** searches subfolders (required)"),
  OUTPUTS("FOLDER", "The folder that written files are relative to (required)"),
  SHARD("I/N", "Take only the I-th of N shares of the files. By default, the Slurm array's task"),
  JOBS("INTEGER", "The most files to work on at once. By default 3 to 8, by the number of cores"),
  REDO("true|false", "Also run the files that are finished, and replace other batches' results"),
  MERGE("true|false", "Run nothing, and write the manifest and tables of what the shards finished");

  private final String form;
  private final String description;

  BatchKey(String form, String description) {
    this.form = form;
    this.description = description;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** What the value looks like. */
  public String form() {
    return form;
  }

  public String description() {
    return description;
  }
}
