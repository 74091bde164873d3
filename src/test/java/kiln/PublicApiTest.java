package kiln;

import static org.junit.Assert.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasReturnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.core.Internal;
import kiln.testing.TestData;
import org.junit.Test;

/**
 * Makes every change to the public API deliberate. A released line of {@code public-api.txt} stays
 * for good. Add new ones with {@code mvn test -Dtest=PublicApiTest -Dkiln.update=true}.
 */
public class PublicApiTest {
  private static final String LIST = "public-api.txt";

  @Test
  public void theApiIsTheListedOne() throws IOException {
    List<String> found =
        ArchitectureTest.PRODUCT.stream()
            .filter(PublicApiTest::isApi)
            .flatMap(
                type ->
                    Stream.concat(
                        Stream.of(type.getName()), members(type).map(PublicApiTest::line)))
            .sorted()
            .collect(Collectors.toList());
    if (Boolean.getBoolean("kiln.update")) {
      Files.write(Paths.get("src/test/resources", LIST), found);
      return;
    }
    assertEquals(TestData.fixture("/" + LIST).trim(), String.join("\n", found));
  }

  @Test
  public void theApiNamesNoInternalType() {
    List<String> leaks =
        ArchitectureTest.PRODUCT.stream()
            .filter(PublicApiTest::isApi)
            .flatMap(PublicApiTest::members)
            .filter(
                member ->
                    member.getAllInvolvedRawTypes().stream()
                        .anyMatch(type -> type.getName().startsWith("kiln.") && !isApi(type)))
            .map(JavaMember::getFullName)
            .collect(Collectors.toList());
    assertEquals(Collections.emptyList(), leaks);
  }

  private static boolean isApi(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && !type.isAnnotatedWith(Internal.class)
        && type.getEnclosingClass().map(PublicApiTest::isApi).orElse(true);
  }

  private static Stream<JavaMember> members(JavaClass type) {
    return type.getMembers().stream()
        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
        .filter(member -> !member.getModifiers().contains(JavaModifier.SYNTHETIC))
        .filter(member -> !member.isAnnotatedWith(Internal.class))
        .filter(member -> !type.isEnum() || !member.getName().matches("values|valueOf"));
  }

  private static String line(JavaMember member) {
    String signature = member.getFullName().replaceAll("(?<=[( ]|\\[L)([a-z][a-z0-9]*\\.)+", "");
    return member instanceof HasReturnType
        ? signature + " " + ((HasReturnType) member).getRawReturnType().getSimpleName()
        : signature;
  }
}
