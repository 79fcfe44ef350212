package dev.stackroll.model.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one address at which other nodes reach this one. It passes their requests and notices on to
 * the private addresses, which stay local.
 */
public final class Mailbox extends VerticleBase {
  private static final String ADDRESS = Endpoint.PREFIX + "node.";

  /**
   * Each of these headers makes a kind of message, and holds an endpoint's or a topic's name, or a
   * call's id.
   */
  static final String ASK = "ask";

  static final String TELL = "tell";
  static final String PROBE = "probe";

  static final String CALL = "call";
  static final String TIMEOUT_MILLIS = "timeout";
  static final String FAILED = "failed";

  private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);

  /** Each sender bounds only its own posts. A single request may be larger. */
  private static final long MAX_HELD_BYTES = 64L << 20;

  /** Only posts are refused. Flushes and heartbeats have their own bounds, and must get through. */
  private static final String POSTS = "worker.accept";

  /** A failure as it travels. One with no code is a bug. */
  record Failure(
      Problem.@Nullable Code code, String message, @Nullable Integer position, boolean untaken) {
    static Failure of(Throwable failure) {
      return failure instanceof Problem problem
          ? new Failure(
              problem.code(),
              problem.getMessage(),
              problem.position(),
              Endpoint.wasUntaken(failure))
          : new Failure(null, failure.toString(), null, false);
    }

    RuntimeException restore() {
      return code == null
          ? new IllegalStateException(
              "Another node failed, and has the details in its log: " + message)
          : new Problem(code, message, untaken ? new Endpoint.Untaken() : null, position);
    }
  }

  private final String node;
  private final Set<String> running = new HashSet<>();
  private long heldBytes;

  public Mailbox(String node) {
    this.node = node;
  }

  /** Whose mailbox this is the address of, if anybody's. */
  public static Optional<String> nodeAt(String address) {
    return address.startsWith(ADDRESS)
        ? Optional.of(address.substring(ADDRESS.length()))
        : Optional.empty();
  }

  public static boolean isPrivate(String address) {
    return address.startsWith(Endpoint.PREFIX);
  }

  static String addressOf(String node) {
    return ADDRESS + node;
  }

  @Override
  public Future<?> start() {
    return vertx.eventBus().<Buffer>consumer(addressOf(node), this::receive).completion();
  }

  private void receive(Message<Buffer> message) {
    MultiMap headers = message.headers();
    if (headers.contains(PROBE)) {
      message.reply(running.contains(headers.get(PROBE)));
    } else if (headers.contains(TELL)) {
      Topic.publishHere(vertx, headers.get(TELL), message.body().toString(UTF_8));
    } else if (heldBytes >= MAX_HELD_BYTES && headers.get(ASK).startsWith(POSTS)) {
      fail(
          message,
          new Problem(
              Problem.Code.STORAGE_FAILURE,
              "A node has too many requests from the others. Try again shortly."));
    } else {
      answer(message);
    }
  }

  private void answer(Message<Buffer> message) {
    MultiMap headers = message.headers();
    String call = headers.get(CALL);
    int bytes = message.body().length();
    Duration timeout = Duration.ofMillis(Long.parseLong(headers.get(TIMEOUT_MILLIS)));
    running.add(call);
    heldBytes += bytes;
    new Endpoint<Wire.Encoded, Wire.Encoded>(headers.get(ASK), timeout)
        .askHere(vertx, new Wire.Encoded(message.body()))
        .onComplete(reply -> message.reply(reply.json()), failure -> fail(message, failure))
        .onComplete(
            answered -> {
              running.remove(call);
              heldBytes -= bytes;
            });
  }

  private static void fail(Message<Buffer> message, Throwable failure) {
    if (!(failure instanceof Problem)) {
      LOG.error("A request from another node failed", failure);
    }
    message.reply(
        Buffer.buffer(Json.bytes(Failure.of(failure))),
        new DeliveryOptions().addHeader(FAILED, "true"));
  }
}
