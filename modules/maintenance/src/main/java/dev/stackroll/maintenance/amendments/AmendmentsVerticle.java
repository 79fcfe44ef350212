package dev.stackroll.maintenance.amendments;

import com.google.common.collect.Lists;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.maintenance.BlockingJobQueue;
import dev.stackroll.model.Event;
import dev.stackroll.model.formats.Uuids;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.EventEditor;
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
import java.util.Objects;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies waiting amendments, on a timer and on request. Deploy exactly one. */
public final class AmendmentsVerticle extends VerticleBase {

  private static final Logger LOG = LoggerFactory.getLogger(AmendmentsVerticle.class);
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  /** Each amendment brings a whole event, of up to a quarter of a megabyte, onto the heap. */
  private static final int EVENTS_PER_SEARCH = 50;

  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final Clock clock;
  private final AmendmentStore waiting;
  private final EventEditor edits;
  private final BlockingJobQueue thread = new BlockingJobQueue("amendments");
  private Future<Void> timedRun = Future.succeededFuture();

  public AmendmentsVerticle(
      Database database, Elasticsearch elasticsearch, WritePath writePath, Clock clock) {
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.clock = clock;
    waiting = new AmendmentStore(database, clock);
    edits = new EventEditor(elasticsearch);
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(INTERVAL.toMillis(), tick -> applyOnTimer());
    return AmendmentStore.APPLY.serve(vertx, nothing -> thread.run(this::applyAll).map(nothing));
  }

  @Override
  public Future<?> stop() {

    thread.stop();
    return Future.succeededFuture();
  }

  private void applyOnTimer() {
    if (timedRun.isComplete()) {
      timedRun = thread.run(this::applyAll);
      timedRun.onFailure(failure -> LOG.debug("Amendments wait for the next run", failure));
    }
  }

  private void applyAll() {
    long last = waiting.lastRevision().await();
    if (last == 0) {
      return;
    }
    // A replay would undo the edit, so only what has left the journal is edited.
    Instant flushedUpTo = clock.instant();
    writePath.flush().await();
    for (List<Amendment> page = waiting.page(0, last).await();
        !page.isEmpty();
        page = waiting.page(page.get(page.size() - 1).revision(), last).await()) {
      List<Amendment> done = new ArrayList<>();
      page.stream()
          .collect(Collectors.groupingBy(each -> List.of(each.projectId(), each.kind())))
          .values()
          .forEach(alike -> done.addAll(apply(alike, flushedUpTo)));
      waiting.remove(done).await();
    }
  }

  /** Applies amendments of one project and kind, and returns those that need wait no longer. */
  private List<Amendment> apply(List<Amendment> alike, Instant flushedUpTo) {
    List<Amendment> done = new ArrayList<>();
    boolean foundAny = false;
    for (List<Amendment> part : Lists.partition(alike, EVENTS_PER_SEARCH)) {
      Map<String, EventEditor.FoundEvent> eventsByTarget = findEvents(part, flushedUpTo);
      for (Amendment each : part) {
        EventEditor.FoundEvent event = eventsByTarget.get(each.target());
        foundAny |= event != null;
        boolean isDone =
            event == null
                ? each.receivedAt().plus(each.kind().maxWait).isBefore(flushedUpTo)
                : edits.replace(event, each.applyTo(event.stored().event())).await();
        if (isDone) {
          done.add(each);
        }
      }
    }
    if (foundAny) {
      elasticsearch.refresh(elasticsearch.names().events()).await();
    }
    return done;
  }

  private Map<String, EventEditor.FoundEvent> findEvents(
      List<Amendment> alike, Instant flushedUpTo) {
    boolean heartbeats = alike.get(0).kind() == Amendment.Kind.HEARTBEAT;
    List<String> targets = Lists.transform(alike, Amendment::target);
    Condition candidates =
        Condition.all(
            Condition.is(EventColumns.PROJECT, Long.toString(alike.get(0).projectId())),
            Condition.between(EventColumns.ARRIVAL, 0L, flushedUpTo.toEpochMilli()),
            heartbeats ? Condition.is(EventColumns.TYPE, "session") : Condition.always());
    Map<String, EventEditor.FoundEvent> found = new HashMap<>();
    if (heartbeats) {
      edits
          .findNewestBy(
              EventColumns.USER_HASH, Lists.transform(targets, Event::hashOfUser), candidates)
          .await()
          .forEach(each -> found.put(each.stored().event().identity(), each));
    }
    List<String> spellings =
        targets.stream().flatMap(each -> Uuids.spellings(each).stream()).toList();
    Map<String, EventEditor.FoundEvent> byReference = new HashMap<>();
    edits
        .findNewestBy(EventColumns.REFERENCE, spellings, candidates)
        .await()
        .forEach(each -> byReference.put(each.stored().event().referenceId(), each));
    for (String target : targets) {
      Uuids.spellings(target).stream()
          .map(byReference::get)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(event -> found.put(target, event));
    }
    return found;
  }
}
