package dev.stackroll.search;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import com.google.common.math.IntMath;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.StackChanges;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Creates what is missing in the engine at start-up, and checks what is there. */
public final class Indices {
  /** The layout of the documents. A change to it needs a migration. */
  private static final int FORMAT = 1;

  /** Escaping and case folding make a pattern several times longer than the filter it came from. */
  private static final int MAX_REGEX_LENGTH = 1 << 20;

  /** Above the engine's built-in templates, which could otherwise claim a prefix such as logs. */
  private static final int TEMPLATE_PRIORITY = 500;

  private final Elasticsearch elasticsearch;
  private final IndexNames names;

  private Indices(Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
    names = elasticsearch.names();
  }

  /** Fails with a {@code MISCONFIGURED} problem that says what to do. */
  public static Future<Void> prepare(Elasticsearch elasticsearch, Database database) {
    var indices = new Indices(elasticsearch);
    var stackIndex = new StackIndex(elasticsearch, new StackChanges(database));
    return indices
        .checkReachable()
        .compose(reachable -> indices.checkEsql())
        .compose(speaksEsql -> indices.checkRowLimit())
        .compose(
            wholeResults ->
                indices.prepareMonthly(
                    indices.names.events(), HitDocument.withHit(EventColumns.TABLE.mapping())))
        .compose(events -> indices.prepareMonthly(indices.names.hits(), HitDocument.mapping()))
        .compose(hits -> new RollupIndex(elasticsearch, database).createIfMissing())
        .compose(prepared -> stackIndex.createIfMissing())
        .compose(created -> indices.checkStackAlias())
        .compose(checked -> indices.awaitShards())
        .compose(assigned -> indices.checkJoin())
        .recover(indices::asMisconfigured);
  }

  /** The settings and mapping that every index of a kind starts with. */
  static ObjectNode definition(ObjectNode mapping, String replicas) {
    ObjectNode definition = Json.object();
    definition
        .putObject("settings")
        .put("number_of_shards", 1)
        .put("auto_expand_replicas", replicas)
        .put("max_regex_length", MAX_REGEX_LENGTH);

    mapping.putObject("_meta").put("format", FORMAT);
    return definition.set("mappings", mapping);
  }

  /** The same for an index that has the shards and replicas of the settings. */
  static ObjectNode sharded(ObjectNode mapping, ElasticsearchSettings settings, String alias) {
    ObjectNode index = definition(mapping, settings.replicas() == null ? "0-1" : "false");
    ObjectNode layout =
        index.withObjectProperty("settings").put("number_of_shards", settings.shards());
    if (settings.replicas() != null) {
      layout.put("number_of_replicas", settings.replicas());
    }
    index.putObject("aliases").putObject(alias);
    return index;
  }

  private Future<Reply> checkReachable() {
    return elasticsearch
        .send(GET, "/_cluster/health", null)
        .recover(
            failure ->
                refuse(
                    "Elasticsearch at %s cannot be reached: %s. Start it, or mend"
                        + " STACKROLL_ELASTICSEARCH_URL. For a private certificate, set"
                        + " elasticsearch.ca-certificate.",
                    elasticsearch, rootMessage(failure)))
        .compose(
            reply ->
                reply.succeeded()
                    ? Future.succeededFuture(reply)
                    : refuse(
                        "Elasticsearch at %s answered the cluster-health call with %d. Put a user"
                            + " and password in STACKROLL_ELASTICSEARCH_URL, or set"
                            + " STACKROLL_ELASTICSEARCH_API_KEY; either needs the monitor"
                            + " privilege.",
                        elasticsearch, reply.status()));
  }

  private Future<Void> checkEsql() {
    return probe(
        "ROW one = 1",
        "Elasticsearch at %s does not run ES|QL (%s). Use Elasticsearch 8.19 or later, or unset"
            + " STACKROLL_ELASTICSEARCH_URL to use the private node.");
  }

  /** An operator can lower the limit, and the engine then cuts results without saying so. */
  private Future<Void> checkRowLimit() {
    List<Integer> side =
        IntStream.range(0, IntMath.sqrt(Statement.MAX_ROWS, RoundingMode.UP)).boxed().toList();
    String query =
        String.format(
            Locale.ROOT,
            "ROW a = %1$s, b = %1$s | MV_EXPAND a | MV_EXPAND b | KEEP a | LIMIT %2$d",
            side,
            Statement.MAX_ROWS);
    return elasticsearch
        .call(POST, "/_query", Json.object().put("query", query))
        .map(result -> result.path("values").size())
        .compose(
            rows ->
                rows >= Statement.MAX_ROWS
                    ? Future.succeededFuture()
                    : refuse(
                        "Elasticsearch at %s cuts ES|QL results at %d rows. Raise its"
                            + " esql.query.result_truncation_max_size to %d or more.",
                        elasticsearch, rows, Statement.MAX_ROWS));
  }

