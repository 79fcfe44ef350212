package dev.stackroll.model.bus;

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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * A private request-and-reply address, declared once for both sides. Requests, replies and failures
 * travel by reference, so they must be immutable. Several servers of one endpoint share its load.
 *
 * <p>A request that gets no answer is sent again until its timeout, and its handler still runs only
 * once. So a lost message costs a second or two, however long the step itself may take.
 *
 * @param name unique in the process
 */
public record Endpoint<Q, R>(String name, Duration timeout) {
  /** The request or reply of an endpoint that has nothing to say. */
  public enum Nothing {
    NOTHING
  }

  static final String PREFIX = "stackroll.internal.";

  private static final Duration ASK_AGAIN_AFTER = Duration.ofSeconds(2);

  /** Call once for each Vert.x instance, before any endpoint is used. */
  public static void registerCodec(Vertx vertx) {
    vertx.eventBus().registerDefaultCodec(Parcel.class, new ByReference());
  }

  /** The same endpoint at one of several numbered owners. */
  public Endpoint<Q, R> at(int owner) {
    return new Endpoint<>(name + "." + owner, timeout);
  }

  public Endpoint<Q, R> within(Duration otherTimeout) {
    return new Endpoint<>(name, otherTimeout);
  }

  public String address() {
    return PREFIX + name;
  }

  /** Fails as the handler failed, or with a storage failure if no answer came. */
  public Future<R> ask(Vertx vertx, Q request) {
    long deadline = System.nanoTime() + timeout.toNanos();
    return send(vertx, new Parcel(request), deadline)
        .recover(failure -> Future.failedFuture(unanswered(failure)))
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
              parcel.handleOnce(handler).onComplete(settled -> message.reply(parcel));
            })
        .completion();
  }

  private static boolean timedOut(Throwable failure) {
    return failure instanceof ReplyException reply && reply.failureType() == ReplyFailure.TIMEOUT;
  }

  private Throwable unanswered(Throwable failure) {
    if (!(failure instanceof ReplyException)) {
      return failure;
    }
    String why =
        timedOut(failure) ? "gave no answer in " + timeout.toSeconds() + " s" : "is not running";
    String message = "The server's '%s' step %s. Try again shortly.".formatted(name, why);
    return new Problem(Problem.Code.STORAGE_FAILURE, message, failure);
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

    <Q, R> Future<?> handleOnce(Function<Q, Future<R>> handler) {
      if (!handled.getAndSet(true)) {
        // Inside compose, a handler that throws still answers its caller.
        Future.succeededFuture((Q) request).compose(handler).onComplete(outcome);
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
