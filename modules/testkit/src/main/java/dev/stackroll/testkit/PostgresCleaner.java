package dev.stackroll.testkit;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** Removes what a test left in PostgreSQL. */
record PostgresCleaner(URI url) {
  void dropSchema(String name) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      // A transaction that the test left open should fail it, not hang the build.
      statement.execute("SET lock_timeout = '30s'");
      statement.execute("DROP SCHEMA IF EXISTS \"" + name + "\" CASCADE");
    } catch (SQLException e) {
      throw new IllegalStateException("Could not drop the schema " + name, e);
    }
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
