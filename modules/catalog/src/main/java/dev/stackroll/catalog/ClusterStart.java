package dev.stackroll.catalog;

import dev.stackroll.model.Problem;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** What a node asks of PostgreSQL as it starts. Both calls block. */
public final class ClusterStart {
  /** The timeout frees the lock of a node that froze while it was starting. */
  private static final String LOCK =
      "SET idle_session_timeout = '2min'; SELECT"
          + " pg_advisory_lock('cluster'::regclass::oid::bigint)";

  private ClusterStart() {}

  /** The same for all nodes on one schema, and for no others. */
  public static String clusterId(PostgresSettings postgres) {
    try (Connection connection = connect(postgres);
        Statement statement = connection.createStatement();
        ResultSet cluster = statement.executeQuery("SELECT id FROM cluster")) {
      cluster.next();
      return cluster.getString(1);
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** Runs a step that two nodes must not take at once. */
  public static void inTurn(PostgresSettings postgres, Runnable step) {
    try (Connection connection = connect(postgres);
        Statement statement = connection.createStatement()) {
      statement.execute(LOCK);
      step.run();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private static Connection connect(PostgresSettings postgres) throws SQLException {
    Connection connection = postgres.dataSource().getConnection();
    connection.setSchema(postgres.schema());
    return connection;
  }

  private static Problem failed(SQLException cause) {
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "PostgreSQL failed: %s. Start again.".formatted(cause.getMessage()),
        cause);
  }
}
