package dev.stackroll.search;

import co.elastic.clients.json.JsonpDeserializer;
import co.elastic.clients.transport.endpoints.SimpleEndpoint;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Event;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.search.client.BulkFailure;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ElasticsearchSettings;
import dev.stackroll.search.copier.CopierVerticle;
import dev.stackroll.search.documents.EventIndex;
import dev.stackroll.search.endpoints.CopierEndpoints;
import dev.stackroll.search.setup.IndexSetup;
import dev.stackroll.testkit.TestStores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A schema and an index prefix of one test's own, on the real stores. */
public final class SearchTestStores implements AutoCloseable {
  static final Instant NOW = Instant.parse("2026-03-15T12:00:00Z");

  public final Vertx vertx = Vertx.vertx();
  public final String name = TestStores.shared().freshName();
  public final Database database;
  public final Elasticsearch elasticsearch;
  private long position;

  public SearchTestStores() {
    TestStores shared = TestStores.shared();
    var postgres = PostgresSettings.of(shared.postgresUrl(), name);
    Migrations.run(postgres);
    Endpoint.registerCodec(vertx);
    database = new Database(vertx, postgres, "test", 4);
    elasticsearch =
        new Elasticsearch(
            vertx,
            new ElasticsearchSettings(
                shared.elasticsearchUrl(), shared.elasticsearchApiKey().orElse(null), null, name));
  }

  public void prepare() {
    IndexSetup.prepare(elasticsearch, database).await();
  }

  public void start(QueryLimits limits) {
    prepare();
    var meters = new SimpleMeterRegistry();
    vertx
        .deployVerticle(new CopierVerticle(elasticsearch, database, Clock.systemUTC(), meters))
        .await();
    vertx.deployVerticle(new QueryVerticle(elasticsearch, database, limits, meters)).await();
  }

  /** Stores stacks 1 to {@code count}, each with a total of 1 and waiting to be copied. */
  public void addStacks(int count) {
    sql(
        """
        INSERT INTO stacks (id, project_id, signature_hash, generation, signature, type, title, status, total,
                            first_occurrence, last_occurrence, created_at, updated_at, version, dirty)
        SELECT lpad(to_hex(n), 24, '0'), 1, n::text, 0, '{}', 'log', 'Stack', 'open', 1, now(), now(), now(), now(), 1, true
        FROM generate_series(1, %d) n
        """
            .formatted(count));
  }

  public static String stackId(int number) {
    return "%024x".formatted(number);
  }

  public StoredEvent event(int stack, String date) {
    var event =
        new Event(
            "log",
            OffsetDateTime.parse(date),
            null,
            null,
            List.of(),
            1,
            null,
            null,
            null,
            null,
            null,
            null,
            Json.object(),
            List.of());
    return new StoredEvent(Ids.eventId(NOW, 0, ++position), 1, stackId(stack), NOW, false, event);
  }

  public List<BulkFailure> index(List<StoredEvent> events) {
    EventIndex index = EventIndex.of(elasticsearch);
    return index
        .write(
            events.stream()
                .map(
                    event ->
                        index.prepare(
                            new SessionizedHit(
                                event.id(),
                                event.projectId(),
                                event.arrival(),
                                1,
                                0,
                                Hit.of(event),
                                null),
                            event))
                .toList())
        .await();
  }

  public void sync() {
    CopierEndpoints.SYNC.ask(vertx, Endpoint.Nothing.NOTHING).await();
  }

  public void sql(String statement) {
    database.execute(statement, Tuple.tuple()).await();
  }

  /** {@code $} in the path and the body stands for the index prefix. */
  public JsonNode call(HttpMethod method, String path, String body) {
    var endpoint =
        new SimpleEndpoint<JsonNode, JsonNode>(
            "raw",
            json -> method.name(),
            json -> path.replace("$", name),
            json -> Map.of(),
            json -> Map.of(),
            json -> Map.of(),
            true,
            JsonpDeserializer.of(JsonNode.class));
    JsonNode request = body == null ? null : Json.read(body.replace("$", name).replace('\'', '"'));
    return elasticsearch
        .call(client -> client._transport().performRequestAsync(request, endpoint, null))
        .await();
  }

  public static ReadSelection selection(String filter) {
    return new ReadSelection(ProjectScope.of(1), null, filter, "", ZoneOffset.UTC, NOW);
  }

  public static ListQuery list(String filter) {
    return new ListQuery(selection(filter), "", 10, null, null, Set.of(ListQuery.Extra.TOTAL));
  }

  @Override
  public void close() {
    vertx.close().await();
    TestStores.shared().drop(name);
  }
}
