package dev.stackroll.acceptance.journeys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A project on the shared server that holds some deeds, each visitor's in order of time. */
record JourneyProject(ApiClient admin, ApiClient.TestProject project, List<KnownEvent> deeds) {
  static final LocalDate DAY = daysAgo(3);
  static final Instant START = DAY.atStartOfDay(ZoneOffset.UTC).toInstant();

  private static LocalDate daysAgo(int days) {
    return LocalDate.ofInstant(TestServer.shared().clock().instant(), ZoneOffset.UTC)
        .minusDays(days);
  }

  /**
   * An error finds only its visitor's latest visit, so each round of visits goes in with its errors
   * before the next.
   */
  static JourneyProject of(List<KnownEvent> deeds) {
    ApiClient admin = TestServer.shared().admin();
    ApiClient.TestProject project = admin.createProject();
    deeds.stream()
        .collect(
            Collectors.groupingBy(
                deed -> 2 * deed.visit() + (deed.isError() ? 1 : 0),
                TreeMap::new,
                Collectors.toList()))
        .values()
        .forEach(
            round ->
                Lists.partition(round, 5_000)
                    .forEach(
                        post ->
                            admin
                                .as(project.serverKey())
                                .post(
                                    post.get(0).isError() ? "events" : "track",
                                    Lists.transform(post, KnownEvent::json))
                                .expect(202)));
    await().atMost(Duration.ofMinutes(3)).until(() -> admin.post("flush").status() == 204);
    return new JourneyProject(admin, project, deeds);
  }

  /** On the shop's one day. */
  ApiReply post(String route, Map<String, ?> query) {
    return admin.post(
        project.path("analytics/" + route),
        ImmutableMap.<String, Object>builder()
            .put("time", DAY.toString())
            .putAll(query)
            .buildKeepingLast());
  }

  JsonNode ask(String route, Map<String, ?> query) {
    JsonNode reply = post(route, query).expect(200).json();
    assertThat(reply.at("/plan/warnings")).isEmpty();
    return reply;
  }

  String stack(String title) {
    return admin.get(project.path("stacks"), "filter", "title:" + title).column("id").get(0);
  }

  /** Errors go in after the tracked events of their instant. */
  <K> Collection<List<KnownEvent>> inOrderBy(Function<KnownEvent, K> key) {
    return deeds.stream()
        .sorted(Comparator.comparing(KnownEvent::time).thenComparing(KnownEvent::isError))
        .collect(Collectors.groupingBy(key))
        .values();
  }
}
