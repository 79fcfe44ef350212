package dev.stackroll.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class TestStoresTest {
  private final TestStores stores = TestStores.shared();

  @Test
  void droppingANameRemovesItsSchemaIndicesAndTemplatesAndNoOthers() throws SQLException {
    var search = new ElasticsearchCleaner(stores.elasticsearchUrl(), stores.elasticsearchApiKey());
    String dropped = stores.freshName();
    String kept = dropped + "_kept";
    try (Connection postgres = new PostgresCleaner(stores.postgresUrl()).connect();
        Statement sql = postgres.createStatement()) {
      for (String name : List.of(dropped, kept)) {
        sql.execute("CREATE SCHEMA " + name + " CREATE TABLE stacks (id int)");
        search.send(
            "PUT", "/_index_template/" + name + "-t", "{\"index_patterns\":\"" + name + "-*\"}");
        search.send("PUT", "/" + name + "-events", "{}");
      }

      stores.drop(dropped);

      assertThat(postgres.getMetaData().getSchemas(null, dropped).next()).isFalse();
      assertThat(postgres.getMetaData().getSchemas(null, kept).next()).isTrue();
      assertThat(search.listNames("/_cat/indices/" + dropped + "*?h=index"))
          .containsExactly(kept + "-events");
      assertThat(search.listNames("/_cat/templates/" + dropped + "*?h=name"))
          .containsExactly(kept + "-t");
    } finally {
      stores.drop(kept);
    }
  }

  @Test
  void aNameThatCouldMatchOtherTestsIndicesIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> stores.drop("test_*"));
  }
}
