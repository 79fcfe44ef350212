package dev.stackroll.postgres;

import dev.stackroll.model.Problem;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** Brings the schema up to this release. It blocks, so it runs before the verticles start. */
public final class Migrations {
  private static final int OLDEST_POSTGRES = 15;

  private Migrations() {}

  public static void run(PostgresSettings settings) {
    checkServer(settings);
    try {
      Flyway flyway = configure(settings.dataSource(), settings.schema()).load();
      if (hasRunningNodes(settings) && flyway.info().pending().length > 0) {
        throw Problem.misconfigured(
            "This release must migrate the schema, which the nodes of an earlier one are using."
                + " Stop them all first.");
      }
      flyway.migrate();
    } catch (FlywayException | SQLException e) {
      throw Problem.misconfigured(
          ("The schema '%s' at %s could not be migrated. It must be new or Stackroll's own, not"
                  + " from a later release, and the user must be allowed to create it. %s")
              .formatted(settings.schema(), settings, e.getMessage()),
          e);
    }
  }

  /** Lists every migration: SQL files by their folder, and those in Java one by one. */
  public static FluentConfiguration configure(DataSource source, String schema) {
    return Flyway.configure(Migrations.class.getClassLoader())
        .dataSource(source)
        .schemas(schema)
        .table("schema_history")
        .locations("classpath:dev/stackroll/postgres/migrations")
        .javaMigrations(new MaskStoredStacks())
        // With nothing ignored, a schema from a later release is refused, not misread.
        .ignoreMigrationPatterns(new String[0]);
  }

  private static boolean hasRunningNodes(PostgresSettings settings) throws SQLException {
    try (Connection connection = settings.connect();
        Statement statement = connection.createStatement()) {

      return statement.executeQuery("SELECT WHERE to_regclass('nodes') IS NOT NULL").next()
          && statement.executeQuery("SELECT FROM nodes WHERE expires_at > now()").next();
    }
  }

  private static void checkServer(PostgresSettings settings) {
    try (Connection connection = settings.connect();
        Statement statement = connection.createStatement();
        ResultSet encoding = statement.executeQuery("SHOW server_encoding")) {
      int major = connection.getMetaData().getDatabaseMajorVersion();
      if (major < OLDEST_POSTGRES || !encoding.next() || !encoding.getString(1).equals("UTF8")) {
        throw Problem.misconfigured(
            "Stackroll needs a UTF8 database on PostgreSQL %d or later; %s (version %d) is not one."
                .formatted(OLDEST_POSTGRES, settings, major));
      }
    } catch (SQLException e) {
      throw settings.unusable(e);
    }
  }
}
