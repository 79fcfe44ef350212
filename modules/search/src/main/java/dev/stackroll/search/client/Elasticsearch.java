package dev.stackroll.search.client;

import static java.net.HttpURLConnection.HTTP_BAD_GATEWAY;
import static java.net.HttpURLConnection.HTTP_CLIENT_TIMEOUT;
import static java.util.Collections.disjoint;

import co.elastic.clients.elasticsearch.ElasticsearchAsyncClient;
import co.elastic.clients.elasticsearch._types.ErrorCause;
import co.elastic.clients.elasticsearch._types.ExpandWildcard;
import co.elastic.clients.elasticsearch._types.HealthStatus;
import co.elastic.clients.elasticsearch._types.Refresh;
import co.elastic.clients.elasticsearch._types.ShardFailure;
import co.elastic.clients.elasticsearch._types.ShardStatistics;
import co.elastic.clients.elasticsearch.cluster.HealthRequest;
import co.elastic.clients.elasticsearch.core.BulkRequest;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import co.elastic.clients.elasticsearch.esql.QueryRequest;
import co.elastic.clients.elasticsearch.indices.ResolveIndexRequest;
import co.elastic.clients.json.JsonpMapper;
import co.elastic.clients.json.JsonpUtils;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.transport.ElasticsearchTransport;
import co.elastic.clients.transport.ElasticsearchTransportBase;
import co.elastic.clients.transport.TransportException;
import co.elastic.clients.transport.endpoints.BinaryResponse;
import co.elastic.clients.transport.instrumentation.NoopInstrumentation;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The official Elasticsearch client, for use from any verticle. A result arrives on the caller's
 * context. A call that gets no reply, an error or a partial answer fails as a storage failure.
 */
public final class Elasticsearch {
  // The client changes the settings of a mapper that it is given, so it cannot share Json.MAPPER.
  public static final JsonpMapper MAPPER = new JacksonJsonpMapper();

  private static final CallOptions HEALTH_OPTIONS = CallOptions.within(Duration.ofSeconds(3));
  private static final CallOptions PING_OPTIONS = CallOptions.within(StoreWatch.MAX_SILENCE);
  private static final CallOptions BULK_OPTIONS =
      CallOptions.replyingOnly(
          "took", "errors", "items.*._index", "items.*.status", "items.*.error");

  private final Vertx vertx;
  private final ElasticsearchSettings settings;
  private final IndexNames names;
  private final VertxTransportHttpClient http;
  private final ElasticsearchTransport transport;
  private final @Nullable StoreWatch watch;

  public Elasticsearch(Vertx vertx, ElasticsearchSettings settings) {
    this(vertx, settings, () -> {});
  }

  /**
   * @param fence runs at the last moment before each request is sent, and stops it by throwing a
   *     {@link Problem}
   */
  public Elasticsearch(Vertx vertx, ElasticsearchSettings settings, Runnable fence) {
    this(vertx, settings, new VertxTransportHttpClient(vertx, settings, fence), null);
  }

  private Elasticsearch(
      Vertx vertx,
      ElasticsearchSettings settings,
      VertxTransportHttpClient http,
      @Nullable StoreWatch watch) {
    this.vertx = vertx;
    this.settings = settings;
    names = new IndexNames(settings.indexPrefix());
    this.http = http;
    this.watch = watch;
    transport =
        new ElasticsearchTransportBase(
            http, CallOptions.USUAL, MAPPER, NoopInstrumentation.INSTANCE) {};
  }

  /** Gives a client on the same connections, whose calls fail as soon as there is an outage. */
  public Elasticsearch forReads(StoreWatch outages) {
    return new Elasticsearch(vertx, settings, http, outages);
  }

  public ElasticsearchSettings settings() {
    return settings;
  }

  public IndexNames names() {
    return names;
  }

  public <T> Future<T> call(Function<ElasticsearchAsyncClient, CompletableFuture<T>> request) {
    return call(CallOptions.USUAL, request);
  }

  public <T> Future<T> call(
      CallOptions options, Function<ElasticsearchAsyncClient, CompletableFuture<T>> request) {
    return watch == null ? send(options, request) : watch.untilDown(() -> send(options, request));
  }

  private <T> Future<T> send(
      CallOptions options, Function<ElasticsearchAsyncClient, CompletableFuture<T>> request) {
    CompletableFuture<T> reply = request.apply(new ElasticsearchAsyncClient(transport, options));
    return Future.fromCompletionStage(reply, vertx.getOrCreateContext())
        .recover(
            failure ->
                Future.failedFuture(
                    failure instanceof TransportException ? unreadableReply(failure) : failure));
  }

  public Future<SearchResponse<JsonNode>> search(UnaryOperator<SearchRequest.Builder> search) {
    return search(CallOptions.USUAL, search);
  }

  public Future<SearchResponse<JsonNode>> search(
      CallOptions options, UnaryOperator<SearchRequest.Builder> search) {
    SearchRequest request =
        search.apply(new SearchRequest.Builder()).allowPartialSearchResults(false).build();
    return call(options, client -> client.search(request, JsonNode.class))
        .compose(
            found ->
                found.timedOut()
                    ? shardFailure("it ran out of time")
                    : requireAllShards(found.shards()).map(found));
  }

