package dev.stackroll.acceptance.upgrading;

import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.testkit.TestStores;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A schema's data as a script that psql could run, after the migrations up to its version. It knows
 * no table by name.
 */
final class PostgresDump {
  private static final String END_OF_ROWS = "\\.";

  /** In the order of their making, which puts a table after those that it refers to. */
  private static final String TABLES =
      """
      FROM pg_class AS t
      WHERE relnamespace = current_schema::regnamespace AND relkind IN ('r', 'p')
        AND relname <> 'schema_history'
      ORDER BY t.oid
      """;

  private static final String TABLES_WITH_COLUMNS =
      """
      SELECT format('%I (%s)', relname, string_agg) FROM (SELECT relname, relkind, (
        SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
        WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '')
      """
          + TABLES
          + ") AS listed WHERE relkind = 'r'";

  private static final String SEQUENCES =
      """
      SELECT format('SELECT setval(%L, %s);', sequencename, last_value) FROM pg_sequences
      WHERE schemaname = current_schema AND last_value IS NOT NULL ORDER BY sequencename
      """;

  private final String schema;
  private final PGSimpleDataSource source = new PGSimpleDataSource();

  PostgresDump(String schema) {
    this.schema = schema;
    URI url = TestStores.shared().postgresUrl();
    PostgresSettings settings = PostgresSettings.of(url, schema);
    source.setUrl(url.toString().replaceFirst("^\\w+://([^/]*@)?", "jdbc:postgresql://"));
    source.setUser(settings.user());
    source.setPassword(settings.password());
    source.setCurrentSchema(schema);
  }

  Connection connect() throws SQLException {
    return source.getConnection();
  }

  int version() throws SQLException {
    try (Connection connection = connect()) {
      return Integer.parseInt(
          column(connection, "SELECT max(version::integer) FROM schema_history").get(0));
    }
  }

  /** Of one moment, though the server runs. */
  String take() throws SQLException, IOException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL TIME ZONE 'UTC'");
      List<String> script = new ArrayList<>();
      for (String table : column(connection, TABLES_WITH_COLUMNS)) {
        var rows = new StringWriter();
        copier(connection).copyOut("COPY " + table + " TO STDOUT", rows);
        if (!rows.toString().isEmpty()) {
          script.add("COPY " + table + " FROM STDIN;\n" + rows + END_OF_ROWS);
        }
      }
      script.addAll(column(connection, SEQUENCES));
      return String.join("\n", script) + "\n";
    }
  }

  /** Leaves the schema at that version, for the server to migrate. */
  void restore(int version, String script) throws SQLException, IOException {
    Migrations.configure(source, schema).target(Integer.toString(version)).load().migrate();
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      List<String> tables = column(connection, "SELECT quote_ident(relname) " + TABLES);
      // The script has the rows that migrations and triggers would add.
      statement.execute(forEach(tables, "DELETE FROM %s;"));
      statement.execute(forEach(tables, "ALTER TABLE %s DISABLE TRIGGER USER;"));
      run(script, statement);
      statement.execute(forEach(tables, "ALTER TABLE %s ENABLE TRIGGER USER;"));
      connection.commit();
    }
  }

  private static void run(String script, Statement statement) throws SQLException, IOException {
    Iterator<String> lines = script.lines().iterator();
    while (lines.hasNext()) {
      String command = lines.next();
      if (command.startsWith("COPY ")) {
        var rows = new StringBuilder();
        for (String row = lines.next(); !row.equals(END_OF_ROWS); row = lines.next()) {
          rows.append(row).append('\n');
        }
        copier(statement.getConnection()).copyIn(command, new StringReader(rows.toString()));
      } else {
        statement.execute(command);
      }
    }
  }

  private static String forEach(List<String> tables, String command) {
    return tables.stream().map(table -> command.replace("%s", table)).collect(Collectors.joining());
  }

  private static CopyManager copier(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  /** Without its nulls. */
  private static List<String> column(Connection connection, String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        Optional.ofNullable(rows.getString(1)).ifPresent(values::add);
      }
    }
    return values;
  }
}
