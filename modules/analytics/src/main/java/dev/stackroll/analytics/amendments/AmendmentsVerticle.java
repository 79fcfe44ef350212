package dev.stackroll.analytics.amendments;

import com.google.common.collect.Lists;
import dev.stackroll.analytics.Chores;
import dev.stackroll.analytics.Services;
import dev.stackroll.catalog.Database;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Event;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.EventEdits;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies waiting amendments, on a timer and on request. Deploy exactly one. */
public final class AmendmentsVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(AmendmentsVerticle.class);
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final Clock clock;
  private final Amendments waiting;
  private final EventEdits edits;
  private final Chores passes = new Chores("amendments");
  private Future<Void> timed = Future.succeededFuture();

  // SHIM: use the other constructor.
  public AmendmentsVerticle(Services services) {
    this(services.database(), services.elasticsearch(), services.writePath(), services.clock());
  }

  public AmendmentsVerticle(
      Database database, Elasticsearch elasticsearch, WritePath writePath, Clock clock) {
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.clock = clock;
    waiting = new Amendments(database, clock);
    edits = new EventEdits(elasticsearch);
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(
        INTERVAL.toMillis(),
        tick -> {
          if (timed.isComplete()) {
            timed =
                passes
                    .run(this::applyAll)
                    .onFailure(failure -> LOG.debug("Amendments wait for the next pass", failure));
          }
        });
    return Amendments.APPLY.serve(vertx, nothing -> passes.run(this::applyAll).map(nothing));
  }

  @Override
  public Future<?> stop() {
    passes.stop();
    return Future.succeededFuture();
  }

  private void applyAll() {
    long last = waiting.lastRevision().await();
    if (last == 0) {
      return;
    }
    // A replay would undo the edit, so only what has left the journal is edited.
    Instant settled = clock.instant();
    writePath.flush().await();
    for (List<Amendment> page = waiting.page(0, last).await();
        !page.isEmpty();
        page = waiting.page(page.get(page.size() - 1).revision(), last).await()) {
      List<Amendment> done = new ArrayList<>();
      page.stream()
          .collect(Collectors.groupingBy(each -> List.of(each.projectId(), each.kind())))
          .values()
          .forEach(alike -> done.addAll(apply(alike, settled)));
      waiting.remove(done).await();
    }
  }

  /** Takes those of one project and kind, and gives the ones that need wait no longer. */
  private List<Amendment> apply(List<Amendment> alike, Instant settled) {
    boolean heartbeats = alike.get(0).kind() == Amendment.Kind.HEARTBEAT;
    List<String> targets = Lists.transform(alike, Amendment::target);
    Condition candidates =
        Condition.all(
            Condition.is(EventColumns.PROJECT, Long.toString(alike.get(0).projectId())),
            Condition.between(EventColumns.ARRIVAL, 0L, settled.toEpochMilli()),
            heartbeats ? Condition.is(EventColumns.TYPE, "session") : Condition.always());
    Map<String, EventEdits.Found> found = new HashMap<>();
    if (heartbeats) {
      edits
          .newestBy(EventColumns.USER_HASH, Lists.transform(targets, Event::hashOfUser), candidates)
          .await()
          .forEach(each -> found.put(each.stored().event().identity(), each));
    }
    edits
        .newestBy(EventColumns.REFERENCE, targets, candidates)
        .await()
        .forEach(each -> found.put(each.stored().event().referenceId(), each));
    List<Amendment> done = new ArrayList<>();
    boolean edited = false;
    for (Amendment each : alike) {
      EventEdits.Found event = found.get(each.target());
      edited |= event != null;
      if (event == null
          ? each.receivedAt()
              .plus(Duration.ofMinutes(each.kind().patienceMinutes))
              .isBefore(settled)
          : edits.replace(event, each.applyTo(event.stored().event())).await()) {
        done.add(each);
      }
    }
    if (edited) {
      elasticsearch.refresh(elasticsearch.names().events()).await();
    }
    return done;
  }
}
