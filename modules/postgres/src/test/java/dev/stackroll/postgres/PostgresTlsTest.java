package dev.stackroll.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.local.LocalPostgres;
import dev.stackroll.local.LocalService;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import io.vertx.pgclient.SslMode;
import io.vertx.sqlclient.Tuple;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both drivers meet a server whose certificate is from the authority "right", for localhost. */
@Tag("stores")
@ExtendWith(VertxExtension.class)
class PostgresTlsTest {
  private static final String IS_ENCRYPTED =
      "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

  @TempDir static Path folder;

  private static LocalService postgres;
  private static Vertx vertx;

  @BeforeAll
  static void startPostgresWithTls(Vertx shared) throws Exception {
    // Under root the server runs as another user, who must reach its files.
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    for (String authority : List.of("right", "wrong")) {
      openssl(
          "req -x509 -nodes -newkey rsa:2048 -subj /CN=%1$s -keyout %1$s.key -out %1$s.pem"
              .formatted(authority));
    }
    openssl("req -nodes -newkey rsa:2048 -subj /CN=localhost -keyout server.key -out server.csr");
    openssl(
        "x509 -req -in server.csr -CA right.pem -CAkey right.key -set_serial 1 -out server.crt");

    LocalPostgres.start(folder.resolve("postgres")).close();
    Path data = folder.resolve("postgres/files/data");
    for (String name : List.of("server.key", "server.crt")) {
      Path copy = Files.copy(folder.resolve(name), data.resolve(name));
      Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
      Files.setOwner(copy, Files.getOwner(data));
    }
    Files.writeString(data.resolve("postgresql.conf"), "ssl = on\n", StandardOpenOption.APPEND);
    postgres = LocalPostgres.start(folder.resolve("postgres"));
    vertx = shared;
  }

  @AfterAll
  static void stop() {
    postgres.close();
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, sslmode=require&sslrootcert=@/right.pem, true",
    "127.0.0.1, sslmode=verify-ca&sslrootcert=@/right.pem, true",
    "localhost, sslmode=verify-full&sslrootcert=@/right.pem, true",
    "127.0.0.1, sslrootcert=@/right.pem, true",
    "127.0.0.1, sslmode=require, true",
    "127.0.0.1, sslmode=require&sslrootcert=, true",
    "127.0.0.1, sslmode=prefer&sslrootcert=@/wrong.pem, true",
    "127.0.0.1, sslmode=disable&sslrootcert=@/wrong.pem, false"
  })
  void bothDriversConnect(String host, String options, boolean encrypted) throws SQLException {
    PostgresSettings settings = settings(host, options);

    assertThat(isEncryptedOverJdbc(settings)).isEqualTo(encrypted);
    assertThat(isEncryptedOverVertx(settings)).isEqualTo(encrypted);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost, sslmode=require&sslrootcert=@/wrong.pem, certification path",
    "localhost, sslmode=verify-ca&sslrootcert=@/wrong.pem, certification path",
    "localhost, sslmode=verify-full&sslrootcert=@/wrong.pem, certification path",
    "localhost, sslrootcert=@/wrong.pem, certification path",
    "localhost, sslmode=verify-ca, certification path",
    "localhost, sslrootcert=system, certification path",
    "127.0.0.1, sslmode=verify-full&sslrootcert=@/right.pem, name"
  })
  void bothDriversRefuseAServerThatIsNotVerified(String host, String options, String cause) {
    PostgresSettings settings = settings(host, options);

    assertThatThrownBy(() -> Migrations.run(settings)).hasMessageContaining(cause);
    assertThatThrownBy(() -> isEncryptedOverVertx(settings))
        .hasMessageContaining("SSL handshake failed");
  }

  @Test
  void aMissingFileOfAuthoritiesStopsTheStart() {
    PostgresSettings settings = settings("localhost", "sslmode=require&sslrootcert=@/missing.pem");

    assertThatThrownBy(() -> Migrations.run(settings)).hasMessageContaining("missing.pem");
  }

  @Test
  void theSystemsAuthoritiesAreTrustedOnlyTogetherWithTheHostsName() {
    assertThat(settings("localhost", "sslrootcert=system").sslMode())
        .isEqualTo(SslMode.VERIFY_FULL);
    assertThatThrownBy(() -> settings("localhost", "sslmode=require&sslrootcert=system"))
        .hasMessageContaining("needs sslmode=verify-full");
  }

  private static PostgresSettings settings(String host, String options) {
    String url = postgres.url().toString().replace("127.0.0.1", host);
    String query = options.replace("@/", folder.toUri().getRawPath());
    return PostgresSettings.of(URI.create(url + "?" + query), "stackroll");
  }

  private static boolean isEncryptedOverJdbc(PostgresSettings settings) throws SQLException {
    try (var connection = settings.dataSource().getConnection();
        var statement = connection.createStatement();
        var rows = statement.executeQuery(IS_ENCRYPTED)) {
      return rows.next() && rows.getBoolean(1);
    }
  }

  private static boolean isEncryptedOverVertx(PostgresSettings settings) {
    var database = new Database(vertx, settings, "test", 1);
    try {
      return database.query(IS_ENCRYPTED, Tuple.tuple(), row -> row.getBoolean(0)).await().get(0);
    } finally {
      database.close().await();
    }
  }

  private static void openssl(String arguments) throws Exception {
    Process process =
        new ProcessBuilder(("openssl " + arguments).split(" "))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
