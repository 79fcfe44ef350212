package dev.stackroll.messaging;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.MessageCodec;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import io.vertx.core.internal.CloseFuture;
import io.vertx.core.internal.ContextInternal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A private request-and-reply address, which is declared once for both sides. Within a process,
 * requests, replies and failures travel by reference, so they must be immutable. Several verticles
 * that serve one endpoint share its load.
 *
 * @param name unique in the process
 * @param codec lets a cluster take the request to another node; null if it never leaves the process
 * @param owner the node that serves it, if that changes from term to term
 */
public record Endpoint<Q, R>(
    String name, Duration timeout, @Nullable RemoteCodec<Q, R> codec, @Nullable Owner owner) {
  /** Stands for a request or a reply that has no content. */
  public enum Nothing {
    NOTHING
  }

  public record Owner(String node, long term) {}

  /** A failure has this cause if no handler took the request, which therefore had no effect. */
  public static final class NotTaken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NotTaken() {
      super("The request was not taken", null, false, false);
    }
  }

  public static final String PREFIX = "stackroll.internal.";

  /** A step that outlives its verticle, such as a commit, has this long to answer. */
  private static final long UNDEPLOY_GRACE_SECONDS = 2;

  public Endpoint(String name, Duration timeout) {
    this(name, timeout, null, null);
  }

  public Endpoint(String name, Duration timeout, RemoteCodec<Q, R> codec) {
    this(name, timeout, codec, null);
  }

  public static boolean wasNotTaken(Throwable failure) {
    return failure.getCause() instanceof NotTaken;
  }

  /** Call this once for each Vert.x instance, before any endpoint is used. */
  public static void registerCodec(Vertx vertx) {
    vertx.eventBus().registerDefaultCodec(Exchange.class, new ByReferenceCodec());
  }

  /** Gives the endpoint of one numbered instance, such as a worker or a writer. */
  public Endpoint<Q, R> at(int number) {
    return new Endpoint<>(name + "." + number, timeout, codec, owner);
  }

  public Endpoint<Q, R> ownedBy(Owner other) {
    return new Endpoint<>(name + "@" + other.term(), timeout, codec, other);
  }

  public RemoteCodec<Q, R> requireCodec() {
    return requireNonNull(codec, name);
  }

  public Endpoint<Q, R> withTimeout(Duration otherTimeout) {
    return new Endpoint<>(name, otherTimeout, codec, owner);
  }

  public String address() {
    return PREFIX + name;
  }

  /** Fails as the handler failed, or with a storage failure if no answer came. */
  public Future<R> ask(Vertx vertx, Q request) {
    RemoteRouter router = codec == null ? null : RemoteRouter.of(vertx);
    return router == null ? askHere(vertx, request) : router.ask(this, request);
  }

  /** Asks every node. A node that has gone, or does not serve the endpoint yet, is left out. */
  public Future<List<R>> askAll(Vertx vertx, Q request) {
    RemoteRouter router = RemoteRouter.of(vertx);
    return router == null ? askHere(vertx, request).map(List::of) : router.askAll(this, request);
  }

  @SuppressWarnings("unchecked") // Both ends of an address use the same Endpoint, so types agree.
  public Future<R> askHere(Vertx vertx, Q request) {
    var options = new DeliveryOptions().setSendTimeout(timeout.toMillis()).setLocalOnly(true);
    var exchange = new Exchange(request, new AtomicBoolean(), Promise.promise());
    return vertx
        .eventBus()
        .request(address(), exchange, options)
        .recover(failure -> Future.failedFuture(explainSilence(exchange, failure)))
        .compose(reply -> (Future<R>) exchange.outcome().future());
  }

  /** Serves until the calling verticle is undeployed. */
  public Future<Void> serve(Vertx vertx, Function<Q, Future<R>> handler) {
    Set<Message<Exchange>> unanswered = ConcurrentHashMap.newKeySet();
    failAfterUndeploy(vertx, unanswered);
    Handler<Message<Exchange>> take =
        message -> {
          Exchange exchange = message.body();
          if (exchange.claim()) {
            unanswered.add(message);
            // Inside compose, a handler that throws still answers its caller.
            Future.succeededFuture(exchange.request())
                .compose(request -> callHandler(vertx, request, handler))
                .onComplete(exchange.outcome())
                .onComplete(
                    settled -> {
                      message.reply(exchange);
                      unanswered.remove(message);
                    });
          }
        };
    return vertx.eventBus().localConsumer(address(), take).completion();
  }

  /**
   * An undeployed verticle loses its timers and the replies that it waits for, so its handlers may
   * never answer. Their askers would then wait out the whole timeout, which can be an hour.
   */
  private static void failAfterUndeploy(Vertx vertx, Set<Message<Exchange>> unanswered) {
    Runnable failAll = () -> unanswered.forEach(message -> message.fail(0, "Undeployed"));
    var afterGrace = CompletableFuture.delayedExecutor(UNDEPLOY_GRACE_SECONDS, TimeUnit.SECONDS);
    // A consumer's end handler will not do, because a worker verticle may drop it as it stops.
    CloseFuture undeploying = ((ContextInternal) vertx.getOrCreateContext()).closeFuture();
    undeploying.add(
        closed -> {
          var unused = CompletableFuture.runAsync(failAll, afterGrace);
          closed.succeed();
        });
  }

  @SuppressWarnings("unchecked") // Both ends of an address use the same Endpoint, so types agree.
  private Future<Object> callHandler(Vertx vertx, Object request, Function<Q, Future<R>> handler) {
    return (Future<Object>)
        (request instanceof RemoteCodec.Encoded encoded
            ? requireCodec().answer(vertx, encoded, handler)
            : handler.apply((Q) request));
  }

  private Throwable explainSilence(Exchange exchange, Throwable failure) {
    if (!(failure instanceof ReplyException reply)) {
      return failure;
    }
    // The type of the failure cannot tell whether a handler ran, because Vert.x also reports a
    // timeout for a request that it discards while a verticle is being undeployed.
    if (exchange.claim()) {
      return failure("is not running", new NotTaken());
    }
    boolean timedOut = reply.failureType() == ReplyFailure.TIMEOUT;
    return failure(
        timedOut ? "gave no answer in " + timeout.toSeconds() + " s" : "is not running", failure);
  }

  public Problem failure(String why, @Nullable Throwable cause) {
    String message = "The server's '%s' step %s. Try again shortly.".formatted(name, why);
    return new Problem(Problem.Code.STORAGE_FAILURE, message, cause, null);
  }

  /**
   * Carries a request to its handler, and the outcome back.
   *
   * @param outcome has no context, so the asker continues on its own event loop
   */
  private record Exchange(Object request, AtomicBoolean claimed, Promise<Object> outcome) {
    /** Only the first caller wins: the handler, or an asker that gives up before it. */
    boolean claim() {
      return !claimed.getAndSet(true);
    }
  }

  private static final class ByReferenceCodec implements MessageCodec<Exchange, Exchange> {
    @Override
    public void encodeToWire(Buffer buffer, Exchange exchange) {
      throw new UnsupportedOperationException("Private endpoints stay inside one process");
    }

    @Override
    public Exchange decodeFromWire(int position, Buffer buffer) {
      throw new UnsupportedOperationException("Private endpoints stay inside one process");
    }

    @Override
    public Exchange transform(Exchange exchange) {
      return exchange;
    }

    @Override
    public String name() {
      return PREFIX + "exchange";
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }
}
