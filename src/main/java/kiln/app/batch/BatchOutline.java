package kiln.app.batch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.command.keys.Key;
import kiln.core.Internal;
import kiln.core.Table;

/** What a batch would read and write, for a person to look over before it starts. */
@Internal
public final class BatchOutline {
  private static final String RUN = "To run";
  private static final String SKIP = "Finished, so skipped";

  private final List<String> sentences = new ArrayList<>();
  private final Table table;

  BatchOutline(BatchOptions batch) {
    BatchPlan plan = new BatchPlan(batch);
    List<BatchFile> files = plan.files();
    boolean skips = !batch.redo() && !plan.usesScreen();
    List<String> states = new ArrayList<>();
    List<String> reads = new ArrayList<>();
    List<String> writes = new ArrayList<>();
    for (BatchFile file : files) {
      boolean skipped = skips && plan.ledger().isDone(file, file.fingerprint());
      states.add(skipped ? SKIP : file.problem().map(why -> "Will fail. " + why).orElse(RUN));
      reads.add(list(file.references().stream().map(path -> from(plan.base(), path))));
      writes.add(
          list(
              file.written().stream()
                  .filter(path -> !plan.ledger().contains(path))
                  .map(batch::shorten)));
    }
    table = new Table(files.size()).text("Input", row -> files.get(row).name());
    if (!reads.stream().allMatch(String::isEmpty)) {
      table.text("Also reads", reads::get);
    }
    table.text("Writes", writes::get).text("State", states::get);
    long run = states.stream().filter(RUN::equals).count();
    long skipped = states.stream().filter(SKIP::equals).count();
    long failing = files.size() - run - skipped;
    sentences.add(
        (files.size() + (files.size() == 1 ? " input in " : " inputs in ") + plan.base())
            + (": " + run + " to run")
            + (skipped > 0 ? ", " + skipped + " finished" : "")
            + (failing > 0 ? ", " + failing + " that will fail." : "."));
    String shared =
        list(
            batch.passed().entrySet().stream()
                .filter(key -> batch.isRead(key.getKey()) && !Placeholders.areIn(key.getValue()))
                .map(Object::toString));
    if (!shared.isEmpty()) {
      sentences.add("Every input also reads " + shared + ".");
    }
    sentences.add(
        ("Results go to " + batch.outputs() + ", with ")
            + list(Summary.all(batch, batch.shard()).stream().map(all -> batch.shorten(all.path())))
            + " for the whole batch.");
    sentences.addAll(plan.notes());
    if (files.size() > 1) {
      for (Key key : batch.estimated()) {
        sentences.add(
            ('"'
                    + key.label()
                    + "\" will be estimated anew for each file. To treat all files alike,")
                + " go back and give it. The preview on one typical image shows an estimate.");
      }
    }
  }

  /** The counts, the folders, the files that all inputs share, and what is left out. */
  public List<String> sentences() {
    return sentences;
  }

  /** A row of text for each input. */
  public Table table() {
    return table;
  }

  private static String from(Path base, Path file) {
    return (file.startsWith(base) ? base.relativize(file) : file).toString();
  }

  private static String list(Stream<String> items) {
    return items.collect(Collectors.joining(", "));
  }
}
