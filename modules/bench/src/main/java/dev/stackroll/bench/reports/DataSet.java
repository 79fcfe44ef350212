package dev.stackroll.bench.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Project;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.server.Stackroll;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** The {@link Audience}'s visits on each of the 730 days before today, through the write path. */
record DataSet(int events, LocalDate today) {
  static final int DAYS = 730;

  /** Few projects are in UTC, where days and months are easier to cover. */
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  static final String TIME = "365d";
  private static final int BATCH = 10_000;

  /** Little enough that the last flush ends within its time limit. */
  private static final int MAX_BACKLOG = 100_000;

  private static final int POLL_MILLIS = 50;

  Instant daysAgo(int days) {
    return today.minusDays(days).atStartOfDay(ZONE).toInstant();
  }

  /**
   * Events are handed over as parsed, so the time is that of the journal, the workers and the
   * stores.
   */
  void load(Stackroll stackroll, Project project) throws InterruptedException {
    var audience = new Audience();
    List<TrackedEvent> batch = new ArrayList<>();
    for (int made = 0; made < events; ) {
      List<TrackedEvent> visit =
          audience.visit(daysAgo(DAYS - (int) ((long) made * DAYS / events)));
      batch.addAll(visit.subList(0, Math.min(visit.size(), events - made)));
      made += visit.size();
      if (batch.size() >= BATCH || made >= events) {
        submit(stackroll.writePath(), project, batch);
        batch.clear();
        while (stackroll.writePath().backlog() > MAX_BACKLOG) {
          Thread.sleep(POLL_MILLIS);
        }
      }
    }
    stackroll.writePath().flush().await();
  }

  private static void submit(WritePath path, Project project, List<TrackedEvent> events) {
    Format parsed =
        (submission, reader, sink) -> {
          for (int i = 0; i < events.size(); i++) {
            sink.tracked(events.get(i), i);
          }
          return List.of();
        };
    path.submit(
            project,
            new Submission(new byte[0], null, UTF_8, Instant.now(), ZONE, null, null),
            null,
            parsed)
        .await();
  }
}
