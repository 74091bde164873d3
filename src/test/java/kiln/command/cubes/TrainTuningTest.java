package kiln.command.cubes;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.io.ModelFile;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Class weights, the choice of C and gamma, and training from a library. */
public class TrainTuningTest {
  private static final int SIDE = 24;
  private static final int PLANE = SIDE * SIDE;

  @Rule public final Folder folder = new Folder();

  @Test
  public void balancedWeightsFindARareClassThatOverlapsACommonOne() {
    Random random = new Random(5);
    IntUnaryOperator label = i -> i % PLANE % 19 == 0 ? 2 : 1;
    write(label, i -> 10 + 1.5 * (i < PLANE ? label.applyAsInt(i) : 0) + random.nextGaussian());
    for (String classifier : new String[] {"classifier=linear", "classifier=rbf"}) {
      assertTrue(number(train(classifier), "cv_recall_2") < 0.3);
      Session balanced = train(classifier, "weights=balanced");
      assertTrue(number(balanced, "cv_recall_2") > 0.6);
      assertTrue(number(balanced, "cv_recall_1") > 0.6);
    }
  }

  @Test
  public void autoFindsSettingsThatResolveFineStripesAndNumbersRepeatThem() {
    double[] samples = new Random(6).doubles(2 * PLANE, 0, 8).toArray();
    write(i -> 1 + (int) samples[i] % 2, i -> samples[i]);
    double plain = number(train("classifier=rbf"), "cv_accuracy");
    Session auto = train("classifier=rbf", "c=auto", "gamma=AUTO");
    assertTrue(plain < 0.7 && number(auto, "cv_accuracy") > 0.85);
    String model = EnviFiles.text(folder.path("model.json"));
    train("classifier=rbf", "c=" + auto.value("c"), "gamma=" + auto.value("gamma")).succeeded();
    assertEquals(model, EnviFiles.text(folder.path("model.json")));
    assertTrue(number(train("c=auto"), "cv_accuracy") >= number(train("c=1"), "cv_accuracy"));
    train("c=1,5").failed(2, "'c' must be a number");
    train("c=0").failed(2, "'c' must be above 0");
  }

  @Test
  public void aLibraryGivesAnAngleModelWithItsNames() {
    IntUnaryOperator label = i -> i % SIDE < 10 ? 2 : 1;
    write(label, i -> (1 + i % 5) * (i / PLANE + 1 == label.applyAsInt(i) ? 0.16 : 0.02));
    EnviFiles.save(folder.path("library.csv"), "Band,sand,moss\n1,0.8,0.1\n2,0.1,0.8\n");
    String library = "library=" + folder.name("library.csv");
    run("train", library, "window=0").failed(2, "needs classifier=angle");
    assertEquals(
        "2", run("train", library, "window=0", "classifier=angle").succeeded().value("classes"));
    assertEquals("moss", ModelFile.read(folder.path("model.json")).classes().get(1).name());
    run("classify", "output=" + folder.name("map.tif")).succeeded();
    assertArrayEquals(
        IntStream.range(0, PLANE).map(label).asDoubleStream().toArray(),
        Images.values(Pixels.of(ImageFiles.open(folder.path("map.tif")))),
        0);
  }

  private void write(IntUnaryOperator label, IntToDoubleFunction sample) {
    EnviFiles.write(
        folder.path(),
        "labels",
        new int[] {SIDE, SIDE, 1},
        IntStream.range(0, PLANE).map(label).asDoubleStream().toArray());
    EnviFiles.write(
        folder.path(),
        "cube",
        new int[] {SIDE, SIDE, 2},
        IntStream.range(0, 2 * PLANE).mapToDouble(sample).toArray());
  }

  private Session train(String... keys) {
    Stream<String> own = Stream.of("labels=" + folder.name("labels.hdr"), "window=0");
    return run("train", Stream.concat(own, Stream.of(keys)).toArray(String[]::new));
  }

  private Session run(String verb, String... keys) {
    Stream<String> own =
        Stream.of(
            verb,
            "input=" + folder.name("cube.hdr"),
            "model=" + folder.name("model.json"),
            "device=cpu");
    return Session.shell(Stream.concat(own, Stream.of(keys)).toArray(String[]::new));
  }

  private static double number(Session session, String name) {
    return Double.parseDouble(session.succeeded().value(name));
  }
}
