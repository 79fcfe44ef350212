package dev.stackroll.local;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The temporary folder has mode 700, so under root these also cover a closed parent. */
@Tag("stores")
class LocalPostgresTest {
  @TempDir Path parent;
  private Path folder;
  private final List<LocalService> started = new ArrayList<>();

  @BeforeEach
  void chooseAFolderWithASpace() {
    folder = parent.resolve("my data");
  }

  @AfterEach
  void stopEverything() {
    started.forEach(LocalService::close);
  }

  @Test
  void aNewServerIsDurableUnicodeAndPrivate() throws Exception {
    LocalService postgres = start();

    assertThat(postgres.url().toString())
        .matches("postgresql://stackroll:[0-9a-f]{32}@127\\.0\\.0\\.1:\\d+/stackroll");
    assertThat(query(postgres, "SHOW fsync")).isEqualTo("on");
    assertThat(query(postgres, "SHOW server_encoding")).isEqualTo("UTF8");
    assertThat(query(postgres, "SHOW max_connections")).isEqualTo("200");
    assertThat(query(postgres, "SHOW unix_socket_directories")).isEmpty();
    assertThatThrownBy(() -> connect(postgres.url(), "guess"))
        .hasMessageContaining("password authentication failed");
    assertThat(permissions(folder.resolve("password"))).isEqualTo("rw-------");
    assertThat(permissions(parent)).isEqualTo("rwx------");
    // Leading its own process group keeps it from a Ctrl-C that is meant for the server.
    String pid = Long.toString(postgres.process().pid());
    assertThat(ExternalCommands.output("ps", "-o", "pgid=", "-p", pid)).isEqualTo(pid);
  }

  @Test
  void aServerThatOutlivedItsOwnerIsTakenOverAndStopsCleanlyUnderAnOpenConnection()
      throws Exception {
    LocalService orphan = start();
    LocalService heir = start();
    assertThat(heir.process()).isEqualTo(orphan.process());
    assertThat(heir.url()).isEqualTo(orphan.url());

    try (Connection open = connect(heir)) {
      heir.close();
      assertThat(open.isValid(1)).isFalse();
    }

    assertThat(ProcessTable.hasEnded(heir.process())).isTrue();
    assertThat(folder.resolve("service.log")).content().contains("database system is shut down");
  }

  @Test
  void aKilledServerComesBackAtTheSameUrlWithItsCommitsDespiteAnOrphanedBackend() throws Exception {
    LocalService killed = start();
    query(killed, "CREATE TABLE kept AS SELECT 'committed' AS word");
    ProcessHandle backend = killed.process().children().findFirst().orElseThrow();
    Faults.freeze(backend);
    Faults.kill(killed.process());

    LocalService restarted = start();
    killed.close();

    assertThat(ProcessTable.hasEnded(backend)).isTrue();
    assertThat(restarted.url()).isEqualTo(killed.url());
    assertThat(query(restarted, "SELECT word FROM kept")).isEqualTo("committed");
  }

  @Test
  void aWatchedServerThatIsKilledComesBackByItselfAndStopsWithItsWatchdog() throws Exception {
    LocalService watched = Watchdog.keepRunning(this::start);
    query(watched, "CREATE TABLE kept AS SELECT 'committed' AS word");
    ProcessHandle killed = watched.process();

    try (watched) {
      Faults.kill(killed);
      await().atMost(Duration.ofMinutes(2)).until(() -> !watched.process().equals(killed));
      assertThat(query(watched, "SELECT word FROM kept")).isEqualTo("committed");
    }

    assertThat(ProcessTable.hasEnded(watched.process())).isTrue();
    assertThat(started).hasSize(2);
  }

  @Test
  void strangersThatHoldTheOldProcessIdAndPortAreLeftAlone() throws Exception {
    LocalService old = start();
    old.close();
    Process stranger = new ProcessBuilder("sleep", "300").start();
    try (var squatter =
        new ServerSocket(old.url().getPort(), 1, InetAddress.getLoopbackAddress())) {
      Files.writeString(folder.resolve("files/data/postmaster.pid"), stranger.pid() + "\n");

      LocalService restarted = start();

      assertThat(query(restarted, "SELECT 1")).isEqualTo("1");
      assertThat(restarted.url().getPort()).isNotEqualTo(squatter.getLocalPort());
      assertThat(stranger.isAlive()).isTrue();
    } finally {
      stranger.destroy();
    }
  }

  @Test
  void aHalfMadeClusterIsMadeAgain() throws Exception {
    Path draft = folder.resolve("files/run").resolve(ServiceFolder.open(folder).mark());
    Files.writeString(Files.createDirectories(draft).resolve("PG_VERSION"), "15");

    assertThat(query(start(), "SELECT current_database()")).isEqualTo("stackroll");
  }

  @Test
  void aFailedStartShowsTheEndOfTheLog() throws IOException {
    start().close();
    Files.writeString(folder.resolve("files/data/postgresql.conf"), "no_such_thing = 1\n", APPEND);

    assertThatThrownBy(this::start)
        .isInstanceOf(LocalServiceException.class)
        .hasMessageContainingAll("service.log", "unrecognized configuration parameter");
  }

  @Test
  void dataFromAnotherMajorVersionNamesTheVersionToInstall() {
    assertThatThrownBy(() -> PostgresPrograms.find(OptionalInt.of(99), Map.of()))
        .isInstanceOf(LocalServiceException.class)
        .hasMessageContainingAll("PostgreSQL 99", "STACKROLL_POSTGRES_BIN");
  }

  private LocalService start() {
    LocalService service = LocalPostgres.start(folder);
    started.add(service);
    return service;
  }

  private static String query(LocalService postgres, String sql) throws SQLException {
    try (Connection connection = connect(postgres);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet rows = statement.getResultSet();
      rows.next();
      return rows.getString(1);
    }
  }

  private static Connection connect(LocalService postgres) throws SQLException {
    return connect(postgres.url(), postgres.url().getUserInfo().substring("stackroll:".length()));
  }

  private static Connection connect(URI url, String password) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath(),
        "stackroll",
        password);
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
