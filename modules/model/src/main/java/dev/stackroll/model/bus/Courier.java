package dev.stackroll.model.bus;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Role;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.shareddata.LocalMap;
import io.vertx.core.shareddata.Shareable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes private requests and notices to the nodes that the leases name. No request waits for a node
 * that has lost its seat. Thread-safe.
 */
public final class Courier implements Shareable {
  private static final String KEY = Endpoint.PREFIX + "courier";

  /** A node may need this long to start what a new term gives it. */
  private static final Duration HANDOVER = Duration.ofSeconds(8);

  private static final Duration HANDOVER_PAUSE = Duration.ofMillis(100);
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

  /** A node that keeps its lease but is silent for this long is cut off from this one. */
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(10);

  private final Vertx vertx;
  private final Membership membership;
  private final AtomicLong calls = new AtomicLong();
  private final AtomicInteger queries = new AtomicInteger();

  private Courier(Vertx vertx, Membership membership) {
    this.vertx = vertx;
    this.membership = membership;
  }

  /** Until this is called, private addresses stay in the process, even on a clustered Vert.x. */
  public static void install(Vertx vertx, Membership membership) {
    installed(vertx).put(KEY, new Courier(vertx, membership));
  }

  static @Nullable Courier of(Vertx vertx) {
    return vertx.isClustered() ? installed(vertx).get(KEY) : null;
  }

  private static LocalMap<String, Courier> installed(Vertx vertx) {
    return vertx.sharedData().getLocalMap(KEY);
  }

  <Q, R> Future<R> ask(Endpoint<Q, R> endpoint, Q request) {
    return ask(endpoint, request, System.nanoTime() + HANDOVER.toNanos());
  }

  private <Q, R> Future<R> ask(Endpoint<Q, R> endpoint, Q request, long handoverEnds) {
    return Future.succeededFuture(endpoint)
        .map(this::nodeOf)
        .compose(
            node ->
                askNode(node, endpoint, request)
                    .recover(
                        failure -> {
                          // A read changes nothing, so another node can take it over.
                          boolean read = endpoint.requireWire().home() == Wire.Home.QUERY;
                          if (read && seatOf(node) == null) {
                            return ask(endpoint, request);
                          }
                          boolean unreached = failure.getCause() instanceof ReplyException;
                          return ((read && unreached) || isAwaited(endpoint, failure))
                                  && System.nanoTime() - handoverEnds < 0
                              ? vertx
                                  .timer(HANDOVER_PAUSE)
                                  .compose(paused -> ask(endpoint, request, handoverEnds))
                              : Future.failedFuture(failure);
                        }));
  }

  /** Whether nobody took the request, and somebody may yet come to. */
  private boolean isAwaited(Endpoint<?, ?> endpoint, Throwable failure) {
    Endpoint.Owner owner = endpoint.owner();
    return Endpoint.wasUntaken(failure)
        && (owner == null || owner.term() == membership.layout().term());
  }

  <Q, R> Future<List<R>> askAll(Endpoint<Q, R> endpoint, Q request) {
    List<Future<Optional<R>>> replies = new ArrayList<>();
    for (String node : membership.layout().seats().keySet()) {
      replies.add(
          askNode(node, endpoint, request)
              .map(Optional::of)
              .recover(
                  failure ->
                      seatOf(node) == null || Endpoint.wasUntaken(failure)
                          ? Future.succeededFuture(Optional.empty())
                          : Future.failedFuture(failure)));
    }
    return Future.join(replies)
        .map(all -> replies.stream().flatMap(reply -> reply.result().stream()).toList());
  }

  void tellOthers(String topic, String json) {
    Layout layout = membership.layout();
    for (String node : layout.seats().keySet()) {
      if (!node.equals(layout.self())) {
        vertx
            .eventBus()
            .send(
                Mailbox.addressOf(node),
                Buffer.buffer(json),
                new DeliveryOptions().addHeader(Mailbox.TELL, topic));
      }
    }
  }

