package kiln.io.disk;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kiln.core.KilnException;
import kiln.io.Formats;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** A command's results take their names all together, or not at all. */
public class StagingTest {
  private static final String[] FILES = {"a.hdr", "a.img", "new.tif", "t.csv"};

  @Rule public final Folder folder = new Folder();

  @Before
  public void leaveOldResults() {
    for (String name : new String[] {"s.zarr/0/0", "a.img", "a.hdr", "t.csv"}) {
      EnviFiles.save(folder.path(name), "old " + name);
    }
  }

  @Test
  public void aFileThatCannotTakeItsNameLeavesAllAsTheyWere() throws IOException {
    Map<String, Integer> before = folder.contents();
    for (int lost = 0; lost < FILES.length; lost++) {
      try (Staging staging = Formats.staging()) {
        Files.delete(stageAll(staging).get(lost));
        String message = assertThrows(KilnException.class, staging::commit).getMessage();
        assertTrue(message, message.startsWith("Cannot write " + folder.path(FILES[lost])));
      }
      assertEquals(before, folder.contents());
    }
  }

  @Test
  public void aFolderThatHasTakenAFilesNameMeanwhileIsKept() {
    Map<String, Integer> before = folder.contents();
    try (Staging staging = Formats.staging()) {
      stageAll(staging);
      EnviFiles.save(folder.path("new.tif/mine"), "mine");
      String message = assertThrows(KilnException.class, staging::commit).getMessage();
      assertTrue(message, message.endsWith("new.tif: it is a folder."));
    }
    Map<String, Integer> after = folder.contents();
    assertTrue(after.keySet().remove("new.tif/mine"));
    assertEquals(before, after);
  }

  @Test
  public void nothingOldIsLeftAfterSuccess() {
    try (Staging staging = Formats.staging()) {
      stageAll(staging);
      staging.commit();
    }
    assertEquals("[a.hdr, a.img, new.tif, s.zarr/1, t.csv]", folder.contents().keySet().toString());
    folder
        .contents()
        .keySet()
        .forEach(name -> assertEquals("new", EnviFiles.text(folder.path(name))));
  }

  @Test
  public void aLoneFileOfAnySizeReplacesTheOldOne() throws IOException {
    Set<String> names = folder.contents().keySet();
    for (int bytes : new int[] {5 << 20, 3}) {
      try (Staging staging = Formats.staging()) {
        Files.write(staging.stage(folder.path("t.csv")), new byte[bytes]);
        staging.commit();
      }
      assertEquals(bytes, Files.size(folder.path("t.csv")));
      assertEquals(names, folder.contents().keySet());
    }
  }

  private List<Path> stageAll(Staging staging) {
    Path store = staging.stageFolder(folder.path("s.zarr"), "a store", old -> true);
    EnviFiles.save(store.resolve("1"), "new");
    List<Path> staged = new ArrayList<>();
    for (String name : FILES) {
      staged.add(EnviFiles.save(staging.stage(folder.path(name)), "new"));
    }
    return staged;
  }
}
