package dev.stackroll.testkit;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Removes what a test left in PostgreSQL. */
record PostgresCleaner(URI url) {
  void dropSchema(String name) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      // A transaction that the test left open should fail it, not hang the build.
      statement.execute("SET lock_timeout = '30s'");
      for (String table : partitionedTables(statement, name)) {
        statement.execute("DROP TABLE " + table);
      }
      statement.execute("DROP SCHEMA IF EXISTS \"" + name + "\" CASCADE");
    } catch (SQLException e) {
      throw new IllegalStateException("Could not drop the schema " + name, e);
    }
  }

  /** These are dropped one by one, since a transaction can lock only so many tables. */
  private static List<String> partitionedTables(Statement statement, String schema)
      throws SQLException {
    List<String> tables = new ArrayList<>();
    try (ResultSet found =
        statement.executeQuery(
            "SELECT oid::regclass FROM pg_class WHERE relkind = 'p' AND relnamespace ="
                + " to_regnamespace('"
                + schema
                + "')")) {
      while (found.next()) {
        tables.add(found.getString(1));
      }
    }
    return tables;
  }

  Connection connect() throws SQLException {
    var login = new Properties();
    if (url.getUserInfo() != null) {
      String[] parts = url.getUserInfo().split(":", 2);
      login.setProperty("user", parts[0]);
      login.setProperty("password", parts.length > 1 ? parts[1] : "");
    }
    return DriverManager.getConnection(
        url.toString().replaceFirst("^\\w+://([^/]*@)?", "jdbc:postgresql://"), login);
  }
}
