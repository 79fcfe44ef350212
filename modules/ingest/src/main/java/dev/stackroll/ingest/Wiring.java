package dev.stackroll.ingest;

import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Membership;
import dev.stackroll.search.EventIndex;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.time.Clock;

/** What the edge and all workers share. Each part is immutable or thread-safe. */
record Wiring(
    Vertx vertx,
    IngestionSettings settings,
    Resources resources,
    AnalyticsRules rules,
    EventIndex index,
    Clock clock,
    Intake intake,
    Backlog backlog,
    IngestMetrics metrics,
    DeadLetters deadLetters,
    Membership membership) {

  static Wiring of(
      Vertx vertx,
      IngestionSettings settings,
      PostgresSettings postgres,
      EventIndex index,
      Clock clock,
      MeterRegistry meters) {
    return of(
        vertx,
        settings,
        postgres,
        index,
        clock,
        meters,
        Membership.alone(settings.workers(), settings.rollupWriters()));
  }

  static Wiring of(
      Vertx vertx,
      IngestionSettings settings,
      PostgresSettings postgres,
      EventIndex index,
      Clock clock,
      MeterRegistry meters,
      Membership membership) {
    var resources = Resources.open(vertx, settings, postgres);
    var backlog = new Backlog(settings.maxJournalBytes(), clock);
    var metrics = new IngestMetrics(meters, backlog);
    var deadLetters = new DeadLetters(vertx, membership, resources, index, clock, metrics);
    return new Wiring(
        vertx,
        settings,
        resources,
        new AnalyticsRules(resources.following()),
        index,
        clock,
        new Intake(Intake.MAX_BYTES),
        backlog,
        metrics,
        deadLetters,
        membership);
  }

  Layout layout() {
    return membership.layout();
  }
}
