package dev.stackroll.model.bus;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.MessageCodec;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A private request-and-reply address, declared once for both sides. Requests, replies and failures
 * travel by reference, so they must be immutable. Several servers of one endpoint share its load.
 *
 * <p>A request that gets no answer is sent again until its timeout, and its handler still runs only
 * once. So a lost message costs a second or two, however long the step itself may take.
 *
 * <p>In a cluster, one with a {@link Wire} is asked on whichever node serves it.
 *
 * @param name unique in the process
 * @param wire null if it never leaves the process
 * @param owner who serves it, where that depends on the term
 */
public record Endpoint<Q, R>(
    String name, Duration timeout, @Nullable Wire<Q, R> wire, @Nullable Owner owner) {
  /** The request or reply of an endpoint that has nothing to say. */
  public enum Nothing {
    NOTHING
  }

  /** A node in one term. */
  public record Owner(String node, long term) {}

  /** The cause of a failure that came before the request had any effect. */
  public static final class Untaken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Untaken() {
      super("The request was not taken", null, false, false);
    }
  }

  static final String PREFIX = "stackroll.internal.";

  private static final Duration ASK_AGAIN_AFTER = Duration.ofSeconds(2);

  public Endpoint(String name, Duration timeout) {
    this(name, timeout, null, null);
  }

  public Endpoint(String name, Duration timeout, Wire<Q, R> wire) {
    this(name, timeout, wire, null);
  }

  /** Whether the request is sure to have had no effect, since nobody was there to take it. */
  public static boolean wasUntaken(Throwable failure) {
    return failure.getCause() instanceof Untaken;
  }

  /** Call once for each Vert.x instance, before any endpoint is used. */
  public static void registerCodec(Vertx vertx) {
    vertx.eventBus().registerDefaultCodec(Parcel.class, new ByReference());
  }

  /** The same endpoint at one of several numbered owners. */
  public Endpoint<Q, R> at(int number) {
    return new Endpoint<>(name + "." + number, timeout, wire, owner);
  }

  Endpoint<Q, R> on(Owner other) {
    return new Endpoint<>(name + "@" + other.term(), timeout, wire, other);
  }

  Wire<Q, R> requireWire() {
    return requireNonNull(wire, name);
  }

  public Endpoint<Q, R> within(Duration otherTimeout) {
    return new Endpoint<>(name, otherTimeout, wire, owner);
  }

  public String address() {
    return PREFIX + name;
  }

  /** Fails as the handler failed, or with a storage failure if no answer came. */
  public Future<R> ask(Vertx vertx, Q request) {
    Courier courier = wire == null ? null : Courier.of(vertx);
    return courier == null ? askHere(vertx, request) : courier.ask(this, request);
  }

  /** Asks on every node. One that has gone, or does not serve it yet, is left out. */
  public Future<List<R>> askAll(Vertx vertx, Q request) {
    Courier courier = Courier.of(vertx);
    return courier == null ? askHere(vertx, request).map(List::of) : courier.askAll(this, request);
  }

  Future<R> askHere(Vertx vertx, Q request) {
    var parcel = new Parcel(request);
    long deadline = System.nanoTime() + timeout.toNanos();
    return send(vertx, parcel, deadline)
        .recover(failure -> Future.failedFuture(unanswered(parcel, failure)))
        .compose(reply -> reply.body().<R>outcome());
  }

  private Future<Message<Parcel>> send(Vertx vertx, Parcel parcel, long deadline) {
    long millisLeft = Math.max(1, NANOSECONDS.toMillis(deadline - System.nanoTime()));
    long patience = Math.min(millisLeft, ASK_AGAIN_AFTER.toMillis());
    var options = new DeliveryOptions().setSendTimeout(patience).setLocalOnly(true);
    return vertx
        .eventBus()
        .<Parcel>request(address(), parcel, options)
        .recover(
            failure ->
                timedOut(failure) && patience < millisLeft
                    ? send(vertx, parcel, deadline)
                    : Future.failedFuture(failure));
  }

  /** Serves until the calling verticle is undeployed. */
  public Future<Void> serve(Vertx vertx, Function<Q, Future<R>> handler) {
    return vertx
        .eventBus()
        .<Parcel>localConsumer(
            address(),
            message -> {
              Parcel parcel = message.body();
              parcel
                  .handleOnce(request -> handle(vertx, request, handler))
                  .onComplete(settled -> message.reply(parcel));
            })
        .completion();
  }

  @SuppressWarnings("unchecked") // Both ends of an address use the same Endpoint, so types agree.
  private Future<Object> handle(Vertx vertx, Object request, Function<Q, Future<R>> handler) {
    Future<?> reply =
        request instanceof Wire.Encoded encoded
            ? requireWire().answer(vertx, encoded, handler)
            : handler.apply((Q) request);
    return (Future<Object>) reply;
  }

  private static boolean timedOut(Throwable failure) {
    return failure instanceof ReplyException reply && reply.failureType() == ReplyFailure.TIMEOUT;
  }

  private Throwable unanswered(Parcel parcel, Throwable failure) {
    if (!(failure instanceof ReplyException)) {
      return failure;
    }
    String why =
        timedOut(failure) ? "gave no answer in " + timeout.toSeconds() + " s" : "is not running";
    // Marking it keeps an earlier sending, which may still be queued, from being handled after all.
    return failure(
        why, timedOut(failure) || parcel.handled.getAndSet(true) ? failure : new Untaken());
  }

  Problem failure(String why, @Nullable Throwable cause) {
    String message = "The server's '%s' step %s. Try again shortly.".formatted(name, why);
    return new Problem(Problem.Code.STORAGE_FAILURE, message, cause, null);
  }

  /** One request and its outcome. Every sending of the request, and every reply, carries it. */
  @SuppressWarnings("unchecked") // Both ends of an address use the same Endpoint, so types agree.
  private static final class Parcel {
    private final Object request;
    private final AtomicBoolean handled = new AtomicBoolean();

    /** Has no context, so that the asker goes on in its own. */
    private final Promise<Object> outcome = Promise.promise();

    Parcel(Object request) {
      this.request = request;
    }

    Future<?> handleOnce(Function<Object, Future<Object>> handler) {
      if (!handled.getAndSet(true)) {
        // Inside compose, a handler that throws still answers its caller.
        Future.succeededFuture(request).compose(handler).onComplete(outcome);
      }
      return outcome.future();
    }

    <R> Future<R> outcome() {
      return (Future<R>) outcome.future();
    }
  }

  private static final class ByReference implements MessageCodec<Parcel, Parcel> {
    @Override
    public void encodeToWire(Buffer buffer, Parcel parcel) {
      throw new UnsupportedOperationException("Private endpoints stay inside one process");
    }

    @Override
    public Parcel decodeFromWire(int position, Buffer buffer) {
      throw new UnsupportedOperationException("Private endpoints stay inside one process");
    }

    @Override
    public Parcel transform(Parcel parcel) {
      return parcel;
    }

    @Override
    public String name() {
      return PREFIX + "parcel";
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }
}
