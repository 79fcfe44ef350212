package dev.stackroll.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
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
          "catalog",
          "rollup",
          "search",
          "ingest",
          "analytics",
          "alerts",
          "http",
          "bus",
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
  void theLanguagesAndFormatsArePlainJava() {
    noClasses()
        .that()
        .resideInAnyPackage(packagesOf(List.of("filter", "protocol")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..", "io.netty..", "dev.stackroll.model.bus..")
        .check(PRODUCT);
  }

  @Test
  void routesSpeakToNoStoreThemselves() {
    noClasses()
        .that()
        .resideInAnyPackage(packagesOf(List.of("http", "bus")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx.sqlclient..", "dev.stackroll.search..")
        .check(PRODUCT);
  }

  private static String[] packagesOf(List<String> modules) {
    return modules.stream().map(name -> "dev.stackroll." + name + "..").toArray(String[]::new);
  }
}
