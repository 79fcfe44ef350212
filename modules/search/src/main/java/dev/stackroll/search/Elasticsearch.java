package dev.stackroll.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * JSON over HTTP to the engine, usable from any verticle. A request that gets no answer fails as a
 * storage failure; one that times out also closes its connection, which cancels it in the engine.
 */
public final class Elasticsearch {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration HEALTH_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(60);
  private static final int CONNECTIONS = 16;
  private static final int MAX_WAITERS = 512;

  /** Fields of mixed conditions and of long filters can raise many warning headers. */
  private static final int MAX_HEADER_BYTES = 1 << 20;

  private final Vertx vertx;
  private final ElasticsearchSettings settings;
  private final IndexNames names;
  private final HttpClient requests;

  /** Apart, so that no read queues behind a backlog. */
  private final HttpClient bulks;

  private final Runnable guard;

  public Elasticsearch(Vertx vertx, ElasticsearchSettings settings) {
    this(vertx, settings, () -> {});
  }

  /** The guard runs at the last moment before each request is sent, and stops it by throwing. */
  public Elasticsearch(Vertx vertx, ElasticsearchSettings settings, Runnable guard) {
    this.guard = guard;
    this.vertx = vertx;
    this.settings = settings;
    names = new IndexNames(settings.indexPrefix());
    var options =
        new HttpClientOptions()
            .setDefaultHost(settings.authority().host())
            .setDefaultPort(settings.port())
            .setSsl(settings.secure())
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
    if (settings.caCertificate() != null) {
      options.setTrustOptions(new PemTrustOptions().addCertPath(settings.caCertificate()));
    }
    var pool = new PoolOptions().setHttp1MaxSize(CONNECTIONS).setMaxWaitQueueSize(MAX_WAITERS);
    requests = vertx.createHttpClient(options, pool);
    bulks = vertx.createHttpClient(options, pool);
  }

  ElasticsearchSettings settings() {
    return settings;
  }

  public IndexNames names() {
    return names;
  }

  /** Succeeds while the cluster answers and every primary shard of Stackroll's is assigned. */
  public Future<Void> health() {
    String path =
        "/_cluster/health/%s,%s,%s?timeout=1s"
            .formatted(names.stacks(), names.events(), names.rollups());
    return send(HttpMethod.GET, path, null, HEALTH_TIMEOUT)
        .map(
            reply -> {
              if (reply.body().path("status").asText().equals("red")) {
                throw new Problem(
                    Problem.Code.STORAGE_FAILURE,
                    "Elasticsearch is red: an index of Stackroll's is missing or has lost a"
                        + " shard.");
              }
              return reply.successBody();
            })
        .mapEmpty();
  }

  /** The body of a successful reply; any other status is a storage failure. */
  public Future<JsonNode> call(HttpMethod method, String path, @Nullable JsonNode body) {
    return send(method, path, body).map(Reply::successBody);
  }

  public Future<Reply> send(HttpMethod method, String path, @Nullable JsonNode body) {
    return send(method, path, body, USUAL_TIMEOUT);
  }

  public Future<Reply> send(
      HttpMethod method, String path, @Nullable JsonNode body, Duration timeout) {
    Buffer bytes = body == null ? Buffer.buffer() : Buffer.buffer(Json.bytes(body));
    return exchange(requests, options(method, path, "application/json", timeout), bytes);
  }

  /** The same for all who use the same indices, by whichever URL. */
  public Future<String> identity() {
    return call(HttpMethod.GET, "/_cluster/state/version", null)
        .map(about -> about.required("cluster_uuid").asText() + "/" + names.prefix());
  }

  /** Gives the items that failed. The future fails if the request as a whole did. */
  Future<List<BulkFailure>> bulk(List<BulkItem> items, String parameters) {
    if (items.isEmpty()) {
      return Future.succeededFuture(List.of());
    }
    Buffer body = Buffer.buffer(items.stream().mapToInt(BulkItem::size).sum());
    items.forEach(item -> item.appendTo(body));
    String path = "/_bulk?filter_path=error,errors,items.*.status,items.*.error" + parameters;
    return exchange(
            bulks, options(HttpMethod.POST, path, "application/x-ndjson", USUAL_TIMEOUT), body)
        .map(reply -> BulkFailure.allIn(reply.successBody(), items.size()));
  }

  Future<Void> bulkOrFail(List<BulkItem> items, String parameters) {
    return bulk(items, parameters)
        .compose(
            failures ->
                failures.isEmpty()
                    ? Future.succeededFuture()
                    : Future.failedFuture(BulkFailure.asProblem(failures)));
  }

  /** Makes all that was written searchable. */
  public Future<Void> refresh(String index) {
    return call(HttpMethod.POST, "/" + index + "/_refresh", null)
        .map(Reply::fromAllShards)
        .mapEmpty();
  }

  /** Waits before a request is sent again. */
  public Future<Void> pause(Duration time) {
    return vertx.timer(time);
  }

  public Future<Void> close() {
    return Future.join(requests.close(), bulks.close()).mapEmpty();
  }

  private RequestOptions options(
      HttpMethod method, String path, String contentType, Duration timeout) {
    var options =
        new RequestOptions()
            .setMethod(method)
            .setURI(settings.pathPrefix() + path)
            .setConnectTimeout(timeout.toMillis())
            .setIdleTimeout(timeout.toMillis())
            .putHeader(HttpHeaders.CONTENT_TYPE, contentType);
    settings.authorization().ifPresent(value -> options.putHeader("Authorization", value));
    return options;
  }

  private Future<Reply> exchange(HttpClient client, RequestOptions options, Buffer body) {
    return client
        .request(options)
        .compose(request -> sendIfAllowed(request, body))
        .recover(
            failure ->
                Future.failedFuture(
                    failure instanceof Problem
                        ? failure
                        : new Problem(
                            Problem.Code.STORAGE_FAILURE,
                            "Elasticsearch did not answer: %s. Try again shortly."
                                .formatted(failure.getMessage()),
                            failure)));
  }

  private Future<Reply> sendIfAllowed(HttpClientRequest request, Buffer body) {
    try {
      guard.run();
    } catch (Problem refused) {
      request.exceptionHandler(expected -> {}).reset();
      return Future.failedFuture(refused);
    }
    return request.send(body).compose(Elasticsearch::read);
  }

  private static Future<Reply> read(HttpClientResponse response) {
    return response
        .body()
        .map(
            body ->
                new Reply(
                    response.statusCode(),
                    bodyOf(response, body),
                    response.headers().getAll("Warning")));
  }

  /**
   * The engine's own 413 has no body, and a proxy refuses in HTML. The status then tells the cause.
   */
  private static JsonNode bodyOf(HttpClientResponse response, Buffer body) {
    boolean json = body.length() > 0 && body.getByte(0) == '{';
    return json || response.statusCode() / 100 == 2
        ? Json.read(body.getBytes())
        : Json.object().put("error", response.statusMessage());
  }

  @Override
  public String toString() {
    return settings.toString();
  }
}
