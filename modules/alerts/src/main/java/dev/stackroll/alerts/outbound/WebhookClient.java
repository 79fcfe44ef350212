package dev.stackroll.alerts.outbound;

import com.google.common.base.Throwables;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts a message, and only ever to an address that the policy has just allowed. Each post has a
 * connection of its own, which is closed at the reply's headers, so no body is read.
 */
public final class WebhookClient {
  private static final Logger LOG = LoggerFactory.getLogger(WebhookClient.class);
  private static final int MAX_REDIRECTS = 3;

  /** A 303 is not followed, because it asks for a GET, which would lose the message. */
  private static final Set<Integer> REDIRECT_STATUSES = Set.of(301, 302, 307, 308);

  /** This is shorter than an attempt, to leave time for a host's other addresses. */
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  /** Finds every address of a host's name. */
  public interface HostResolver {
    Future<List<InetAddress>> resolve(String name);

    /** The system's lookups block, so they get threads that nothing else waits for. */
    static HostResolver system(Vertx vertx, int threads) {
      WorkerExecutor lookups = vertx.createSharedWorkerExecutor("stackroll-alerts-names", threads);
      return name -> lookups.executeBlocking(() -> List.of(InetAddress.getAllByName(name)), false);
    }
  }

  private final HttpClientAgent client;
  private final WebhookAddressPolicy policy;
  private final HostResolver resolver;
  private final Duration attemptTimeout;

  public WebhookClient(
      Vertx vertx,
      HttpClientOptions tls,
      WebhookAddressPolicy policy,
      HostResolver resolver,
      Duration attemptTimeout) {
    client = vertx.createHttpClient(tls.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis()));
    this.policy = policy;
    this.resolver = resolver;
    this.attemptTimeout = attemptTimeout;
  }

  /** The future never fails, because a failure is an outcome too. */
  public Future<AttemptOutcome> post(
      WebhookTarget target, Map<String, String> headers, byte[] body) {
    var attempt = new Attempt(headers, body);
    return Future.succeededFuture(target)
        .compose(attempt::post)
        .otherwise(failure -> AttemptOutcome.unanswered(explain(failure)));
  }

  /** An exception's own message is not shown: it can quote the reply or name an inner address. */
  private String explain(Throwable failure) {
    LOG.debug("A webhook was not reached", failure);
    if (failure instanceof Problem refusal) {
      return refusal.getMessage();
    }
    if (failure instanceof TimeoutException) {
      return "The target did not answer within %d s.".formatted(attemptTimeout.toSeconds());
    }
    if (failure instanceof UnknownHostException) {
      return "The host's name could not be resolved. Check the URL.";
    }
    if (Throwables.getCausalChain(failure).stream().anyMatch(SSLException.class::isInstance)) {
      return "The TLS handshake failed. The target needs a trusted certificate for its name.";
    }
    return failure instanceof SocketException
        ? "The connection failed. Check the URL's host and port."
        : "The target closed the connection, or did not answer in HTTP.";
  }

  private final class Attempt {
    private final Map<String, String> headers;
    private final byte[] body;
    private final long deadline = System.nanoTime() + attemptTimeout.toNanos();
    private int redirects;

    Attempt(Map<String, String> headers, byte[] body) {
      this.headers = headers;
      this.body = body;
    }

    Future<AttemptOutcome> post(WebhookTarget target) {
      return byDeadline(resolve(target))
          .map(this::requireAllowed)
          .compose(addresses -> connect(target, addresses))
          .compose(connection -> send(connection, target))
          .compose(reply -> followRedirect(target, reply));
    }

    private Future<List<InetAddress>> resolve(WebhookTarget target) {
      return target
          .address()
          .map(address -> Future.succeededFuture(List.of(address)))
          .orElseGet(() -> resolver.resolve(target.host()));
    }

    private List<InetAddress> requireAllowed(List<InetAddress> addresses) {
      policy.requireAllowed(redirects == 0 ? "The URL" : "A redirect", addresses);
      return addresses;
    }

    /** The host's name goes into the request and the TLS handshake, but is not resolved again. */
    private Future<HttpClientConnection> connect(
        WebhookTarget target, List<InetAddress> addresses) {
      var server = new InetSocketAddress(addresses.get(0), target.port());
      Future<HttpClientConnection> connecting =
          client.connect(
              new HttpConnectOptions()
                  .setServer(SocketAddress.inetSocketAddress(server))
                  .setHost(target.host())
                  .setPort(target.port())
                  .setSsl(target.secure()));
      List<InetAddress> others = addresses.subList(1, addresses.size());
      return byDeadline(connecting)
          .onFailure(failure -> connecting.onSuccess(HttpClientConnection::close))
          .recover(
              failure ->
                  failure instanceof SocketException && !others.isEmpty()
                      ? connect(target, others)
                      : Future.failedFuture(failure));
    }

    private Future<HttpClientResponse> send(HttpClientConnection connection, WebhookTarget target) {
      var options =
          new RequestOptions()
              .setMethod(HttpMethod.POST)
              .setURI(target.requestUri())
              .setHeaders(MultiMap.caseInsensitiveMultiMap().addAll(headers));
      connection.exceptionHandler(Attempt::ignore);
      return byDeadline(
              connection.request(options).compose(request -> request.send(Buffer.buffer(body))))
          .onSuccess(reply -> reply.exceptionHandler(Attempt::ignore))
          .andThen(outcome -> connection.close());
    }

    private Future<AttemptOutcome> followRedirect(WebhookTarget from, HttpClientResponse reply) {
      int status = reply.statusCode();
      String location = reply.getHeader(HttpHeaders.LOCATION);
      if (!REDIRECT_STATUSES.contains(status) || location == null) {
        return Future.succeededFuture(
            AttemptOutcome.answered(status, reply.getHeader(HttpHeaders.RETRY_AFTER)));
      }
      Optional<WebhookTarget> next = from.redirect(location);
      if (next.isPresent() && ++redirects <= MAX_REDIRECTS) {
        return post(next.get());
      }
      String error =
          next.isPresent()
              ? "The target redirects more than %d times.".formatted(MAX_REDIRECTS)
              : "The target redirects to a URL that is unusable, or less secure.";
      return Future.succeededFuture(
          new AttemptOutcome(status, error + " Use the final URL.", null));
    }

    private <T> Future<T> byDeadline(Future<T> step) {
      return step.timeout(Math.max(1, deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
    }

    /** Such a failure is either in the attempt's outcome already, or comes of closing early. */
    private static void ignore(Throwable failure) {
      LOG.trace("A webhook's connection ended", failure);
    }
  }
}
