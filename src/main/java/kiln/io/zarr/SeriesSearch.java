package kiln.io.zarr;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Finds the images of a store. Each is an array, or a group with OME's {@code multiscales}. */
final class SeriesSearch {
  private SeriesSearch() {}

  /** The folder of each image, in the order of the metadata, or else by name. */
  static List<Path> of(Node root) throws IOException {
    if (root.array.exists() || root.ome("multiscales").exists()) {
      return Collections.singletonList(root.folder);
    }
    List<Path> images = new ArrayList<>();
    for (Json well : root.ome("plate").get("wells").items()) {
      addFields(root.child(well.get("path").text()), images);
    }
    addFields(root, images);
    if (images.isEmpty()) {
      // bioformats2raw lists its series in a group named OME, and a group of labels lists its own.
      Json listed = new Node(root.folder.resolve("OME")).ome("series").or(root.ome("labels"));
      for (Json path : listed.items()) {
        images.add(root.inside(path.text()));
      }
    }
    if (images.isEmpty()) {
      addUnlisted(root, images);
    }
    if (images.isEmpty()) {
      throw new IOException("it is a Zarr group that holds no image, though a folder in it may");
    }
    return images;
  }

  private static void addFields(Node well, List<Path> images) throws IOException {
    for (Json field : well.ome("well").get("images").items()) {
      images.add(well.inside(field.get("path").text()));
    }
  }

  /** Adds a plain group's members, apart from the coordinates that xarray keeps beside them. */
  private static void addUnlisted(Node group, List<Path> images) throws IOException {
    String[] names = group.folder.toFile().list();
    if (names == null) {
      throw new IOException("permission is denied");
    }
    Arrays.sort(
        names,
        Comparator.comparingInt(
                (String name) -> name.matches("\\d+") ? name.length() : Integer.MAX_VALUE)
            .thenComparing(Comparator.naturalOrder()));
    for (String name : names) {
      Node member = new Node(group.folder.resolve(name));
      if (member.ome("multiscales").exists() || member.array.get("shape").items().size() > 1) {
        images.add(member.folder);
      }
    }
  }
}
