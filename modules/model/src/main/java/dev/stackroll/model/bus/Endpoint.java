package dev.stackroll.model.bus;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.MessageCodec;
import io.vertx.core.eventbus.ReplyException;
import java.time.Duration;
import java.util.function.Function;

/**
 * A private request-and-reply address, declared once for both sides. Requests, replies and failures
 * travel by reference, so they must be immutable. Several servers of one endpoint share its load.
 *
 * @param name unique in the process
 */
public record Endpoint<Q, R>(String name, Duration timeout) {
  /** The request or reply of an endpoint that has nothing to say. */
  public enum Nothing {
    NOTHING
  }

  private static final String PREFIX = "stackroll.internal.";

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
    var options = new DeliveryOptions().setSendTimeout(timeout.toMillis()).setLocalOnly(true);
    return vertx
        .eventBus()
        .<Parcel>request(address(), new Parcel(Future.succeededFuture(request)), options)
        .recover(failure -> Future.failedFuture(unanswered(failure)))
        .compose(Endpoint::<R>open);
  }

  /** Serves until the calling verticle is undeployed. */
  public Future<Void> serve(Vertx vertx, Function<Q, Future<R>> handler) {
    return vertx
        .eventBus()
        .<Parcel>localConsumer(
            address(),
            message -> {
              // Inside compose, a handler that throws still answers its caller.
              Future<R> outcome = Endpoint.<Q>open(message).compose(handler);
              outcome.onComplete(
                  (result, failure) ->
                      message.reply(
                          new Parcel(
                              failure == null
                                  ? Future.succeededFuture(result)
                                  : Future.failedFuture(failure))));
            })
        .completion();
  }

  private Throwable unanswered(Throwable failure) {
    if (!(failure instanceof ReplyException reply)) {
      return failure;
    }
    String why =
        switch (reply.failureType()) {
          case TIMEOUT -> "gave no answer in " + timeout.toSeconds() + " s";
          default -> "is not running";
        };
    String message = "The server's '%s' step %s. Try again shortly.".formatted(name, why);
    return new Problem(Problem.Code.STORAGE_FAILURE, message, failure);
  }

  @SuppressWarnings("unchecked") // Both ends of an address use the same Endpoint, so types agree.
  private static <T> Future<T> open(Message<Parcel> message) {
    return (Future<T>) message.body().content();
  }

  /** Holds a settled future with no context, so that the reader goes on in its own. */
  private record Parcel(Future<?> content) {}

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
