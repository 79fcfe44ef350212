package dev.stackroll.ingest;

import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.PostgresSettings;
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
    DeadLetters deadLetters) {

  static Wiring of(
      Vertx vertx,
      IngestionSettings settings,
      PostgresSettings postgres,
      EventIndex index,
      Clock clock,
      MeterRegistry meters) {
    var resources = Resources.open(vertx, settings, postgres);
    var backlog = new Backlog(settings.maxJournalBytes(), clock);
    var metrics = new IngestMetrics(meters, backlog);
    var deadLetters = new DeadLetters(resources, index, clock, metrics);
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
        deadLetters);
  }
}