  private String nodeOf(Endpoint<?, ?> endpoint) {
    Layout layout = membership.layout();
    return switch (endpoint.requireWire().home()) {
      case NAMED -> requireNonNull(endpoint.owner(), endpoint.name()).node();
      case DUTIES -> layout.dutyNode();
      case QUERY -> {
        layout.require(Role.QUERY);
        List<String> nodes = layout.queryNodes();
        yield nodes.contains(layout.self())
            ? layout.self()
            : nodes.get(Math.floorMod(queries.getAndIncrement(), nodes.size()));
      }
    };
  }

  private <Q, R> Future<R> askNode(String node, Endpoint<Q, R> endpoint, Q request) {
    if (seatOf(node) == null) {
      return Future.failedFuture(
          endpoint.failure("is on a node that has gone", new Endpoint.Untaken()));
    }
    if (node.equals(membership.layout().self())) {
      return new Call<R>(node, endpoint).await(endpoint.askHere(vertx, request));
    }
    Wire<Q, R> wire = endpoint.requireWire();
    return wire.encodeRequest(vertx, request)
        .compose(encoded -> new Call<Message<Buffer>>(node, endpoint).send(encoded))
        .compose(
            reply ->
                reply.headers().contains(Mailbox.FAILED)
                    ? Future.failedFuture(
                        Json.MAPPER
                            .convertValue(Json.read(reply.body().getBytes()), Mailbox.Failure.class)
                            .restore())
                    : wire.decodeReply(vertx, new Wire.Encoded(reply.body())));
  }

  private @Nullable Long seatOf(String node) {
    return membership.layout().seats().get(node);
  }

  /** One request, watched until it is answered. */
  private final class Call<T> {
    private final String id = membership.layout().self() + "/" + calls.incrementAndGet();
    private final String node;
    private final @Nullable Long seat;
    private final Endpoint<?, ?> endpoint;
    private final Promise<T> outcome = Promise.promise();
    private boolean probing;

    Call(String node, Endpoint<?, ?> endpoint) {
      this.node = node;
      this.seat = seatOf(node);
      this.endpoint = endpoint;
    }

    @SuppressWarnings("unchecked") // Only a call for a message is sent.
    Future<T> send(Wire.Encoded request) {
      long millis = endpoint.timeout().toMillis();
      var options =
          new DeliveryOptions()
              .setSendTimeout(millis)
              .addHeader(Mailbox.ASK, endpoint.name())
              .addHeader(Mailbox.CALL, id)
              .addHeader(Mailbox.TIMEOUT_MILLIS, Long.toString(millis));
      return await(
          (Future<T>)
              vertx
                  .eventBus()
                  .request(Mailbox.addressOf(node), request.json(), options)
                  .recover(failure -> Future.failedFuture(unreachable(failure))));
    }

    Future<T> await(Future<T> reply) {
      long watch = vertx.setPeriodic(WATCH_INTERVAL.toMillis(), tick -> watch());
      reply.onComplete(outcome::tryComplete, outcome::tryFail);
      return outcome.future().andThen(settled -> vertx.cancelTimer(watch));
    }

    private void watch() {
      if (seat == null || !seat.equals(seatOf(node))) {
        outcome.tryFail(endpoint.failure("was on a node that has gone", null));
      } else if (!probing && !node.equals(membership.layout().self())) {
        probe();
      }
    }

    /**
     * Messages between two nodes keep their order, so a call that is neither running nor answered
     * was lost.
     */
    private void probe() {
      probing = true;
      var options =
          new DeliveryOptions()
              .setSendTimeout(PROBE_TIMEOUT.toMillis())
              .addHeader(Mailbox.PROBE, id);
      vertx
          .eventBus()
          .<Boolean>request(Mailbox.addressOf(node), Buffer.buffer(), options)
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
