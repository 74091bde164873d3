package kiln.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.command.run.Failure;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** The command line, with the mistakes that people make on it. */
public class ShellTest {
  @Rule public final Folder folder = new Folder();
  private Path input;

  @Before
  public void makeInput() {
    input = EnviFiles.write(folder.path(), "a", new int[] {2, 1, 1}, new double[] {1, 2});
  }

  @Test
  public void otherProgramsFormsAreExplained() {
    for (String word : new String[] {"Cells.tif", "--input", "--input=a.tif", "-i", "=", ""}) {
      Session.shell("label", word).failed(2, "'" + word + "' is not of the form key=value");
    }
    Session.shell("label", "min-size=5").failed(2, "no key 'min-size'");
    Session.shell("lable").failed(2, "no command 'lable'");
    Session.shell().failed(2, "--help");
  }

  @Test
  public void aRunThatLeavesNothingSaysSo() {
    String[] words = {"reciprocal", "input=" + input, "device=cpu", "output="};
    assertTrue(Session.shell(words).succeeded().err().contains("Nothing was saved. Give 'output'"));
    words[3] += folder.name("b.tif");
    assertEquals("", Session.shell(words).succeeded().err());
    assertEquals("", Session.shell("label", "input=" + input, "device=cpu").succeeded().err());
  }

  @Test
  public void aWindowsLineIsSplitAtBlanksOutsideQuotes() {
    assertEquals(
        Arrays.asList(
            "batch", "inputs=C:\\my data\\", "a=\\\\pc\\x y", "", "b=say \"hi\"", "c=it's *"),
        WindowsLine.split(
            " batch\tinputs=\"C:\\my data\\\"  \"a=\\\\pc\\x y\" \"\" b=\"say \"\"hi\"\"\" c=\"it's *"));
    assertEquals(Collections.emptyList(), WindowsLine.split(" "));
  }

  @Test
  public void anOldFijiIsToldWhichLibraryItLacks() {
    String withoutEjml =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(jar -> !jar.contains("ejml"))
            .collect(Collectors.joining(File.pathSeparator));
    Path cube =
        EnviFiles.write(folder.path(), "b", new int[] {3, 1, 2}, new double[] {1, 2, 4, 3, 1, 7});
    Session.process(Arrays.asList("-cp", withoutEjml), "pca", "input=" + cube, "device=cpu")
        .failed(1, "needs EJML 0.41 or later, which Fiji has from version 2.16");
    Error older = new NoSuchMethodError("net.imglib2.RandomAccessibleInterval.getType()");
    assertTrue(new Failure(older).message().startsWith("Kiln needs ImgLib2 7 or later"));
  }

  @Test
  public void aTildeIsTheHomeFolder() {
    String[] words = {"batch", "command=convert", "inputs=~/*.hdr", "outputs=~/out"};
    ProcessBuilder shell =
        new ProcessBuilder(Session.java(Collections.emptyList(), Kiln.class, words));
    shell.environment().put("HOME", folder.path().toString());
    Session.run(shell).succeeded();
    assertTrue(Files.exists(folder.path("out/a-convert.tif")));
  }
}