  private Future<Void> checkJoin() {
    return probe(
        "FROM %s | LOOKUP JOIN %s ON stack_id | KEEP stack_live | LIMIT 0"
            .formatted(names.events(), names.stacks()),
        "Elasticsearch at %s cannot run LOOKUP JOIN (%s). Use Elasticsearch 8.19 or later.");
  }

  private Future<Void> probe(String query, String refusal) {
    return elasticsearch
        .send(POST, "/_query", Json.object().put("query", query))
        .compose(
            reply ->
                reply.succeeded()
                    ? Future.succeededFuture()
                    : refuse(refusal, elasticsearch, Reply.describe(reply.body().path("error"))));
  }

  /** ES|QL refuses an alias with no index, so one is made now; the template makes the others. */
  private Future<Void> prepareMonthly(String alias, ObjectNode mapping) {
    ObjectNode index = sharded(mapping, elasticsearch.settings(), alias);
    ObjectNode template = Json.object().put("priority", TEMPLATE_PRIORITY);
    template.put("allow_auto_create", true).set("template", index);
    template.putArray("index_patterns").add(IndexNames.patternOf(alias));
    return elasticsearch
        .call(PUT, "/_index_template/" + alias, template)
        .compose(stored -> elasticsearch.send(PUT, "/" + IndexNames.oldIndexOf(alias), null))
        .map(
            reply ->
                reply.failedWith("resource_already_exists_exception")
                    ? reply.body()
                    : reply.successBody())
        .mapEmpty();
  }

  private Future<Void> checkStackAlias() {
    return elasticsearch
        .call(GET, "/" + names.stacks() + "?flat_settings=true", null)
        .compose(
            indices -> {
              String fault = faultOf(indices);
              return fault.isEmpty()
                  ? Future.succeededFuture()
                  : refuse(
                      "'%s' must be an alias of one index named %s-vN, in lookup mode with one"
                          + " primary shard, but %s. Remove that alias or index and start again:"
                          + " Stackroll rebuilds it from PostgreSQL.",
                      names.stacks(), names.stacks(), fault);
            });
  }

  private String faultOf(JsonNode indices) {
    if (indices.size() != 1) {
      return "it points at %d indices".formatted(indices.size());
    }
    String name = indices.fieldNames().next();
    JsonNode settings = indices.get(name).path("settings");
    if (names.versionOfStacks(name).isEmpty()) {
      return name.equals(names.stacks()) ? "it is an index" : "it points at " + name;
    }
    if (settings.path("index.number_of_shards").asInt() != 1) {
      return name + " has several primary shards";
    }
    if (!settings.path("index.mode").asText().equals("lookup")) {
      return name + " is not in lookup mode";
    }
    return indices.get(name).at("/mappings/_meta/format").asInt() == FORMAT
        ? ""
        : name + " was not made by this release";
  }

  /** A node that has just started answers before it has reopened its shards. */
  private Future<Reply> awaitShards() {
    return elasticsearch.send(
        GET,
        "/_cluster/health/%s,%s,%s,%s?wait_for_status=yellow&timeout=50s"
            .formatted(names.events(), names.hits(), names.stacks(), names.rollups()),
        null);
  }

  private Future<Void> asMisconfigured(Throwable failure) {
    return failure instanceof Problem problem && problem.code() == Problem.Code.STORAGE_FAILURE
        ? refuse(
            "The indices at %s could not be prepared. The user needs manage_index_templates, and"
                + " all privileges on %s-*. %s",
            elasticsearch, names.prefix(), problem.getMessage())
        : Future.failedFuture(failure);
  }

  private static String rootMessage(Throwable failure) {
    return String.valueOf(Throwables.getRootCause(failure).getMessage());
  }

  @SuppressWarnings("AnnotateFormatMethod") // Two callers pass their sentence through a variable.
  private static <T> Future<T> refuse(String sentence, Object... values) {
    return Future.failedFuture(new Problem(Problem.Code.MISCONFIGURED, sentence.formatted(values)));
  }
}
