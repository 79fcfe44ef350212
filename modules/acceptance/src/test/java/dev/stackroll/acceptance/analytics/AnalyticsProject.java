package dev.stackroll.acceptance.analytics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Project;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.visitors.VisitorIdentity;
import dev.stackroll.server.Stackroll;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A project on the shared server, whose events have exactly the dimensions that a test gives. */
final class AnalyticsProject {
  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final ApiClient.TestProject project;
  private final List<TrackedEvent> unsent = new ArrayList<>();

  AnalyticsProject(String zone) {
    project = admin.createProject("Site", zone);
  }

  /** Noon or so on a date that is always in the past, and within every default retention. */
  static LocalDate daysAgo(int days) {
    return LocalDate.ofInstant(TestServer.shared().clock().instant(), ZoneOffset.UTC)
        .minusDays(days);
  }

  static Instant at(LocalDate date, String time) {
    return date.atTime(LocalTime.parse(time)).toInstant(ZoneOffset.UTC);
  }

  /** The dimensions are names and values in turn. */
  AnalyticsProject view(String visitor, Instant time, String... dimensions) {
    return add(visitor, new Hit(Hit.PAGEVIEW, time, true, 1, pairs(dimensions), Map.of()));
  }

  AnalyticsProject event(
      String name, String visitor, Instant time, Map<String, Double> values, String... dimensions) {
    return add(visitor, new Hit(name, time, true, 1, pairs(dimensions), values));
  }

  AnalyticsProject add(String visitor, Hit hit) {
    unsent.add(new TrackedEvent(hit, new VisitorIdentity(visitor, null, null), null));
    return this;
  }

  /** Sends what was added, and waits until it shows. */
  AnalyticsProject flush() {
    Stackroll stackroll = server.stackroll();
    Project stored = stackroll.projects().find(Long.parseLong(project.id())).await().orElseThrow();
    var submission =
        new Submission(
            new byte[0], null, UTF_8, server.clock().instant(), ZoneOffset.UTC, null, null);
    for (List<TrackedEvent> post : Lists.partition(unsent, 2_000)) {
      PostFormat format =
          (sent, reader, sink) -> {
            IntStream.range(0, post.size())
                .forEach(index -> sink.acceptTracked(post.get(index), index));
            return List.of();
          };
      stackroll.writePath().submit(stored, submission, null, format).await();
    }
    unsent.clear();
    admin.flush();
    return this;
  }

  /** The query is fields and values in turn. */
  ApiReply ask(Object... query) {
    return admin.post(project.path("analytics/query"), pairs(query));
  }

  JsonNode query(Object... query) {
    return ask(query).expect(200).json();
  }

  /**
   * Asks raw events and the planner, which must agree and be complete. Gives the planner's reply.
   */
  JsonNode agreed(Object... query) {
    JsonNode planned = query(query);
    JsonNode raw = query(Stream.concat(Arrays.stream(query), Stream.of("source", "raw")).toArray());
    for (String part : List.of("rows", "totals", "total_rows", "previous")) {
      assertThat(planned.path(part))
          .as("%s of %s", part, Arrays.toString(query))
          .isEqualTo(raw.path(part));
    }
    assertThat(planned.at("/plan/warnings")).isEmpty();
    assertThat(raw.at("/plan/warnings")).isEmpty();
    return planned;
  }

  String path(String route) {
    return project.path(route);
  }

  ApiReply get(String route, String... query) {
    return admin.get(path(route), query);
  }

  static List<String> sources(JsonNode reply) {
    return reply.at("/plan/steps").findValuesAsText("source").stream().distinct().toList();
  }

  private static <T> Map<String, T> pairs(T[] inTurn) {
    Map<String, T> pairs = new LinkedHashMap<>();
    for (int i = 0; i < inTurn.length; i += 2) {
      pairs.put((String) inTurn[i], inTurn[i + 1]);
    }
    return pairs;
  }
}
