package dev.stackroll.cluster.node;

import static java.util.Objects.requireNonNull;

import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.cluster.NodeRole;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.RemoteRouter;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes private requests and notices to the nodes that the {@link ClusterLayout} names. No request
 * waits for a node that has lost its seat. The class is thread-safe.
 */
final class ClusterRouter extends RemoteRouter {

  /** A node may need this long to start what a new term gives it. */
  private static final Duration MAX_HANDOVER_TIME = Duration.ofSeconds(8);

  private static final Duration HANDOVER_RETRY_DELAY = Duration.ofMillis(100);
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

  /** A node that keeps its lease but is silent for this long is cut off from this one. */
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(10);

  private final Vertx vertx;
  private final ClusterMembership membership;
  private final AtomicLong callCounter = new AtomicLong();
  private final AtomicInteger queryCounter = new AtomicInteger();

  ClusterRouter(Vertx vertx, ClusterMembership membership) {
    this.vertx = vertx;
    this.membership = membership;
  }

  @Override
  protected <Q, R> Future<R> ask(Endpoint<Q, R> endpoint, Q request) {
    return ask(endpoint, request, System.nanoTime() + MAX_HANDOVER_TIME.toNanos());
  }

  private <Q, R> Future<R> ask(Endpoint<Q, R> endpoint, Q request, long retryUntil) {
    return Future.succeededFuture(endpoint)
        .map(this::chooseNode)
        .compose(
            node ->
                askNode(node, endpoint, request)
                    .recover(failure -> retryIfSafe(node, endpoint, request, retryUntil, failure)));
  }

  private <Q, R> Future<R> retryIfSafe(
      String node, Endpoint<Q, R> endpoint, Q request, long retryUntil, Throwable failure) {
    // A read changes nothing, so it can be repeated even if it may have run.
    boolean isRead = endpoint.requireCodec().target() == RemoteCodec.Target.QUERY_NODE;
    if (isRead && seatOf(node) == null) {
      return ask(endpoint, request);
    }
    boolean isLostRead = isRead && failure.getCause() instanceof ReplyException;
    return (isLostRead || mayBeServedSoon(endpoint, failure)) && System.nanoTime() - retryUntil < 0
        ? vertx.timer(HANDOVER_RETRY_DELAY).compose(waited -> ask(endpoint, request, retryUntil))
        : Future.failedFuture(failure);
  }

  /** An endpoint of a past term will never be served again, but any other may still be starting. */
  private boolean mayBeServedSoon(Endpoint<?, ?> endpoint, Throwable failure) {
    Endpoint.Owner owner = endpoint.owner();
    return Endpoint.wasNotTaken(failure)
        && (owner == null || owner.term() == membership.layout().term());
  }

  @Override
  protected <Q, R> Future<List<R>> askAll(Endpoint<Q, R> endpoint, Q request) {
    List<Future<List<R>>> replies = new ArrayList<>();
    for (String node : membership.layout().seats().keySet()) {
      replies.add(
          askNode(node, endpoint, request)
              .map(List::of)
              .recover(failure -> skipIfAbsent(node, failure)));
    }
    return Future.join(replies)
        .map(all -> replies.stream().flatMap(reply -> reply.result().stream()).toList());
  }

  private <R> Future<List<R>> skipIfAbsent(String node, Throwable failure) {
    boolean absent = seatOf(node) == null || Endpoint.wasNotTaken(failure);
    return absent ? Future.succeededFuture(List.of()) : Future.failedFuture(failure);
  }

  @Override
  protected void publishToOthers(String topic, String json) {
    ClusterLayout layout = membership.layout();
    for (String node : layout.seats().keySet()) {
      if (!node.equals(layout.self())) {
        var options = new DeliveryOptions().addHeader(NodeInboxVerticle.TOPIC_HEADER, topic);
        vertx.eventBus().send(NodeInboxVerticle.addressOf(node), Buffer.buffer(json), options);
      }
    }
  }

