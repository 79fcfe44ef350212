package dev.stackroll.bench.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.bench.ZipfDistribution;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.server.Stackroll;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Loads the {@link SiteAudience}'s sessions on each of some days before today.
 *
 * @param events counts only the tracked events
 * @param errorShare is the share of sessions that meet one of the {@link #STACKS}
 */
record ReportsDataSet(int events, int days, double errorShare, LocalDate today) {
  /** Few projects are in UTC, where days and months are easier to cover. */
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  static final int STACKS = 200;
  private static final int EVENTS_PER_POST = 10_000;

  /** The backlog stays so small that the last flush ends within its time limit. */
  private static final int MAX_BACKLOG = 100_000;

  private static final int POLL_MILLIS = 50;

  Instant daysAgo(int count) {
    return today.minusDays(count).atStartOfDay(ZONE).toInstant();
  }

  /** Tracked events are handed over already parsed, so parsing adds nothing to the time. */
  void load(Stackroll stackroll, Project project) throws InterruptedException {
    var audience = new SiteAudience();
    RandomGenerator random = new SplittableRandom(2);
    var stacks = new ZipfDistribution(STACKS, 1);
    List<TrackedEvent> batch = new ArrayList<>();
    ArrayNode errors = Json.array();
    for (int made = 0; made < events; ) {
      List<TrackedEvent> session =
          audience.nextSession(daysAgo(days - (int) ((long) made * days / events)));
      batch.addAll(session.subList(0, Math.min(session.size(), events - made)));
      made += session.size();
      if (random.nextDouble() < errorShare) {
        errors.add(errorAfter(session.get(random.nextInt(session.size())), stacks.draw(random)));
      }
      if (batch.size() >= EVENTS_PER_POST || made >= events) {
        submit(stackroll, project, new byte[0], asParsed(batch));
        if (!errors.isEmpty()) {
          submit(stackroll, project, Json.bytes(errors), PostFormat.EXCEPTIONLESS);
        }
        batch.clear();
        errors.removeAll();
        while (stackroll.writePath().backlog() > MAX_BACKLOG) {
          Thread.sleep(POLL_MILLIS);
        }
      }
    }
    stackroll.writePath().flush().await();
  }

  private static ObjectNode errorAfter(TrackedEvent event, int stack) {
    ObjectNode error =
        Json.object()
            .put("type", "error")
            .put("date", event.hit().time().plusSeconds(1).toString());
    error.withObject("/data/@user").put("identity", event.visitor().id());
    error.withObject("/data/@stack/signature_data").put("step", Integer.toString(stack));
    return error;
  }

  private static PostFormat asParsed(List<TrackedEvent> events) {
    return (submission, reader, sink) -> {
      for (int i = 0; i < events.size(); i++) {
        sink.acceptTracked(events.get(i), i);
      }
      return List.of();
    };
  }

  private static void submit(Stackroll stackroll, Project project, byte[] body, PostFormat format) {
    var submission = new Submission(body, null, UTF_8, Instant.now(), ZONE, null, null);
    stackroll.writePath().submit(project, submission, null, format).await();
  }
}
