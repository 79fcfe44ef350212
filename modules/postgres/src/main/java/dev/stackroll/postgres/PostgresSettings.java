package dev.stackroll.postgres;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.stackroll.model.Problem;
import dev.stackroll.model.formats.UrlAuthority;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * Says where PostgreSQL is. One value configures both the JDBC driver, which migrates, and the
 * reactive one, so that they cannot disagree.
 *
 * @param rootCertificate a PEM file to trust in place of the JVM's certificates
 * @param node marks the connections of a cluster's node, so that they can be ended with its lease
 * @param seat lets a transaction commit only while the node has this seat
 */
public record PostgresSettings(
    String host,
    int port,
    String database,
    String user,
    String password,
    SslMode sslMode,
    @Nullable String rootCertificate,
    String schema,
    @Nullable String node,
    @Nullable Long seat) {

  private static final int DEFAULT_PORT = 5432;
  private static final Set<String> SCHEMES = Set.of("postgresql", "postgres");
  private static final Set<String> OPTIONS = Set.of("sslmode", "sslrootcert");
  private static final String SYSTEM_ROOTS = "system";
  private static final Pattern SCHEMA_NAME = Pattern.compile("[a-z_][a-z0-9_]{0,62}");

  public PostgresSettings ofNode(String id) {
    return new PostgresSettings(
        host, port, database, user, password, sslMode, rootCertificate, schema, id, seat);
  }

  public PostgresSettings fencedBy(long heldSeat) {
    return new PostgresSettings(
        host, port, database, user, password, sslMode, rootCertificate, schema, node, heldSeat);
  }

  public static PostgresSettings of(URI url, String schema) {
    if (!SCHEMA_NAME.matcher(schema).matches()) {
      throw Problem.misconfigured(
          "The PostgreSQL schema must be a name of lower-case letters, digits and _.");
    }
    UrlAuthority server = UrlAuthority.of(url).orElseThrow(PostgresSettings::malformedUrl);
    if (server.userInfo() == null || !SCHEMES.contains(url.getScheme())) {
      throw malformedUrl();
    }
    List<String> credentials = Splitter.on(':').limit(2).splitToList(server.userInfo());

    String database = url.getPath().replaceFirst("^/", "");
    try {
      Map<String, String> options = options(url);
      if (!OPTIONS.containsAll(options.keySet())) {
        throw malformedUrl();
      }
      String roots = Strings.emptyToNull(options.get("sslrootcert"));
      return new PostgresSettings(
          server.host(),
          server.port() < 0 ? DEFAULT_PORT : server.port(),
          database.isEmpty() ? credentials.get(0) : database,
          credentials.get(0),
          credentials.size() > 1 ? credentials.get(1) : "",
          effectiveMode(options.get("sslmode"), roots),
          SYSTEM_ROOTS.equals(roots) ? null : roots,
          schema,
          null,
          null);
    } catch (IllegalArgumentException malformedOption) {
      throw malformedUrl();
    }
  }

  /**
   * In libpq, naming the roots makes {@code require} verify the certificate. Neither driver here
   * does that by itself.
   */
  private static SslMode effectiveMode(@Nullable String named, @Nullable String roots) {
    SslMode mode = named == null ? null : SslMode.of(named);
    if (roots == null) {
      return Objects.requireNonNullElse(mode, SslMode.PREFER);
    }
    if (!roots.equals(SYSTEM_ROOTS)) {
      return mode == null || mode == SslMode.REQUIRE ? SslMode.VERIFY_CA : mode;
    }
    if (mode != null && mode != SslMode.VERIFY_FULL) {
      throw Problem.misconfigured(
          "In the PostgreSQL URL, sslrootcert=system needs sslmode=verify-full, since anybody can"
              + " get a certificate from a public authority.");
    }
    return SslMode.VERIFY_FULL;
  }

  private static Map<String, String> options(URI url) {
    String query = Strings.nullToEmpty(url.getQuery());
    return Splitter.on('&').omitEmptyStrings().withKeyValueSeparator('=').split(query);
  }

  private static Problem malformedUrl() {
    return Problem.misconfigured(
        "The PostgreSQL URL must read postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with special"
            + " characters percent-encoded. Its only options are sslmode (disable, allow, prefer,"
            + " require, verify-ca or verify-full) and sslrootcert.");
  }

  PgConnectOptions connectOptions() {
    var tls = new ClientSSLOptions().setTrustAll(!verifiesCertificate());
    tls.setHostnameVerificationAlgorithm(sslMode == SslMode.VERIFY_FULL ? "HTTPS" : "");
    if (rootCertificate != null) {
      tls.setTrustOptions(new PemTrustOptions().addCertPath(rootCertificate));
    }
    return new PgConnectOptions()
        .setHost(host)
        .setPort(port)
        .setDatabase(database)
        .setUser(user)
        .setPassword(password)
        // The TLS options do the verifying; the driver's own modes refuse the JVM's certificates.
        .setSslMode(verifiesCertificate() ? SslMode.REQUIRE : sslMode)
        .setSslOptions(tls)
        .addProperty("search_path", schema);
  }

  /** Opens a blocking connection to the schema, for the steps of a start. */
  public Connection connect() throws SQLException {
    Connection connection = dataSource().getConnection();
    connection.setSchema(schema);
    return connection;
  }

  public DataSource dataSource() {
    var source = new PGSimpleDataSource();
    source.setServerNames(new String[] {host});
    source.setPortNumbers(new int[] {port});
    source.setDatabaseName(database);
    source.setUser(user);
    source.setPassword(password);
    source.setSslMode(sslMode.value);
    if (rootCertificate != null) {
      source.setSslRootCert(rootCertificate);
    } else if (verifiesCertificate()) {
      source.setSslfactory(DefaultJavaSSLFactory.class.getName());
    }
    return source;
  }

  Problem unusable(SQLException cause) {
    return Problem.misconfigured(
        "PostgreSQL at %s cannot be used: %s. Start it, or mend STACKROLL_POSTGRES_URL."
            .formatted(this, Throwables.getRootCause(cause).getMessage()),
        cause);
  }

  private boolean verifiesCertificate() {
    return sslMode == SslMode.VERIFY_CA || sslMode == SslMode.VERIFY_FULL;
  }

  /** Leaves out the password, so that it is safe to log. */
  @Override
  public String toString() {
    return "postgresql://%s@%s:%d/%s".formatted(user, host, port, database);
  }
}