  private String chooseNode(Endpoint<?, ?> endpoint) {
    ClusterLayout layout = membership.layout();
    return switch (endpoint.requireCodec().target()) {
      case NAMED_NODE -> requireNonNull(endpoint.owner(), endpoint.name()).node();
      case SINGLETON_NODE -> layout.singletonNode();
      case QUERY_NODE -> {
        layout.requireRole(NodeRole.QUERY);
        List<String> nodes = layout.queryNodes();
        yield nodes.contains(layout.self())
            ? layout.self()
            : nodes.get(Math.floorMod(queryCounter.getAndIncrement(), nodes.size()));
      }
    };
  }

  private <Q, R> Future<R> askNode(String node, Endpoint<Q, R> endpoint, Q request) {
    if (seatOf(node) == null) {
      return Future.failedFuture(
          endpoint.failure("is on a node that has gone", new Endpoint.NotTaken()));
    }
    if (node.equals(membership.layout().self())) {
      return new WatchedCall(node, endpoint).watch(endpoint.askHere(vertx, request));
    }
    RemoteCodec<Q, R> codec = endpoint.requireCodec();
    return codec
        .encodeRequest(vertx, request)
        .compose(encoded -> new WatchedCall(node, endpoint).send(encoded))
        .map(NodeInboxVerticle::bodyOrThrow)
        .compose(reply -> codec.decodeReply(vertx, reply));
  }

  private @Nullable Long seatOf(String node) {
    return membership.layout().seats().get(node);
  }

  /** A request that fails as soon as its node is gone or cut off, however long its timeout is. */
  private final class WatchedCall {
    private final String id = membership.layout().self() + "/" + callCounter.incrementAndGet();
    private final String node;
    private final @Nullable Long seat;
    private final Endpoint<?, ?> endpoint;

    private boolean probing;

    WatchedCall(String node, Endpoint<?, ?> endpoint) {
      this.node = node;
      this.seat = seatOf(node);
      this.endpoint = endpoint;
    }

    Future<Message<Buffer>> send(RemoteCodec.Encoded request) {
      long millis = endpoint.timeout().toMillis();
      var options =
          new DeliveryOptions()
              .setSendTimeout(millis)
              .addHeader(NodeInboxVerticle.ENDPOINT_HEADER, endpoint.name())
              .addHeader(NodeInboxVerticle.CALL_ID_HEADER, id)
              .addHeader(NodeInboxVerticle.TIMEOUT_HEADER, Long.toString(millis));
      return watch(
          vertx
              .eventBus()
              .<Buffer>request(NodeInboxVerticle.addressOf(node), request.json(), options)
              .recover(failure -> Future.failedFuture(unreachable(failure))));
    }

    <T> Future<T> watch(Future<T> reply) {
      Promise<T> outcome = Promise.promise();
      long timer = vertx.setPeriodic(WATCH_INTERVAL.toMillis(), tick -> checkNode(outcome));
      reply.onComplete(outcome::tryComplete, outcome::tryFail);
      return outcome.future().andThen(settled -> vertx.cancelTimer(timer));
    }

    private void checkNode(Promise<?> outcome) {
      if (seat == null || !seat.equals(seatOf(node))) {
        outcome.tryFail(endpoint.failure("was on a node that has gone", null));
      } else if (!probing && !node.equals(membership.layout().self())) {
        probe(outcome);
      }
    }

    /**
     * Asks the node whether it is still working on this call. Messages between two nodes keep their
     * order, so a call that is neither running nor answered was lost.
     */
    private void probe(Promise<?> outcome) {
      probing = true;
      var options =
          new DeliveryOptions()
              .setSendTimeout(PROBE_TIMEOUT.toMillis())
              .addHeader(NodeInboxVerticle.PROBE_HEADER, id);
      vertx
          .eventBus()
          .<Boolean>request(NodeInboxVerticle.addressOf(node), Buffer.buffer(), options)
          .onComplete(
              running -> {
                probing = false;
                if (!running.body()) {
                  outcome.tryFail(unreachable(null));
                }
              },
              failure -> outcome.tryFail(unreachable(failure)));
    }

    private Problem unreachable(@Nullable Throwable cause) {
      return endpoint.failure("is on a node that does not answer", cause);
    }
  }
}
