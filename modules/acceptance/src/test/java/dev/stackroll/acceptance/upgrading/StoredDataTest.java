package dev.stackroll.acceptance.upgrading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.JsonLeaves;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.acceptance.support.WebhookReceiver;
import dev.stackroll.acceptance.upgrading.PostedEvents.Span;
import dev.stackroll.model.Json;
import dev.stackroll.testkit.TestStores;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Starts this release on what each earlier one stored. A failure here would be a user's failed
 * upgrade: mend it with a migration, and never by changing a fixture.
 */
@ParameterizedClass
@MethodSource("dev.stackroll.acceptance.upgrading.Fixture#all")
@Tag("stores")
class StoredDataTest {
  private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
  private static final Span EVER = Span.of("2025-01-01T00:00:00Z", "2027-01-01T00:00:00Z");
  private static final Span RETAINED =
      Span.of("2026-02-01T00:00:00+01:00", "2026-04-01T00:00:00+02:00");
  private static final List<Span> SPANS =
      List.of(
          RETAINED,
          Span.of("2026-02-28T00:00:00+01:00", "2026-03-02T00:00:00+01:00"),
          Span.of("2026-02-27T22:20:00Z", "2026-03-02T10:16:00Z"),
          Span.of("2026-03-02T10:00:00Z", "2026-03-02T11:00:00Z"));

  private static WebhookReceiver receiver;
  private static TestServer server;
  private static ApiClient admin;
  private static JsonNode notes;
  private static PostedEvents ledger;
  private static String project;

  @Parameter Fixture fixture;

  @BeforeParameterizedClassInvocation
  static void upgrade(Fixture fixture) throws Exception {
    String name = TestStores.shared().freshName();
    receiver = new WebhookReceiver("127.0.0.1");
    Map<String, String> placeholders = Fixture.placeholders(name, receiver);
    notes = Json.read(fixture.read(Fixture.NOTES, placeholders));
    ledger = new PostedEvents(fixture.read(Fixture.POSTED, placeholders));
    project = "projects/" + note("project") + "/";
    try (var indices = new IndexDump(name)) {
      new PostgresDump(name)
          .restore(fixture.version(), fixture.read(Fixture.POSTGRES, placeholders));
      indices.restore(fixture.read(Fixture.ELASTICSEARCH, placeholders));
      server =
          TestServer.startOn(
              name,
              Instant.parse(note("taken")).plusSeconds(60),
              Map.of(
                  "STACKROLL_ALERTS_ALLOWED_NETWORKS", "127.0.0.1",
                  "STACKROLL_INGESTION_WORKERS", "2"));
    } catch (Throwable failure) {
      server = null;
      TestStores.shared().drop(name);
      throw failure;
    }
    admin = server.admin();
    admin.flush();
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    Optional.ofNullable(server).ifPresent(TestServer::close);
    receiver.close();
  }

  @Test
  void rankingsAndStatsCountEachEventOnce() {
    SPANS.forEach(StoredDataTest::assertRankingAndStats);
  }

  @Test
  void aRankingOfAllTimeLeavesOutExpiredEventsAndAFilterReadsEventFields() {
    List<JsonNode> errors = ledger.errors(RETAINED);
    assertThat(figures(admin.get(project + "stack-rollups").rows()))
        .containsExactlyInAnyOrderElementsOf(ranking(errors));
    assertThat(figures(admin.get(project + "stack-rollups", "filter", "release:1.2.0").rows()))
        .containsExactlyInAnyOrderElementsOf(
            ranking(
                errors.stream()
                    .filter(error -> error.get("release").asText().equals("1.2.0"))
                    .toList()));
  }

  @Test
  void aFilterOnTheReleaseIsRightBeforeAndAfterTheRowsAreDivided() {
    assertRankingsOfReleases();
    server.copyRollups();
    try (var stores = new DirectStoreAccess(server)) {
      assertThat(stores.sql("SELECT count(*) > 0 FROM stack_rollups WHERE facet_ids IS NOT NULL"))
          .containsExactly("true");
    }
    assertRankingsOfReleases();
  }

