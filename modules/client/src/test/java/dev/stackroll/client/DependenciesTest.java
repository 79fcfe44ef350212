package dev.stackroll.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DependenciesTest {
  @Test
  void theClientBringsNoStoreDriverAndNoneOfTheServer() {
    assertThat(
            Stream.of(
                "io/vertx/sqlclient/Pool",
                "org/postgresql/Driver",
                "org/flywaydb/core/Flyway",
                "co/elastic/clients/ApiClient",
                "dev/stackroll/model/Problem"))
        .allSatisfy(type -> assertThat(ClassLoader.getSystemResource(type + ".class")).isNull());
    assertThat(ClassLoader.getSystemResource("io/vertx/core/Vertx.class")).isNotNull();
  }
}
