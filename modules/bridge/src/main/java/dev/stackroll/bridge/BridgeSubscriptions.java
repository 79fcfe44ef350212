package dev.stackroll.bridge;

import dev.stackroll.model.ProjectScope;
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
 * Sends notices to those who listen over the bridge. While nobody does, it hears nothing itself,
 * and so costs ingestion nothing.
 */
final class BridgeSubscriptions {
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(3);

  private record Subscriber(BridgeConnection connection, String address) {}

  /** Asks which projects a subscriber may read now. */
  private interface ReadableProjects {
    Future<ProjectScope> scope();
  }

  private final Vertx vertx;
  private final BusOperations operations;
  private final MeterRegistry meters;
  private final Map<Subscriber, ReadableProjects> subscribers = new HashMap<>();
  private Future<?> periodicCheck = Future.succeededFuture();
  private @Nullable NoticeFeed feed;

  BridgeSubscriptions(Vertx vertx, BusOperations operations, MeterRegistry meters) {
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
  Future<?> add(
      BridgeConnection connection, String address, String token, @Nullable String projectId) {
    ReadableProjects readable = () -> operations.readableBy(token, projectId);
    return readable
        .scope()
        .onSuccess(
            scope -> {
              if (!connection.ended().isComplete()) {
                subscribers.put(new Subscriber(connection, address), readable);
                if (feed == null) {
                  feed = new NoticeFeed(vertx, meters, this::deliver);
                }
              }
            });
  }

  void remove(BridgeConnection connection, String address) {
    subscribers.remove(new Subscriber(connection, address));
    if (subscribers.isEmpty() && feed != null) {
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
    Map.copyOf(subscribers)
        .forEach((subscriber, readable) -> checks.add(checkAndSend(subscriber, readable, round)));
    return Future.join(checks).otherwiseEmpty();
  }

  private Future<?> checkAndSend(
      Subscriber subscriber, ReadableProjects readable, FramedRound round) {
    return readable
        .scope()
        .andThen(
            access -> {
              // The subscription may have ended, or been replaced, during the check.
              if (!readable.equals(subscribers.get(subscriber))) {
                return;
              }
              if (access.failed()) {
                end(subscriber, access.cause());
                return;
              }
              Buffer frames = round.framesFor(subscriber.address(), access.result());
              if (frames.length() > 0) {
                subscriber.connection().write(frames);
              }
            });
  }

  private void end(Subscriber subscriber, Throwable cause) {
    String address = subscriber.address();
    remove(subscriber.connection(), address);
    subscriber.connection().write(OutboundFrames.error(address, address, CodedFailure.of(cause)));
  }
}
