package dev.stackroll.http.live;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.stacks.LiveStack;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Notices;
import dev.stackroll.search.endpoints.CopierEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.MessageConsumer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the notices on the bus into messages for the sockets of one HTTP verticle, on whose event
 * loop it is used. With no socket it does not listen, and so costs ingestion nothing.
 */
public final class LiveFeed {
  private static final Logger LOG = LoggerFactory.getLogger(LiveFeed.class);

  private static final Duration PAUSE_BETWEEN_ROUNDS = Duration.ofSeconds(1);

  /** Collects what has changed in one project since its last live message. */
  private static final class ProjectChanges {
    private final long projectId;
    private final Map<String, Notices.ChangedStack> stacks = new LinkedHashMap<>();
    private boolean moreStacks;
    private boolean eventsCounted;

    ProjectChanges(long projectId) {
      this.projectId = projectId;
    }

    /** A stack's later state replaces its earlier one. */
    void add(Notices.ChangedStack stack) {
      if (stacks.size() < LiveMessage.MAX_STACKS || stacks.containsKey(stack.id())) {
        stacks.put(stack.id(), stack);
      } else {
        moreStacks = true;
      }
    }

    void eventsCounted() {
      eventsCounted = true;
    }

    String message() {
      List<LiveStack> changes = stacks.values().stream().map(LiveStack::of).toList();
      return ApiJson.text(
          new LiveMessage.Changes("changes", projectId, changes, moreStacks, eventsCounted));
    }
  }

  private final Vertx vertx;
  private final Set<LiveSocket> sockets = new HashSet<>();
  private List<MessageConsumer<String>> subscriptions = List.of();
  private Map<Long, ProjectChanges> pending = new HashMap<>();
  private boolean inRound;
  private boolean stopped;

  public LiveFeed(Vertx vertx) {
    this.vertx = vertx;
  }

  void add(LiveSocket socket) {
    if (sockets.isEmpty()) {
      subscribe();
    }
    sockets.add(socket);
    socket.closed().onComplete(closed -> remove(socket));
    if (stopped) {
      socket.closeForShutdown();
    } else {
      // The page reads when it is greeted, and must then see all that it was too late to hear of.
      refresh().onComplete(outcome -> socket.greet());
    }
  }

  public void stop() {
    stopped = true;
    List.copyOf(sockets).forEach(LiveSocket::closeForShutdown);
  }

  private void remove(LiveSocket socket) {
    sockets.remove(socket);
    if (sockets.isEmpty()) {
      subscriptions.forEach(MessageConsumer::unregister);
      pending.clear();
    }
  }

  private void subscribe() {
    subscriptions =
        List.of(
            Notices.NOTICES_LOST.subscribe(
                vertx, notice -> List.copyOf(sockets).forEach(LiveSocket::closeForMissedChanges)),
            Notices.STACKS_CHANGED.subscribe(
                vertx,
                notice -> {
                  notice.stacks().forEach(stack -> changesOf(stack.projectId()).add(stack));
                  startRound();
                }),
            Notices.FLUSHED.subscribe(
                vertx,
                notice -> {
                  notice.projectIds().forEach(id -> changesOf(id).eventsCounted());
                  startRound();
                }));
  }

  private ProjectChanges changesOf(long projectId) {
    return pending.computeIfAbsent(projectId, ProjectChanges::new);
  }

  /** What arrives from here on waits for the next round, since this refresh may miss it. */
  private void startRound() {
    if (inRound) {
      return;
    }
    pending.keySet().removeIf(id -> sockets.stream().noneMatch(socket -> socket.watches(id)));
    if (!pending.isEmpty()) {
      inRound = true;
      announce(ImmutableMap.copyOf(Maps.transformValues(pending, ProjectChanges::message)));
      pending = new HashMap<>();
    }
  }

  private void announce(Map<Long, String> messages) {
    refresh()
        .map(
            refreshed -> List.copyOf(sockets).stream().map(each -> each.deliver(messages)).toList())
        .compose(Future::join)
        .onFailure(failure -> LOG.debug("Changes cannot be read yet, and are held back", failure))
        .onComplete(
            outcome -> {
              if (!stopped) {
                vertx.setTimer(
                    PAUSE_BETWEEN_ROUNDS.toMillis(),
                    fired -> endRound(outcome.succeeded() ? Map.of() : messages));
              }
            });
  }

  private void endRound(Map<Long, String> unsent) {
    if (unsent.isEmpty() || sockets.isEmpty()) {
      inRound = false;
      startRound();
    } else {
      announce(unsent);
    }
  }

  private Future<?> refresh() {
    return CopierEndpoints.REFRESH.ask(vertx, Endpoint.Nothing.NOTHING);
  }
}
