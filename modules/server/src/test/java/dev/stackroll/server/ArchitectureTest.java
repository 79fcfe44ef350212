package dev.stackroll.server;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> MODULES_IN_ORDER =
      List.of(
          "local",
          "model",
          "client",
          "filter",
          "protocol",
          "messaging",
          "postgres",
          "cluster",
          "catalog",
          "rollup",
          "search",
          "ingest",
          "analytics",
          "maintenance",
          "alerts",
          "api",
          "http",
          "bridge",
          "server");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/dev/stackroll/testkit/"))
          .importPackages("dev.stackroll");

  @Test
  void everyClassBelongsToAModuleOfTheOrder() {
    assertThat(PRODUCT.stream().map(type -> Splitter.on('.').splitToList(type.getName()).get(2)))
        .hasSameElementsAs(MODULES_IN_ORDER);
  }

  @Test
  void aModuleUsesOnlyThoseBeforeIt() {
    for (int i = 1; i < MODULES_IN_ORDER.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packagesOf(MODULES_IN_ORDER.subList(0, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packagesOf(List.of(MODULES_IN_ORDER.get(i))))
          .check(PRODUCT);
    }
  }

  @Test
  void theValuesLanguagesAndFormatsArePlainJava() {
    noClasses()
        .that()
        .resideInAnyPackage(packagesOf(List.of("model", "filter", "protocol")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..", "io.netty..", "dev.stackroll.messaging..")
        .check(PRODUCT);
  }

  @Test
  void routesSpeakToNoStoreThemselves() {
    noClasses()
        .that()
        .resideInAnyPackage(packagesOf(List.of("api", "http", "bridge")))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.vertx.sqlclient..", "co.elastic..", "dev.stackroll.search..")
                .and(resideOutsideOfPackage("dev.stackroll.search.endpoints")))
        .check(PRODUCT);
  }

  @Test
  void theOperationsAndTheBridgeKnowNothingOfHttp() {
    noClasses()
        .that()
        .resideInAnyPackage(packagesOf(List.of("api", "bridge")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx.core.http..", "io.vertx.ext.web..", "dev.stackroll.http..")
        .check(PRODUCT);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  private static String[] packagesOf(List<String> modules) {
    return modules.stream().map(name -> "dev.stackroll." + name + "..").toArray(String[]::new);
  }
}
