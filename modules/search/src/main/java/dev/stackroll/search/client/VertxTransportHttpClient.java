package dev.stackroll.search.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.elasticsearch.core.BulkRequest;
import co.elastic.clients.transport.TransportOptions;
import co.elastic.clients.transport.http.TransportHttpClient;
import co.elastic.clients.util.BinaryData;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Iterables;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/**
 * Carries the official client's requests on Vert.x's HTTP client, so that it needs no threads and
 * no HTTP library of its own. A request that times out closes its connection, which cancels it in
 * Elasticsearch.
 */
final class VertxTransportHttpClient implements TransportHttpClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final int CONNECTIONS = 16;
  private static final int MAX_WAITERS = 512;

  /** Fields of mixed conditions and of long filters can raise many warning headers. */
  private static final int MAX_HEADER_BYTES = 1 << 20;

  private final ElasticsearchSettings settings;
  private final Runnable fence;
  private final Node server;
  private final HttpClient mainPool;

  /** Bulk requests have their own connections, so that no read queues behind a backlog. */
  private final HttpClient bulkPool;

  VertxTransportHttpClient(Vertx vertx, ElasticsearchSettings settings, Runnable fence) {
    this.settings = settings;
    this.fence = fence;
    server = new Node(URI.create(settings.toString()));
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
    mainPool = vertx.createHttpClient(options, pool);
    bulkPool = vertx.createHttpClient(options, pool);
  }

  @Override
  public CompletableFuture<Response> performRequestAsync(
      String endpointId, @Nullable Node node, Request request, TransportOptions options) {
    var call = (CallOptions) options;
    Buffer body = join(request.body() == null ? List.of() : request.body());
    HttpClient pool = endpointId.equals(BulkRequest._ENDPOINT.id()) ? bulkPool : mainPool;
    return pool.request(toVertx(request, call))
        .compose(connected -> sendUnlessFenced(connected, body, call))
        .recover(failure -> Future.failedFuture(asProblem(failure)))
        .toCompletionStage()
        .toCompletableFuture();
  }

  @Override
  public Response performRequest(
      String endpointId, @Nullable Node node, Request request, TransportOptions options) {
    throw new UnsupportedOperationException("A blocking call would stall an event loop.");
  }

  @Override
  public void close() {
    closePools();
  }

  Future<Void> closePools() {
    return Future.join(mainPool.close(), bulkPool.close()).mapEmpty();
  }

  private RequestOptions toVertx(Request request, CallOptions call) {
    var query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (Map.Entry<String, String> parameter :
        Iterables.concat(request.queryParams().entrySet(), call.queryParameters().entrySet())) {
      query.add(parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8));
    }
    var options =
        new RequestOptions()
            .setMethod(HttpMethod.valueOf(request.method()))
            .setURI(settings.pathPrefix() + request.path() + query)
            .setConnectTimeout(call.timeout.toMillis())
            .setIdleTimeout(call.timeout.toMillis());
    request.headers().forEach(options::putHeader);
    settings.authorization().ifPresent(value -> options.putHeader("Authorization", value));
    return options;
  }

  /** All requests share the buffer that holds a newline, so no position may be moved. */
  private static Buffer join(Iterable<ByteBuffer> parts) {
    int size = 0;
    for (ByteBuffer part : parts) {
      size += part.remaining();
    }
    Buffer body = Buffer.buffer(size);
    for (ByteBuffer part : parts) {
      body.appendBytes(part.array(), part.arrayOffset() + part.position(), part.remaining());
    }
    return body;
  }

  private Future<Response> sendUnlessFenced(
      HttpClientRequest request, Buffer body, CallOptions call) {
    try {
      fence.run();
    } catch (Problem refused) {
      request.exceptionHandler(expected -> {}).reset();
      return Future.failedFuture(refused);
    }
    // The body must be asked for here, on the event loop. A step that the caller's thread adds to
    // the outer chain can come too late, and the body is then lost.
    return request.send(body).compose(response -> receive(response, call));
  }

  /**
   * A request's own timeout ends with the headers, but a peer can vanish in the middle of a body.
   */
  private Future<Response> receive(HttpClientResponse response, CallOptions call) {
    return response
        .body()
        .timeout(call.timeout)
        .onFailure(cut -> response.request().reset())
        .map(bytes -> read(response, bytes.getBytes(), call));
  }

  /**
   * Error statuses never reach the client. It would read an unfamiliar error, such as a proxy's, as
   * a successful reply of any type that has no required field.
   */
  private Response read(HttpClientResponse response, byte[] body, CallOptions call) {
    if (response.statusCode() / 100 != 2) {
      // Elasticsearch's own 413 has no body, and a proxy refuses in HTML.
      boolean json = body.length > 0 && body[0] == '{';
      JsonNode error =
          json ? Json.read(body).path("error") : new TextNode(response.statusMessage());
      throw new ErrorReply(response.statusCode(), error).asProblem();
    }
    call.warningListener.accept(response.headers().getAll("Warning"));
    return new BufferedResponse(
        server, response, BinaryData.of(body, response.getHeader("Content-Type")));
  }

  private static Problem asProblem(Throwable failure) {
    return failure instanceof Problem problem
        ? problem
        : new Problem(
            Problem.Code.STORAGE_FAILURE,
            "Elasticsearch did not answer: %s. Try again shortly.".formatted(failure.getMessage()),
            failure);
  }

  private record BufferedResponse(Node node, HttpClientResponse originalResponse, BinaryData body)
      implements Response {
    @Override
    public int statusCode() {
      return originalResponse.statusCode();
    }

    /**
     * The client refuses a reply that does not name its product, but a proxy may drop that header.
     * Stackroll tests the cluster at start-up instead.
     */
    @Override
    public @Nullable String header(String name) {
      return name.equals("X-Elastic-Product") ? "Elasticsearch" : originalResponse.getHeader(name);
    }

    @Override
    public List<String> headers(String name) {
      return originalResponse.headers().getAll(name);
    }

    @Override
    public void close() {}
  }
}
