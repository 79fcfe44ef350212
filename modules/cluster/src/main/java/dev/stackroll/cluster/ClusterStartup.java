package dev.stackroll.cluster;

import dev.stackroll.model.Problem;
import dev.stackroll.postgres.PostgresSettings;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The two things that a node asks of PostgreSQL before it joins. Both block. */
public final class ClusterStartup {
  /** The timeout frees the lock of a node that froze while it was starting. */
  private static final String LOCK =
      "SET idle_session_timeout = '2min'; SELECT"
          + " pg_advisory_lock('cluster'::regclass::oid::bigint)";

  private ClusterStartup() {}

  /** The id is the same for all nodes on one schema, and differs from that of any other schema. */
  public static String clusterId(PostgresSettings postgres) {
    try (Connection connection = postgres.connect();
        Statement statement = connection.createStatement();
        ResultSet cluster = statement.executeQuery("SELECT id FROM cluster")) {
      cluster.next();
      return cluster.getString(1);
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** Runs a step that two nodes must not take at once. */
  public static void runExclusively(PostgresSettings postgres, Runnable step) {
    try (Connection connection = postgres.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(LOCK);
      step.run();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private static Problem failed(SQLException cause) {
    String message = "PostgreSQL failed: %s. Start again.".formatted(cause.getMessage());
    return new Problem(Problem.Code.STORAGE_FAILURE, message, cause);
  }
}