  @Test
  void stacksKeepTheirStatusesAndTheirTotalsByDay() {
    Map<String, List<JsonNode>> expected = PostedEvents.byTitle(ledger.errors(EVER));
    ApiReply stacks = admin.get(project + "stacks");

    assertThat(stacks.column("title")).containsExactlyInAnyOrderElementsOf(expected.keySet());
    for (JsonNode stack : stacks.rows()) {
      String title = stack.get("title").asText();
      assertThat(stack.get("status").asText())
          .isEqualTo(notes.get("statuses").path(title).asText("open"));
      assertThat(stack.get("total_occurrences").asLong())
          .isEqualTo(PostedEvents.total(expected.get(title)));
      assertThat(admin.get("stacks/" + stack.get("id").asText() + "/occurrences").column("total"))
          .containsExactlyElementsOf(
              expected.get(title).stream()
                  .collect(
                      Collectors.groupingBy(
                          error -> LocalDate.ofInstant(PostedEvents.date(error), ZONE),
                          TreeMap::new,
                          Collectors.toList()))
                  .values()
                  .stream()
                  .map(day -> Long.toString(PostedEvents.total(day)))
                  .toList());
    }
  }

  @Test
  void everyEventReadsAsItWasPosted() {
    List<JsonNode> posted = ledger.errors(RETAINED);
    Map<JsonNode, JsonNode> listed =
        Maps.uniqueIndex(
            admin.get(project + "events", "limit", "100").rows(),
            event -> event.get("reference_id"));

    assertThat(listed).hasSameSizeAs(posted);
    for (JsonNode event : posted) {
      JsonNode read = listed.get(event.get("reference_id"));
      assertThat(JsonLeaves.of(read)).containsAllEntriesOf(JsonLeaves.of(event));
    }
    JsonNode first = listed.get(posted.get(0).get("reference_id"));
    assertThat(admin.get("events/" + first.get("id").asText()).expect(200).json()).isEqualTo(first);
  }

  @Test
  void rollupsAndRawEventsGiveTheSameAnalytics() {
    assertAnalytics();
  }

  @Test
  void aCursorStillLeadsToTheRestOfItsList() {
    JsonNode first = notes.get("first_page");
    List<JsonNode> rows = new ArrayList<>(first.get("rows").valueStream().toList());
    admin.pages(first.get("next").asText()).forEach(page -> rows.addAll(page.rows()));

    Span span = Span.of(first.get("from").asText(), first.get("to").asText());
    assertThat(figures(rows)).containsExactlyInAnyOrderElementsOf(ranking(ledger.errors(span)));
  }

  @Test
  void aPasswordACookieAndATokenStillGiveTheirAccess() {
    ApiClient nobody = admin.as(null);
    nobody
        .post("auth/sign-in", Map.of("email", note("email"), "password", note("password")))
        .expect(200);

    String cookie = "stackroll_" + admin.base().getPort() + "=" + note("cookie");
    assertThat(nobody.send(nobody.request("projects").header("Cookie", cookie)).column("role"))
        .containsExactly("member");
    assertThat(admin.as(note("read_token")).get("projects").column("name")).containsExactly("Shop");
  }

  @Test
  void whatWasConfiguredReadsAsItDid() {
    assertThat(notes.get("replies").properties())
        .isNotEmpty()
        .allSatisfy(
            reply ->
                assertThat(JsonLeaves.of(admin.get(reply.getKey()).expect(200).json()))
                    .as(reply.getKey())
                    .containsAllEntriesOf(JsonLeaves.of(reply.getValue())));
  }

  @Test
  void aStackThatWasOnlyInTheJournalIsAnnouncedWithTheStoredSecret() throws Exception {
    await()
        .until(
            () ->
                receiver.received.stream()
                    .anyMatch(alert -> alert.title().equals("Coupon refused")));

    assertThat(receiver.await(1).isSignedWith(note("webhook_secret"))).isTrue();
  }

  @Test
  void newPostsJoinTheStoredStacksRowsAndSessionsAndARepeatIsStillKnown() {
    ApiClient sender = admin.as(note("server_key"));
    Instant now = server.clock().instant().truncatedTo(ChronoUnit.SECONDS);
    sender.post("events", ledger.errors(RETAINED).get(0)).expect(202);
    ledger.post(sender, PostedEvents.error("Payment failed", now, "u1", "1.2.0"));
    ledger.post(
        sender,
        PostedEvents.error("Payment failed", Instant.parse("2026-03-02T10:01:00Z"), "u8", "1.2.0"));
    ledger.post(sender, PostedEvents.error("Cart is empty", now.plusSeconds(1), "u2", "2.0.0"));
    notes.withObjectProperty("statuses").put("Cart is empty", "regressed");
    ledger.post(sender, PostedEvents.tracked("pageview", now, "u2", "/cart"));
    JsonNode anonymous =
        ledger.tracked("pageview", EVER).stream()
            .filter(view -> view.has("ip"))
            .findFirst()
            .orElseThrow();
    ledger.post(sender, anonymous.<ObjectNode>deepCopy().put("date", now.toString()));
    admin.flush();

    SPANS.forEach(StoredDataTest::assertRankingAndStats);
    stacksKeepTheirStatusesAndTheirTotalsByDay();
    assertAnalytics();
  }

