package kiln.io.zarr;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import kiln.core.BlockSource;
import kiln.io.chunk.ChunkSource;
import kiln.io.disk.FileErrors;
import kiln.io.image.Axes;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageInfo;
import kiln.io.image.Selectors;

/** One level of one image of a store. It keeps no file open. */
final class ZarrFile implements ImageFile {
  private final Path store;
  private final int seriesCount;
  private final int levelCount;
  private final ZarrArray array;
  private final ImageInfo info;
  private final List<String> notes = new ArrayList<>();
  private final ChunkSource samples;

  private ZarrFile(Path store, Selectors named) throws IOException {
    this.store = store;
    if (!Node.isAt(store)) {
      throw new IOException("it has no Zarr metadata, so it may not have been written to the end");
    }
    List<Path> series = SeriesSearch.of(new Node(store));
    seriesCount = series.size();
    Node image = new Node(series.get(named.index(Selectors.SERIES, seriesCount)));
    Json pyramid = pyramidOf(image);
    List<Json> datasets = pyramid.get("datasets").items();
    levelCount = Math.max(1, datasets.size());
    int level = named.index(Selectors.LEVEL, levelCount);
    Json dataset = datasets.isEmpty() ? Json.ABSENT : datasets.get(level);
    Node node = datasets.isEmpty() ? image : image.child(dataset.get("path").text());
    if (!node.array.exists()) {
      throw new IOException("its part '" + store.relativize(node.folder) + "' holds no array");
    }
    ArraySpec spec = new ArraySpec(node);
    Json names =
        pyramid
            .get("axes")
            .or(node.array.get("dimension_names"))
            .or(node.attributes.get("_ARRAY_DIMENSIONS"));
    // Before version 0.3, OME-Zarr always had the same five axes, and did not list them.
    String stated = pyramid.exists() && !names.exists() ? "tczyx" : OmeAxes.letters(names.items());
    Axes axes = Axes.choose(named, spec.shape, stated, Axes.USUAL);
    array = new ZarrArray(node.folder, spec, axes);
    samples = new ChunkSource(store, axes.shape(), array.chunk, spec.type.pixels(), array);
    ImageInfo plain = ImageInfo.of(axes.shape(), spec.type);
    ImageInfo scaled = OmeAxes.withSpacings(plain, axes, spec.shape.length, pyramid, dataset);
    List<String> doubts = new ArrayList<>();
    Json own = image.attributes.get(Attributes.OWN);
    info = Attributes.withOwn(Attributes.withOme(scaled, image), own, level, doubts);
    notes.addAll(axes.notes(store.getFileName().toString()));
    doubts.forEach(clause -> notes.add("In " + store.getFileName() + ", " + clause + "."));
  }

  static ZarrFile open(Path store, Selectors named) {
    return FileErrors.whileReading(store, () -> new ZarrFile(store, named));
  }

  @Override
  public ImageInfo info() {
    return info;
  }

  @Override
  public BlockSource samples() {
    return samples;
  }

  @Override
  public List<Path> files() {
    return Collections.singletonList(store);
  }

  @Override
  public List<String> notes() {
    return Collections.unmodifiableList(notes);
  }

  @Override
  public int seriesCount() {
    return seriesCount;
  }

  @Override
  public int levelCount() {
    return levelCount;
  }

  @Override
  public void close() {
    samples.close();
    if (array.spec.shards != null) {
      array.spec.shards.forget();
    }
  }

  /** The first of a group's {@code multiscales}, which is the one to show. An array has none. */
  private static Json pyramidOf(Node image) throws IOException {
    List<Json> all = image.ome("multiscales").items();
    if (image.array.exists() || all.isEmpty()) {
      return Json.ABSENT;
    }
    String version = image.ome("version").or(all.get(0).get("version")).text("");
    if (all.get(0).get("coordinateSystems").exists()) {
      throw new IOException("it is OME-Zarr " + version + ", and Kiln reads up to version 0.5");
    }
    return all.get(0);
  }
}
