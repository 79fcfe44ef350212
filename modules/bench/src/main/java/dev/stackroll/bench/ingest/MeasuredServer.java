package dev.stackroll.bench.ingest;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.ServerLaunch;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadResult;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadShape;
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
import io.vertx.sqlclient.Tuple;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;

/** A server in a JVM of its own, with a schema and indices of its own, and clients of all three. */
final class MeasuredServer implements AutoCloseable {
  /** The server has as many rollup writers as workers. */
  static final int WORKERS = 2;

  private final String adminToken = UUID.randomUUID().toString();
  private final ServerJvm jvm;
  private final KeepAliveConnections connections;
  private final Database database;
  private final Elasticsearch elasticsearch;

  MeasuredServer(BenchStores stores) throws IOException {
    this(stores, Commits.GROUPED, Map.of());
  }

  MeasuredServer(BenchStores stores, Commits commits, Map<String, String> moreSettings)
      throws IOException {
    String name = Text.lower(commits.name());
    URI postgresUrl = stores.postgres().url();
    URI elasticsearchUrl = stores.elasticsearch().url();
    var settings =
        ServerLaunch.settings(stores.folder().resolve(name), postgresUrl, elasticsearchUrl, name);
    settings.putAll(moreSettings);
    settings.put("STACKROLL_ADMIN_TOKEN", adminToken);
    settings.put("STACKROLL_INGESTION_WORKERS", Integer.toString(WORKERS));
    settings.put("STACKROLL_INGESTION_ROLLUP_WRITERS", Integer.toString(WORKERS));
    jvm = new ServerJvm(settings, commits);
    connections = new KeepAliveConnections(stores.vertx(), jvm.port());
    database = new Database(stores.vertx(), PostgresSettings.of(postgresUrl, name), "bench", 1);
    elasticsearch =
        new Elasticsearch(
            stores.vertx(), new ElasticsearchSettings(elasticsearchUrl, null, null, name));
  }

  KeepAliveConnections connections() {
    return connections;
  }

  Database database() {
    return database;
  }

  Elasticsearch elasticsearch() {
    return elasticsearch;
  }

  ServerJvm jvm() {
    return jvm;
  }

  Project newProject() {
    byte[] body = Json.bytes(Json.object().put("name", "Shop").put("time_zone", "UTC"));
    return new Project(Json.read(asAdmin(POST, "/api/v2/projects", body).getBytes()));
  }

  void flush() {
    asAdmin(POST, "/api/v2/flush", new byte[0]);
  }

  double queryNumber(String sql) {
    return database.query(sql, Tuple.tuple(), row -> row.getDouble(0)).await().get(0);
  }

  /** The metric must have no labels. */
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

  @Override
  public void close() {
    jvm.close();
    Future.join(database.close(), elasticsearch.close()).await();
  }

  /** Calls the routes of one of the server's projects. */
  final class Project {
    private static final int EVENTS_PER_STEADY_POST = 100;

    final long id;
    private final String key;
    private final String serverKey;

    private Project(JsonNode created) {
      id = created.required("id").asLong();
      key = created.required("key").asText();
      serverKey = created.required("server_key").asText();
    }

    Future<?> post(byte[] events) {
      return connections.send(POST, "/api/v2/events", "Bearer " + key, events);
    }

    Future<?> track(byte[] events) {
      return connections.send(POST, "/api/v2/track", "Bearer " + serverKey, events);
    }

    LoadResult postAll(PreparedBodies events, int from, int to, LoadShape shape) {
      return connections.load(events, from, to, shape, () -> false, this::post);
    }

    /** Keeps to the rate whatever the answers do. The function gives the events in a range. */
    List<Future<?>> postSteadily(
        BiFunction<Integer, Integer, byte[]> events, int from, int to, int eventsPerSecond) {
      List<Future<?>> answers = new ArrayList<>();
      long start = System.nanoTime();
      for (int first = from; first < to; first += EVENTS_PER_STEADY_POST) {
        long due = start + TimeUnit.SECONDS.toNanos(first - from) / eventsPerSecond;
        LockSupport.parkNanos(due - System.nanoTime());
        answers.add(post(events.apply(first, Math.min(to, first + EVENTS_PER_STEADY_POST))));
      }
      return answers;
    }

    void addIndex(String dimension, String groupBy) {
      byte[] index = Json.bytes(Map.of("dimension", dimension, "group_by", List.of(groupBy)));
      asAdmin(POST, "/api/v2/projects/" + id + "/analytics/indexes", index);
    }

    JsonNode get(String path) {
      return Json.read(asAdmin(GET, "/api/v2/projects/" + id + path, new byte[0]).getBytes());
    }
  }
}
