package kiln;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.Test;

/** Holds the direction of imports, and keeps each library in its one home. */
public class ArchitectureTest {
  private static final String[] OPERATIONS = {
    "kiln.divide..", "kiln.label..", "kiln.sift..", "kiln.register..", "kiln.spectral.."
  };

  /** From the bottom up. */
  private static final String[][] LAYERS = {
    {"kiln.core.."},
    {"kiln.device.."},
    OPERATIONS,
    {"kiln.imagej..", "kiln.io.."},
    {"kiln.command.."},
    {"kiln.app..", "kiln.clij.."}
  };

  static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("kiln");

  @Test
  public void importsRunOneWay() {
    List<String> above = new ArrayList<>();
    for (int layer = LAYERS.length - 1; layer > 0; layer--) {
      above.addAll(Arrays.asList(LAYERS[layer]));
      forbid(LAYERS[layer - 1], above.toArray(new String[0]));
    }
    slices().matching("kiln.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  public void operationsKnowNothingOfImageJOrFiles() {
    forbid(OPERATIONS, "ij..", "org.scijava..", "java.nio.file..");
    forbid(new String[] {"kiln.core..", "kiln.device..", "kiln.io.."}, "ij..", "org.scijava..");
  }

  @Test
  public void joclAndClijEachHaveOneHome() {
    keep("org.jocl..", "kiln.device..");
    keep("net.haesleinhuepf..", "kiln.clij..");
    keep("kiln.clij..", "kiln.clij..");
  }

  private static void forbid(String[] users, String... used) {
    noClasses()
        .that()
        .resideInAnyPackage(users)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(used)
        .check(PRODUCT);
  }

  private static void keep(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage(home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }
}
