package dev.stackroll.acceptance.support;

import static com.google.common.base.Preconditions.checkState;

import co.elastic.clients.json.JsonpDeserializer;
import co.elastic.clients.transport.endpoints.SimpleEndpoint;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.FormatMethod;
import dev.stackroll.model.Json;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.rollup.blocks.BlockCursor;
import dev.stackroll.rollup.blocks.BlockKey;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ElasticsearchSettings;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Direct connections to a test server's stores. {@code $} in a path stands for its index prefix.
 */
public final class DirectStoreAccess implements AutoCloseable {
  public final Vertx vertx = Vertx.vertx();
  private final String name;
  public final Database database;
  public final Elasticsearch elasticsearch;

  public DirectStoreAccess(TestServer server) {
    this(server.name());
  }

  /** The name is both the schema and the index prefix. */
  public DirectStoreAccess(String name) {
    this.name = name;
    TestStores shared = TestStores.shared();
    database = new Database(vertx, PostgresSettings.of(shared.postgresUrl(), name), "test", 2);
    elasticsearch =
        new Elasticsearch(
            vertx,
            new ElasticsearchSettings(
                shared.elasticsearchUrl(), shared.elasticsearchApiKey().orElse(null), null, name));
  }

  /** Gives the first column of each row. */
  @FormatMethod
  public List<String> sql(String statement, Object... values) {
    return database
        .query(
            String.format(statement, values), Tuple.tuple(), row -> String.valueOf(row.getValue(0)))
        .await();
  }

  @FormatMethod
  public long number(String statement, Object... values) {
    return Long.parseLong(sql(statement, values).get(0));
  }

  /** Gives every analytics row of the project. */
  public List<HitRow> hitRows(ApiClient.TestProject project) {
    List<HitRow> rows = new ArrayList<>();
    String blocks = "SELECT * FROM hit_blocks WHERE project_id = " + project.id();
    for (Row block : database.query(blocks, Tuple.tuple(), row -> row).await()) {
      BlockCursor.forEachRow(block, row -> rows.add(row.toHitRow(BlockKey.read(block))));
    }
    return rows;
  }

  /** Makes every write fail to the rows of the definitions that the project adds from now on. */
  public void breakNewDefinitions(ApiClient.TestProject project) {
    sql(
        "ALTER TABLE hit_blocks ADD CONSTRAINT broken CHECK (project_id <> %s OR definition < %d) NOT VALID",
        project.id(), AnalyticsRules.initial(ZoneOffset.UTC).nextDefinitionId());
  }

  public void mendNewDefinitions() {
    sql("ALTER TABLE hit_blocks DROP CONSTRAINT broken");
  }

  /** The body is JSON, with ' for each quote. */
  public JsonNode call(HttpMethod method, String path, String body) {
    return send(
            method,
            path.replace("$", name),
            body == null ? null : Json.read(body.replace('\'', '"')))
        .await();
  }

  /** Sends a request as it is written, so that a test need not trust the client's types. */
  public Future<JsonNode> send(HttpMethod method, String path, JsonNode body) {
    var endpoint =
        new SimpleEndpoint<JsonNode, JsonNode>(
            "raw",
            json -> method.name(),
            json -> path,
            json -> Map.of(),
            json -> Map.of(),
            json -> Map.of(),
            true,
            JsonpDeserializer.of(JsonNode.class));
    return elasticsearch.call(
        client -> client._transport().performRequestAsync(body, endpoint, null));
  }

  /** Lists the names of all indices, without the prefix. */
  public List<String> indices() {
    return call(HttpMethod.GET, "/$-*/_alias", null)
        .propertyStream()
        .map(index -> index.getKey().substring(name.length() + 1))
        .toList();
  }

  public long indexBytes(String indices) {
    return call(HttpMethod.GET, "/$-" + indices + "/_stats/store", null)
        .requiredAt("/_all/primaries/store/size_in_bytes")
        .asLong();
  }

  /** One field of each of the project's documents, such as {@code /message}. */
  public List<String> documents(String indices, ApiClient.TestProject project, String pointer) {
    String search =
        "{'size':1000,'query':{'multi_match':{'query':'%s','fields':['*project_id']}}}"
            .formatted(project.id());
    return call(HttpMethod.POST, "/$-" + indices + "/_search", search)
        .at("/hits/hits")
        .valueStream()
        .map(hit -> hit.get("_source").at(pointer).asText())
        .toList();
  }

  public List<String> pages(ApiClient.TestProject project) {
    return documents("hits", project, "/hit/dimensions/page");
  }

  /** Makes a month's indices, whatever they held, refuse every event for good. */
  public void refuseEventsOf(Instant date) {
    dropIndicesOf(date);
    String mapping =
        "{'mappings':{'properties':{'arrival':{'type':'date','format':'basic_time_no_millis'}}}}";
    for (String kind : List.of("events", "hits")) {
      call(
          HttpMethod.PUT,
          "/$-" + kind + "-v1-" + YearMonth.from(date.atOffset(ZoneOffset.UTC)),
          mapping);
    }
  }

  public void dropIndicesOf(Instant date) {
    call(
        HttpMethod.DELETE,
        "/$-events-v1-%1$s,$-hits-v1-%1$s?ignore_unavailable=true"
            .formatted(YearMonth.from(date.atOffset(ZoneOffset.UTC))),
        null);
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  /** The records that wait in the journal, unpacked. */
  public String journalText() {
    return String.join(
        "",
        database
            .query(
                "SELECT records, raw_bytes FROM journal",
                Tuple.tuple(),
                row ->
                    new String(
                        net.jpountz.lz4.LZ4Factory.safeInstance()
                            .safeDecompressor()
                            .decompress(row.getBuffer(0).getBytes(), row.getInteger(1)),
                        StandardCharsets.ISO_8859_1))
            .await());
  }

  /** Every row of every table, with bytes shown as text. */
  public String tablesText() {
    String rows =
        sql("SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema").stream()
            .flatMap(table -> sql("SELECT t::text FROM ONLY %s AS t", table).stream())
            .collect(Collectors.joining("\n"));
    return Pattern.compile("\\\\x((?:\\p{XDigit}{2})++)")
        .matcher(rows)
        .replaceAll(
            hex ->
                Matcher.quoteReplacement(
                    new String(
                        HexFormat.of().parseHex(hex.group(1)), StandardCharsets.ISO_8859_1)));
  }

  /** Every document of every index. There must be fewer than 10,000. */
  public String indicesText() {
    call(HttpMethod.POST, "/$-*/_refresh", null);
    JsonNode hits = call(HttpMethod.POST, "/$-*/_search", "{'size':10000}").required("hits");
    checkState(hits.at("/total/relation").asText().equals("eq"), "There are too many documents");
    return hits.toString();
  }
}
