package dev.stackroll.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.stackroll.testkit.TestStores;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class MigrationsTest {
  private final String schema = TestStores.shared().freshName();
  private final PostgresSettings postgres =
      PostgresSettings.of(TestStores.shared().postgresUrl(), schema);

  @AfterEach
  void drop() {
    TestStores.shared().drop(schema);
  }

  @Test
  void aSchemaIsStillAcceptedAfterTheClassOfAJavaMigrationHasMoved() throws SQLException {
    Migrations.run(postgres);
    try (var connection = postgres.connect();
        var statement = connection.createStatement()) {
      String rename = "UPDATE schema_history SET script = 'some.OldName' WHERE version = '15'";
      assertThat(statement.executeUpdate(rename)).isOne();
    }

    assertThatNoException().isThrownBy(() -> Migrations.run(postgres));
  }
}
