package dev.stackroll.bench.ingest;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ElasticsearchSettings;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A server in a JVM of its own, with a schema and indices of its own, and lines to all three. */
final class MeasuredServer implements AutoCloseable {
  /** Workers, and as many writers. */
  static final int WORKERS = 2;

  record Project(long id, String key, String serverKey) {}

  private final String adminToken = UUID.randomUUID().toString();
  private final ServerJvm jvm;
  private final KeepAliveConnections connections;
  private final Database database;
  private final Elasticsearch elasticsearch;

  MeasuredServer(BenchStores stores, Commits commits) throws IOException {
    this(stores, commits, Map.of());
  }

  MeasuredServer(BenchStores stores, Commits commits, Map<String, String> variables)
      throws IOException {
    String name = Text.lower(commits.name());
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("STACKROLL_DATA_DIR", stores.folder().resolve(name).toString());
    environment.put("STACKROLL_ADMIN_TOKEN", adminToken);
    environment.put("STACKROLL_HTTP_PORT", "0");
    environment.put("STACKROLL_POSTGRES_URL", stores.postgres().url().toString());
    environment.put("STACKROLL_POSTGRES_SCHEMA", name);
    environment.put("STACKROLL_ELASTICSEARCH_URL", stores.elasticsearch().url().toString());
    environment.put("STACKROLL_ELASTICSEARCH_INDEX_PREFIX", name);
    environment.put("STACKROLL_INGESTION_WORKERS", Integer.toString(WORKERS));
    environment.put("STACKROLL_INGESTION_ROLLUP_WRITERS", Integer.toString(WORKERS));
    jvm = new ServerJvm(environment, commits);
    connections = new KeepAliveConnections(stores.vertx(), jvm.port());
    database =
        new Database(
            stores.vertx(), PostgresSettings.of(stores.postgres().url(), name), "bench", 1);
    elasticsearch =
        new Elasticsearch(
            stores.vertx(),
            new ElasticsearchSettings(stores.elasticsearch().url(), null, null, name));
  }

  KeepAliveConnections line() {
    return connections;
  }

  Database database() {
    return database;
  }

  Elasticsearch elasticsearch() {
    return elasticsearch;
  }

  CpuClock cpuClock() {
    return jvm.cpuClock();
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
    return connections.send(POST, "/api/v2/events", "Bearer " + project.key(), events);
  }

  Future<?> track(Project project, byte[] events) {
    return connections.send(POST, "/api/v2/track", "Bearer " + project.serverKey(), events);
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
    return connections.send(method, path, "Bearer " + adminToken, body).await();
  }

  /** Stops the server, which must have lasted until now. */
  void stopAndReportHeap(BenchmarkReport report) throws IOException {
    jvm.stopAndReportHeap(report);
  }

  @Override
  public void close() {
    jvm.close();
    Future.join(database.close(), elasticsearch.close()).await();
  }
}
