package dev.stackroll.bus;

import dev.stackroll.http.Operations;
import dev.stackroll.model.Scope;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who listens over the bridge. While nobody does, it hears nothing itself, and so costs ingestion
 * nothing.
 */
final class Subscriptions {
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(3);

  private record Place(Connection connection, String address) {}

  /** Asks which projects a subscriber may read now. */
  private interface Authority {
    Future<Scope> scope();
  }

  private final Vertx vertx;
  private final Operations operations;
  private final MeterRegistry meters;
  private final Map<Place, Authority> current = new HashMap<>();
  private Future<?> periodicCheck = Future.succeededFuture();
  private @Nullable NoticeFeed feed;

  Subscriptions(Vertx vertx, Operations operations, MeterRegistry meters) {
    this.vertx = vertx;
    this.operations = operations;
    this.meters = meters;
    vertx.setPeriodic(
        CHECK_INTERVAL.toMillis(),
        tick -> {
          if (periodicCheck.isComplete()) {
            periodicCheck = checkAndSend(new FramedRound(List.of()));
          }
        });
  }

  /** Replaces the connection's earlier subscription to this address. */
  Future<?> add(Connection connection, String address, String token, @Nullable String projectId) {
    Authority authority = () -> operations.readableBy(token, projectId);
    return authority
        .scope()
        .onSuccess(
            scope -> {
              if (!connection.ended().isComplete()) {
                current.put(new Place(connection, address), authority);
                if (feed == null) {
                  feed = new NoticeFeed(vertx, meters, this::deliver);
                }
              }
            });
  }

  void remove(Connection connection, String address) {
    current.remove(new Place(connection, address));
    if (current.isEmpty() && feed != null) {
      feed.close();
      feed = null;
    }
  }

  private Future<?> deliver(List<PublicNotice> round) {
    return vertx.executeBlocking(() -> new FramedRound(round), false).compose(this::checkAndSend);
  }

  /** Every subscriber's access is checked first, also for a round with nothing in it. */
  private Future<?> checkAndSend(FramedRound round) {
    List<Future<?>> checks = new ArrayList<>();
    Map.copyOf(current)
        .forEach(
            (place, authority) ->
                checks.add(
                    authority
                        .scope()
                        .andThen(
                            access -> {
                              if (!authority.equals(current.get(place))) {
                                return;
                              }
                              if (access.succeeded()) {
                                send(
                                    place.connection(),
                                    round.framesFor(place.address(), access.result()));
                              } else {
                                end(place, access.cause());
                              }
                            })));
    return Future.join(checks).otherwiseEmpty();
  }

  private static void send(Connection connection, Buffer frames) {
    if (frames.length() > 0) {
      connection.write(frames);
    }
  }

  private void end(Place place, Throwable cause) {
    remove(place.connection(), place.address());
    place
        .connection()
        .write(OutboundFrames.error(place.address(), place.address(), CodedFailure.of(cause)));
  }
}
