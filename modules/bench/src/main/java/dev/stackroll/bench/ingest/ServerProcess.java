package dev.stackroll.bench.ingest;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.stackroll.bench.Report;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.ElasticsearchSettings;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A server in a JVM of its own, with a schema and indices of its own, and lines to all three. */
final class ServerProcess implements AutoCloseable {
  /** Workers, and as many writers. */
  static final int WORKERS = 2;

  private static final int HEAP_MEGABYTES = 512;

  /** More options for the server's JVM, such as a profiler's. */
  private static final String OPTIONS_VARIABLE = "STACKROLL_BENCH_SERVER_OPTS";

  record Project(long id, String key, String serverKey) {}

  private final String adminToken = UUID.randomUUID().toString();
  private final Process process;
  private final BufferedReader output;
  private final Line line;
  private final Database database;
  private final Elasticsearch elasticsearch;

  ServerProcess(Rig rig, Commits commits) throws IOException {
    String name = Text.lower(commits.name());
    var launch = new ProcessBuilder(command(commits));
    Map<String, String> environment = launch.environment();
    environment.keySet().removeIf(variable -> variable.startsWith("STACKROLL_"));
    environment.put("STACKROLL_DATA_DIR", rig.folder().resolve(name).toString());
    environment.put("STACKROLL_ADMIN_TOKEN", adminToken);
    environment.put("STACKROLL_HTTP_PORT", "0");
    environment.put("STACKROLL_POSTGRES_URL", rig.postgres().url().toString());
    environment.put("STACKROLL_POSTGRES_SCHEMA", name);
    environment.put("STACKROLL_ELASTICSEARCH_URL", rig.elasticsearch().url().toString());
    environment.put("STACKROLL_ELASTICSEARCH_INDEX_PREFIX", name);
    environment.put("STACKROLL_INGESTION_WORKERS", Integer.toString(WORKERS));
    environment.put("STACKROLL_INGESTION_ROLLUP_WRITERS", Integer.toString(WORKERS));
    process = launch.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    output = process.inputReader(UTF_8);
    line = new Line(rig.vertx(), nextNumber());
    database =
        new Database(rig.vertx(), PostgresSettings.of(rig.postgres().url(), name), "bench", 1);
    elasticsearch =
        new Elasticsearch(
            rig.vertx(), new ElasticsearchSettings(rig.elasticsearch().url(), null, null, name));
  }

  private static List<String> command(Commits commits) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    String options = System.getenv().getOrDefault(OPTIONS_VARIABLE, "");
    Splitter.on(' ').omitEmptyStrings().split(options).forEach(command::add);
    command.addAll(List.of("-Xmx" + HEAP_MEGABYTES + "m", "-XX:+ExitOnOutOfMemoryError"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(ServerMain.class.getName(), commits.name()));
    return command;
  }

  Line line() {
    return line;
  }

  Database database() {
    return database;
  }

  Elasticsearch elasticsearch() {
    return elasticsearch;
  }

  CpuClock cpuClock() {
    return CpuClock.of(process.toHandle());
  }

  Project newProject() {
    byte[] body = Json.bytes(Json.object().put("name", "Shop").put("time_zone", "UTC"));
    JsonNode project = Json.read(asAdmin(POST, "/api/v2/projects", body).getBytes());
    return new Project(
        project.required("id").asLong(),
        project.required("key").asText(),
        project.required("server_key").asText());
  }

  Future<?> post(Project project, byte[] events) {
    return line.send(POST, "/api/v2/events", "Bearer " + project.key(), events);
  }

  Future<?> track(Project project, byte[] events) {
    return line.send(POST, "/api/v2/track", "Bearer " + project.serverKey(), events);
  }

  void addIndex(Project project, String dimension, String groupBy) {
    asAdmin(
        POST,
        "/api/v2/projects/" + project.id() + "/analytics/indexes",
        Json.bytes(Map.of("dimension", dimension, "group_by", List.of(groupBy))));
  }

  void flush() {
    asAdmin(POST, "/api/v2/flush", new byte[0]);
  }

  JsonNode get(String path) {
    return Json.read(asAdmin(GET, path, new byte[0]).getBytes());
  }

  /** Of a metric with no labels. */
  double metric(String name) {
    return asAdmin(GET, "/metrics", new byte[0])
        .toString()
        .lines()
        .filter(sample -> sample.startsWith(name + " "))
        .mapToDouble(sample -> Double.parseDouble(sample.substring(name.length())))
        .findFirst()
        .orElseThrow();
  }

  private Buffer asAdmin(HttpMethod method, String path, byte[] body) {
    return line.send(method, path, "Bearer " + adminToken, body).await();
  }

  /** Stops the server, which must have lasted until now. */
  void stopAndReportHeap(Report report) throws IOException {
    process.getOutputStream().close();
    report.line(
        "Server heap, of %d MiB: at most %d in use, and at most %d after a collection.",
        HEAP_MEGABYTES, nextNumber(), nextNumber());
    process.onExit().join();
  }

  /** A profiler or the JVM may print lines of its own. */
  private int nextNumber() throws IOException {
    for (String text; (text = output.readLine()) != null; ) {
      Integer number = Ints.tryParse(text);
      if (number != null) {
        return number;
      }
    }
    throw new IllegalStateException("The server has died; its log is above.");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Future.join(database.close(), elasticsearch.close()).await();
  }
}
