package dev.stackroll.maintenance.automatic;

import com.google.common.base.Stopwatch;
import dev.stackroll.analytics.AnalyticsEndpoints;
import dev.stackroll.maintenance.BlockingJobQueue;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Hears which drill-downs are asked, and keeps the automatic rollups. Deploy exactly one. */
public final class AutomaticRollupsVerticle extends VerticleBase {
  /** The drill-downs of one screen come up in the same round, and so share one backfill. */
  private static final Duration ROUND_INTERVAL = Duration.ofSeconds(2);

  private static final Duration PRUNING_INTERVAL = Duration.ofHours(1);

  /** Measuring large rollups takes long, and must not crowd out their build or the queries. */
  private static final int REST_PER_PRUNING = 10;

  private final AutomaticRollups rollups;
  private final Clock clock;
  private final DrillDownTally tally = new DrillDownTally();
  private final BlockingJobQueue thread = new BlockingJobQueue("automatic-rollups");
  private final SerialJob rounds = new SerialJob("Keeping the automatic rollups", this::startRound);

  /** A project stays in here while it has a build, so that one that grows too large is stopped. */
  private final Set<Long> projectsToPrune = new HashSet<>();

  private Instant nextPruningOfAll = Instant.MIN;
  private final Stopwatch sincePruning = Stopwatch.createStarted();
  private Duration restAfterPruning = Duration.ZERO;

  public AutomaticRollupsVerticle(AutomaticRollups rollups, Clock clock) {
    this.rollups = rollups;
    this.clock = clock;
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(ROUND_INTERVAL.toMillis(), tick -> rounds.requestRun());
    return AnalyticsEndpoints.NOTE_DRILL_DOWNS.serve(
        vertx,
        query -> {
          tally.add(query, clock.instant());
          return Future.succeededFuture(Nothing.NOTHING);
        });
  }

  @Override
  public Future<?> stop() {
    rounds.stop();
    thread.stop();
    return Future.succeededFuture();
  }

  private Future<?> startRound() {
    DrillDownTally.News news = tally.takeNews();
    return thread.run(() -> runRound(news, clock.instant()));
  }

  private void runRound(DrillDownTally.News news, Instant now) {
    news.usedRollups()
        .asMap()
        .forEach((id, used) -> rollups.store().markUsed(id, used, now).await());
    if (!now.isBefore(nextPruningOfAll)) {
      projectsToPrune.addAll(rollups.store().projects().await());
      rollups.store().forgetEndedPauses(now).await();
      nextPruningOfAll = now.plus(PRUNING_INTERVAL);
    }
    for (long id : news.wishes().keySet()) {
      projectsToPrune.add(id);
      unlessDeleted(() -> rollups.grant(id, news.wishes().get(id), now));
    }
    if (sincePruning.elapsed().compareTo(restAfterPruning) >= 0) {
      Stopwatch pruning = Stopwatch.createStarted();
      prune(now);
      restAfterPruning = pruning.elapsed().multipliedBy(REST_PER_PRUNING);
      sincePruning.reset().start();
    }
  }

  private void prune(Instant now) {
    for (long id : List.copyOf(projectsToPrune)) {
      boolean wasBuilding = rollups.isBuilding(id);
      unlessDeleted(() -> rollups.prune(id, now));
      if (!wasBuilding) {
        projectsToPrune.remove(id);
      }
    }
  }

  private static void unlessDeleted(Runnable workOnProject) {
    try {
      workOnProject.run();
    } catch (Problem failure) {
      if (failure.code() != Problem.Code.NOT_FOUND) {
        throw failure;
      }
    }
  }
}
