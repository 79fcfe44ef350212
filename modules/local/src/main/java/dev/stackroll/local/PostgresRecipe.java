package dev.stackroll.local;

import static dev.stackroll.local.ServiceFolder.HOST;
import static dev.stackroll.local.ServiceFolder.USER;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

final class PostgresRecipe implements ServerRecipe {
  private static final String DATABASE = "stackroll";

  /** Linux reports the start of a process from a boot time that it rounds to seconds. */
  private static final Duration START_TIME_TOLERANCE = Duration.ofSeconds(2);

  /** These are set only on a new cluster, so that an operator's own ALTER SYSTEM lasts. */
  private static final List<String> TUNING =
      List.of(
          "max_connections = 200",
          "shared_buffers = '256MB'",
          "max_wal_size = '2GB'",
          "log_checkpoints = off",
          // A failed statement may hold users' events, which do not belong in a log.
          "log_min_error_statement = panic");

  private final ServiceFolder folder;
  private final Path data;
  private final Path bin;

  PostgresRecipe(ServiceFolder folder) throws IOException, InterruptedException {
    this.folder = folder;
    this.data = folder.files().resolve("data");
    this.bin = PostgresPrograms.find(majorVersionOf(data), System.getenv());
  }

  private static OptionalInt majorVersionOf(Path data) throws IOException {
    return Files.exists(data)
        ? OptionalInt.of(Integer.parseInt(Files.readString(data.resolve("PG_VERSION")).strip()))
        : OptionalInt.empty();
  }

  @Override
  public Path installFolder() {
    return bin.resolve("..").normalize();
  }

  @Override
  public Path pidFile() {
    return data.resolve("postmaster.pid");
  }

  /** TERM would wait for every client to leave. */
  @Override
  public String stopSignal() {
    return "INT";
  }

  @Override
  public URI url() throws IOException {
    return URI.create(
        "postgresql://%s:%s@%s:%s/%s"
            .formatted(USER, folder.password(), HOST, folder.port(), DATABASE));
  }

  @Override
  public void writeConfiguration(Path run) throws IOException {
    if (!Files.exists(data)) {
      Files.writeString(run.resolve("password"), folder.password());
    }
  }

  @Override
  public void prepareData(LaunchContext launch, StepRunner steps)
      throws IOException, InterruptedException {
    if (Files.exists(data)) {
      removeStalePidFile();
    } else {
      createCluster(launch, steps);
    }
  }

  /** The cluster is built aside and then moved, so that a half-made one is never used. */
  private void createCluster(LaunchContext launch, StepRunner steps)
      throws IOException, InterruptedException {
    String draftName = "run/" + folder.mark();
    String draft = launch.files().resolve(draftName).toString();
    steps.run(
        List.of(
            program(launch, "initdb"),
            "--pgdata=" + draft,
            "--username=" + USER,
            "--pwfile=" + launch.files().resolve("run/password"),
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--no-instructions"),
        "");
    List<String> statements = new ArrayList<>(List.of("CREATE DATABASE " + DATABASE));
    TUNING.forEach(setting -> statements.add("ALTER SYSTEM SET " + setting));
    steps.run(
        List.of(
            program(launch, "postgres"), "--single", "-D", draft, "--exit_on_error=on", "postgres"),
        String.join("\n", statements) + "\n");
    Files.delete(folder.files().resolve("run/password"));
    Files.move(folder.files().resolve(draftName), data, ATOMIC_MOVE);
  }

  /**
   * PostgreSQL will not start while any process of its user has the id in this file, even a zombie
   * or a stranger. The file stays only if a server that someone started by hand may have written
   * it.
   */
  private void removeStalePidFile() throws IOException {
    var holder = MarkedProcesses.namedInPidFile(pidFile()).map(ProcessHandle::info);
    if (holder.isPresent()) {
      Instant written = Files.getLastModifiedTime(pidFile()).toInstant().plus(START_TIME_TOLERANCE);
      boolean isServer = holder.get().commandLine().orElse("").matches(".*post(gres|master).*");
      if (!isServer || holder.get().startInstant().filter(written::isBefore).isPresent()) {
        Files.delete(pidFile());
      }
    }
  }

  @Override
  public List<String> command(LaunchContext launch) throws IOException {
    return List.of(
        program(launch, "postgres"),
        // Every backend shows this name in its process title.
        "--cluster_name=" + folder.mark(),
        "-D",
        launch.files().resolve("data").toString(),
        "--listen_addresses=" + HOST,
        "--port=" + folder.port(),
        "--unix_socket_directories=");
  }

  @Override
  public boolean isUsable() throws IOException, InterruptedException {
    String target =
        "host=%s port=%s user=%s dbname=%s sslmode=disable gssencmode=disable"
            .formatted(HOST, folder.port(), USER, DATABASE);
    return ExternalCommands.succeeds(bin.resolve("pg_isready").toString(), "--dbname=" + target);
  }

  private String program(LaunchContext launch, String name) {
    return launch.programs().resolve(bin.getFileName()).resolve(name).toString();
  }
}