  /** Gives the reply's JSON, since the client has no type for the result of a statement. */
  public Future<JsonNode> esql(CallOptions options, QueryRequest request) {
    return call(options, client -> client.esql().query(request)).map(Elasticsearch::readJson);
  }

  /**
   * Gives the items that failed. The future fails if the request as a whole did.
   *
   * @param request has any options, and no operations yet
   */
  public Future<List<BulkFailure>> bulk(BulkRequest.Builder request, List<BulkItem> items) {
    if (items.isEmpty()) {
      return Future.succeededFuture(List.of());
    }
    request.operations(Lists.transform(items, BulkItem::operation));
    return call(BULK_OPTIONS, client -> client.bulk(request.build()))
        .map(reply -> BulkFailure.allIn(reply.items(), items.size()));
  }

  public Future<Void> bulkOrFail(BulkRequest.Builder request, List<BulkItem> items) {
    return bulk(request, items).compose(BulkFailure::requireNone);
  }

  /** Starts a bulk request that is answered once its writes are searchable. */
  public static BulkRequest.Builder refreshingBulk() {
    return new BulkRequest.Builder().refresh(Refresh.True);
  }

  /** Makes all that was written searchable. */
  public Future<Void> refresh(String indices) {
    return call(client -> client.indices().refresh(refresh -> refresh.index(indices)))
        .compose(reply -> requireAllShards(reply.shards()));
  }

  /**
   * Asks for what a node answers at once, however busy it is with queries. A refusal is an answer
   * too, but not a status from 502 on, with which a proxy says that it got none.
   */
  public Future<Void> requireAnswer() {
    return ErrorReply.succeededUnless(
            call(PING_OPTIONS, ElasticsearchAsyncClient::ping),
            failure ->
                ErrorReply.behind(failure)
                    .filter(reply -> reply.status() < HTTP_BAD_GATEWAY)
                    .isPresent())
        .mapEmpty();
  }

  /** Succeeds while the cluster answers and every index of Stackroll's can be read. */
  public Future<Void> health() {
    return Future.all(requireAssignedShards(), requireOpenIndices()).mapEmpty();
  }

  private Future<Void> requireAssignedShards() {
    var request =
        HealthRequest.of(health -> health.index(names.all()).timeout(in -> in.time("1s")));
    var red =
        new Problem(
            Problem.Code.STORAGE_FAILURE,
            "Elasticsearch is red: an index of Stackroll's is missing or has lost a shard.");
    // Elasticsearch waits for an index that is missing, and then answers that it timed out.
    return call(HEALTH_OPTIONS, client -> client.cluster().health(request))
        .compose(
            reply ->
                reply.status() == HealthStatus.Red
                    ? Future.failedFuture(red)
                    : Future.succeededFuture(),
            failure ->
                Future.failedFuture(
                    ErrorReply.hasStatus(failure, HTTP_CLIENT_TIMEOUT) ? red : failure));
  }

  /** The cluster's health counts a closed index as green, although every read of it fails. */
  private Future<Void> requireOpenIndices() {
    var request =
        ResolveIndexRequest.of(
            resolve -> resolve.name(names.prefix() + "-*").expandWildcards(ExpandWildcard.Closed));
    var closed = new Problem(Problem.Code.STORAGE_FAILURE, "An index of Stackroll's is closed.");
    return call(HEALTH_OPTIONS, client -> client.indices().resolveIndex(request))
        .compose(
            reply ->
                reply.indices().stream().allMatch(index -> disjoint(index.aliases(), names.all()))
                    ? Future.succeededFuture()
                    : Future.failedFuture(closed));
  }

  /** Gives a text that is equal for all servers that use the same indices, by whichever URL. */
  public Future<String> identity() {
    return call(client -> client.cluster().state(state -> state.metric("version")))
        .map(reply -> reply.valueBody().to(JsonNode.class).required("cluster_uuid").asText())
        .map(cluster -> cluster + "/" + names.prefix());
  }

  /** Waits before a request is sent again. */
  public Future<Void> pause(Duration time) {
    return vertx.timer(time);
  }

  public Future<Void> close() {
    return http.closePools();
  }

  /** Elasticsearch answers 200 even if some shards took no part in a request. */
  public static Future<Void> requireAllShards(@Nullable ShardStatistics shards) {
    if (shards == null || shards.failed().intValue() == 0) {
      return Future.succeededFuture();
    }
    List<ShardFailure> failures = shards.failures();
    return shardFailure(
        failures.isEmpty() ? "" : ErrorReply.describe(toJson(failures.get(0).reason())));
  }

  static JsonNode toJson(ErrorCause error) {
    return Json.read(JsonpUtils.toJsonString(error, MAPPER));
  }

  private static JsonNode readJson(BinaryResponse reply) {
    try (reply) {
      return Json.MAPPER.readTree(reply.content());
    } catch (IOException e) {
      throw unreadableReply(e);
    }
  }

  private static <T> Future<T> shardFailure(String reason) {
    return Future.failedFuture(
        new Problem(Problem.Code.STORAGE_FAILURE, "A shard of Elasticsearch failed: " + reason));
  }

  private static Problem unreadableReply(Throwable cause) {
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "The reply of Elasticsearch cannot be read: " + Throwables.getRootCause(cause).getMessage(),
        cause);
  }

  @Override
  public String toString() {
    return settings.toString();
  }
}
