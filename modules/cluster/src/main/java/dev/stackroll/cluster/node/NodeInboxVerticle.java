package dev.stackroll.cluster.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.Topic;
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
final class NodeInboxVerticle extends VerticleBase {
  private static final String ADDRESS_PREFIX = Endpoint.PREFIX + "node.";

  /** One of the first three headers says whether a message is a request, a notice or a probe. */
  static final String ENDPOINT_HEADER = "ask";

  static final String TOPIC_HEADER = "tell";
  static final String PROBE_HEADER = "probe";

  static final String CALL_ID_HEADER = "call";
  static final String TIMEOUT_HEADER = "timeout";
  private static final String FAILED_HEADER = "failed";

  private static final Logger LOG = LoggerFactory.getLogger(NodeInboxVerticle.class);

  /** Each sender bounds only its own posts, so their sum is bounded here. */
  private static final long MAX_HELD_BYTES = 64L << 20;

  /** Only posts are refused. Flushes and heartbeats have their own bounds, and must get through. */
  private static final String POST_ENDPOINT = "worker.accept";

  /** The JSON form of a failure. One without a code stands for a bug. */
  private record RemoteFailure(
      Problem.@Nullable Code code, String message, @Nullable Integer position, boolean untaken) {
    static RemoteFailure of(Throwable failure) {
      boolean untaken = Endpoint.wasNotTaken(failure);
      return failure instanceof Problem problem
          ? new RemoteFailure(problem.code(), problem.getMessage(), problem.position(), untaken)
          : new RemoteFailure(null, failure.toString(), null, false);
    }

    RuntimeException toException() {
      return code == null
          ? new IllegalStateException(
              "Another node failed, and has the details in its log: " + message)
          : new Problem(code, message, untaken ? new Endpoint.NotTaken() : null, position);
    }
  }

  private final String node;
  private final Set<String> runningCalls = new HashSet<>();
  private long heldBytes;

  NodeInboxVerticle(String node) {
    this.node = node;
  }

  /** Gives the node whose inbox has this address, or nothing for any other address. */
  static Optional<String> nodeAt(String address) {
    return address.startsWith(ADDRESS_PREFIX)
        ? Optional.of(address.substring(ADDRESS_PREFIX.length()))
        : Optional.empty();
  }

  static boolean isPrivate(String address) {
    return address.startsWith(Endpoint.PREFIX);
  }

  static String addressOf(String node) {
    return ADDRESS_PREFIX + node;
  }

  static RemoteCodec.Encoded bodyOrThrow(Message<Buffer> reply) {
    if (reply.headers().contains(FAILED_HEADER)) {
      throw Json.read(reply.body().toString(), RemoteFailure.class).toException();
    }
    return new RemoteCodec.Encoded(reply.body());
  }

  @Override
  public Future<?> start() {
    return vertx.eventBus().<Buffer>consumer(addressOf(node), this::receive).completion();
  }

  private void receive(Message<Buffer> message) {
    MultiMap headers = message.headers();
    if (headers.contains(PROBE_HEADER)) {
      message.reply(runningCalls.contains(headers.get(PROBE_HEADER)));
    } else if (headers.contains(TOPIC_HEADER)) {
      Topic.publishHere(vertx, headers.get(TOPIC_HEADER), message.body().toString(UTF_8));
    } else if (heldBytes >= MAX_HELD_BYTES
        && headers.get(ENDPOINT_HEADER).startsWith(POST_ENDPOINT)) {
      String why = "A node has too many requests from the others. Try again shortly.";
      fail(message, new Problem(Problem.Code.STORAGE_FAILURE, why));
    } else {
      answer(message);
    }
  }

  private void answer(Message<Buffer> message) {
    MultiMap headers = message.headers();
    String call = headers.get(CALL_ID_HEADER);
    int bytes = message.body().length();
    Duration timeout = Duration.ofMillis(Long.parseLong(headers.get(TIMEOUT_HEADER)));
    runningCalls.add(call);
    heldBytes += bytes;
    new Endpoint<RemoteCodec.Encoded, RemoteCodec.Encoded>(headers.get(ENDPOINT_HEADER), timeout)
        .askHere(vertx, new RemoteCodec.Encoded(message.body()))
        .onComplete(reply -> message.reply(reply.json()), failure -> fail(message, failure))
        .onComplete(
            answered -> {
              runningCalls.remove(call);
              heldBytes -= bytes;
            });
  }

  private static void fail(Message<Buffer> message, Throwable failure) {
    if (!(failure instanceof Problem)) {
      LOG.error("A request from another node failed", failure);
    }
    Buffer json = Buffer.buffer(Json.bytes(RemoteFailure.of(failure)));
    message.reply(json, new DeliveryOptions().addHeader(FAILED_HEADER, "true"));
  }
}