  private static void assertRankingsOfReleases() {
    for (Span span : SPANS) {
      ledger.errors(span).stream()
          .collect(Collectors.groupingBy(error -> error.get("release").asText()))
          .forEach(
              (release, errors) -> {
                for (String sort : List.of("-total", "-users")) {
                  String[] query = {
                    "time", span.toString(), "filter", "release:" + release, "sort", sort
                  };
                  assertThat(figures(admin.get(project + "stack-rollups", query).rows()))
                      .as("%s in %s", release, span)
                      .containsExactlyInAnyOrderElementsOf(ranking(errors));
                }
              });
    }
  }

  private static void assertRankingAndStats(Span span) {
    List<JsonNode> errors = ledger.errors(span);
    ApiReply ranked = admin.get(project + "stack-rollups", "time", span.toString());
    assertThat(figures(ranked.rows()))
        .as("%s", span)
        .containsExactlyInAnyOrderElementsOf(ranking(errors));
    assertThat(ranked.column("total"))
        .map(Long::valueOf)
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(ranked.column("total_users"))
        .containsOnly(Long.toString(PostedEvents.users(errors)));

    JsonNode stats =
        admin.get(project + "stack-rollups/stats", "time", span.toString()).expect(200).json();
    assertThat(stats.get("total_events").asLong()).isEqualTo(PostedEvents.total(errors));
    assertThat(stats.get("total_stacks").asInt()).isEqualTo(PostedEvents.byTitle(errors).size());
    assertThat(
            stats
                .get("buckets")
                .valueStream()
                .mapToLong(bucket -> bucket.get("events").asLong())
                .sum())
        .isEqualTo(PostedEvents.total(errors));
  }

  private static void assertAnalytics() {
    for (String source : List.of("rollups", "raw")) {
      for (Span span : List.of(SPANS.get(0), SPANS.get(1), SPANS.get(3))) {
        List<JsonNode> views = ledger.tracked("pageview", span);
        double amount =
            ledger.tracked("purchase", span).stream()
                .mapToDouble(event -> event.at("/values/amount").asDouble())
                .sum();
        JsonNode totals =
            query(
                    source,
                    span,
                    List.of(),
                    "pageviews",
                    "visitors",
                    "sessions",
                    "sum:amount@purchase")
                .get("totals");
        assertThat(totals.valueStream().map(JsonNode::asDouble))
            .as("%s from %s", span, source)
            .containsExactly(
                (double) views.size(),
                (double) PostedEvents.visitors(views),
                (double) ledger.sessions(span),
                amount);
      }
      List<String> pages = new ArrayList<>();
      ledger.tracked("pageview", RETAINED).stream()
          .collect(Collectors.groupingBy(view -> URI.create(view.get("url").asText()).getPath()))
          .forEach(
              (page, views) ->
                  pages.add(page + " " + views.size() + " " + PostedEvents.visitors(views)));
      assertThat(ApiReply.lines(query(source, RETAINED, List.of("page"), "pageviews", "visitors")))
          .containsExactlyInAnyOrderElementsOf(pages);
    }
  }

  private static JsonNode query(String source, Span span, List<String> groupBy, String... metrics) {
    Map<String, Object> query =
        Map.of("time", span.toString(), "source", source, "group_by", groupBy, "metrics", metrics);
    return admin.post(project + "analytics/query", query).expect(200).json();
  }

  private static List<String> ranking(List<JsonNode> errors) {
    List<String> rows = new ArrayList<>();
    PostedEvents.byTitle(errors)
        .forEach(
            (title, events) -> {
              List<Instant> dates = events.stream().map(PostedEvents::date).sorted().toList();
              rows.add(
                  "%s %d %d %s %s"
                      .formatted(
                          title,
                          PostedEvents.total(events),
                          PostedEvents.users(events),
                          dates.get(0),
                          Iterables.getLast(dates)));
            });
    return rows;
  }

  private static List<String> figures(List<JsonNode> rows) {
    return rows.stream()
        .map(
            row ->
                Stream.of("title", "total", "users", "first_occurrence", "last_occurrence")
                    .map(field -> row.required(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  private static String note(String name) {
    return notes.required(name).asText();
  }
}
