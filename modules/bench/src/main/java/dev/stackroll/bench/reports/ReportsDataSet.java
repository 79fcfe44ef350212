package dev.stackroll.bench.reports;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.bench.PacedPosts;
import dev.stackroll.bench.ZipfDistribution;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.server.Stackroll;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Loads the {@link SiteAudience}'s sessions on each of some days before today.
 *
 * @param events counts only the tracked events
 * @param errorShare is the share of sessions that meet one of the {@link #STACKS}
 */
public record ReportsDataSet(int events, int days, double errorShare, LocalDate today) {
  /** Few projects are in UTC, where days and months are easier to cover. */
  public static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  static final int STACKS = 200;
  private static final int VISITS_PER_POST = 3_000;

  /** A session's tracked events, and the error that it met, if any. */
  public record Visit(List<TrackedEvent> events, @Nullable MetError error) {}

  /** An error of the stack with this title, a second after one of the session's events. */
  public record MetError(String title, TrackedEvent after) {
    public Instant time() {
      return after.hit().time().plusSeconds(1);
    }

    private byte[] json() {
      ObjectNode error = Json.object().put("type", "error").put("date", time().toString());
      error.withObject("/data/@user").put("identity", after.visitor().id());
      error
          .withObject("/data/@stack")
          .put("title", title)
          .putObject("signature_data")
          .put("title", title);
      return Json.bytes(error);
    }
  }

  Instant daysAgo(int count) {
    return today.minusDays(count).atStartOfDay(ZONE).toInstant();
  }

  void load(Stackroll stackroll, Project project) throws InterruptedException {
    load(stackroll, project, visit -> {});
  }

  /** Shows the observer each visit that it stores. */
  public void load(Stackroll stackroll, Project project, Consumer<Visit> observer)
      throws InterruptedException {
    var audience = new SiteAudience();
    RandomGenerator random = new SplittableRandom(2);
    var stacks = new ZipfDistribution(STACKS, 1);
    List<Visit> batch = new ArrayList<>();
    for (int made = 0; made < events; ) {
      List<TrackedEvent> session =
          audience.nextSession(daysAgo(days - (int) ((long) made * days / events)));
      session = session.subList(0, Math.min(session.size(), events - made));
      made += session.size();
      MetError error =
          random.nextDouble() < errorShare
              ? new MetError(
                  "Fault " + stacks.draw(random), session.get(random.nextInt(session.size())))
              : null;
      batch.add(new Visit(session, error));
      if (batch.size() == VISITS_PER_POST || made == events) {
        batch.forEach(observer);
        PacedPosts.submit(stackroll, project, new byte[0], inOrder(batch));
        batch.clear();
      }
    }
    stackroll.writePath().flush().await();
  }

  /**
   * Tracked events are handed over already parsed, so parsing adds nothing to the time. An error
   * follows its own session, since it can join only the visitor's latest one.
   */
  private static PostFormat inOrder(List<Visit> visits) {
    return (submission, reader, sink) -> {
      var index = new AtomicInteger();
      for (Visit visit : visits) {
        visit.events().forEach(event -> sink.acceptTracked(event, index.getAndIncrement()));
        if (visit.error() != null) {
          reader.read(
              PacedPosts.submissionOf(visit.error().json()),
              (error, first) -> sink.acceptStacked(error, index.getAndIncrement()));
        }
      }
      return List.of();
    };
  }
}
