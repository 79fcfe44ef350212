package dev.stackroll.acceptance.agreement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Three projects get the same traffic through failed flushes and restarts. One has its definitions
 * from the start, one gets them midway, and one has only a few wide automatic ones.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class AgreementTest {
  private static final long SEED = Long.getLong("stackroll.seed", 1);
  private static final int ROUNDS = Integer.getInteger("stackroll.rounds", 1);
  private static final Instant NOW = Instant.parse("2026-04-04T12:00:00Z");

  private final Random random = new Random(SEED);
  private final AnalyticsOracle oracle = new AnalyticsOracle();
  private final TestServer server = TestServer.start(settings(1, 1));
  private final FlushBreaker faults = new FlushBreaker(server);
  private AgreementProject live;
  private AgreementProject rebuilt;
  private AgreementProject automatic;

  @BeforeAll
  void play() {
    server.clock().set(NOW);
    live = AgreementProject.create(server, SessionTraffic.ZONE).keeping(Map.of("minute_rows", 60));
    rebuilt =
        AgreementProject.create(server, SessionTraffic.ZONE).keeping(Map.of("minute_rows", 60));
    define(live);
    rebuilt.dropDefinitions();
    automatic = AgreementProject.create(server, SessionTraffic.ZONE);
    automatic.dropDefinitions();

    List<Consumer<Runnable>> before = mishaps();
    List<Consumer<Runnable>> after = mishaps();
    List<SentHit> traffic = SessionTraffic.generate(random);
    Iterator<List<SentHit>> parts =
        Lists.partition(traffic, traffic.size() / (before.size() + after.size() + 1) + 1)
            .iterator();
    before.forEach(mishap -> mishap.accept(() -> send(parts.next())));
    send(parts.next());
    define(rebuilt);
    automatic.defineAutomatic(
        List.of("country", "page", "source"), List.of("pageview", "purchase"));
    automatic.defineAutomatic(
        List.of("browser", "country", "entry_page", "source"), List.of("pageview"));
    after.forEach(mishap -> mishap.accept(() -> send(parts.next())));
    server.admin().flush();
    rebuilt.awaitBackfill();
    automatic.awaitBackfill();
  }

  @AfterAll
  void stop() {
    server.close();
  }

  /** Each is handed the sending of some events. */
  private List<Consumer<Runnable>> mishaps() {
    List<Consumer<Runnable>> all =
        new ArrayList<>(
            List.of(
                send -> {
                  send.run();
                  server.admin().flush();
                },
                send -> faults.failFlush(FlushBreaker.BEFORE_ROWS, send),
                send -> faults.failFlush(FlushBreaker.AFTER_ROWS, send),
                send ->
                    faults.crash(
                        random.nextBoolean() ? FlushBreaker.BEFORE_ROWS : FlushBreaker.AFTER_ROWS,
                        send,
                        otherSize()),
                send -> {
                  send.run();
                  server.clock().advance(Duration.ofMinutes(61));
                  oracle.endVisits();
                }));
    Collections.shuffle(all, random);
    return all;
  }

  private Map<String, String> otherSize() {
    return settings(2 + random.nextInt(5), 1 + random.nextInt(3));
  }

  /** So few events would have no room for automatic rollups. */
  private static Map<String, String> settings(int workers, int writers) {
    Map<String, String> settings = new HashMap<>(FlushBreaker.settings(workers, writers));
    settings.put("STACKROLL_QUERY_AUTOMATIC_ROLLUP_BYTES", "10000");
    return settings;
  }

  private void send(List<SentHit> events) {
    events.forEach(oracle::add);
    live.send(events);
    rebuilt.send(events);
    automatic.send(events);
  }

  private static void define(AgreementProject site) {
    site.index("source", "country");
    RandomQueries.DEFINITIONS.forEach(site::define);
  }

  @Test
  void everyRowOfEveryDefinitionIsRight() {
    for (List<String> definition : RandomQueries.DEFINITIONS) {
      for (var tier :
          Map.of("hour", ChronoUnit.HOURS, "day", ChronoUnit.DAYS, "month", ChronoUnit.MONTHS)
              .entrySet()) {
        OracleQuery question = RandomQueries.everything(definition, tier.getValue());
        assertThat(check(question, live, "rollups")).contains(tier.getKey());
        assertThat(check(question, rebuilt, "rollups")).contains(tier.getKey());
      }
    }
  }

  @Test
  void rawEventsGiveTheSameRows() {
    for (List<String> definition : RandomQueries.DEFINITIONS) {
      assertThat(check(RandomQueries.everything(definition, ChronoUnit.DAYS), live, "raw"))
          .containsOnly("raw");
    }
  }

  @Test
  void anyQuestionHasOneAnswer() {
    var questions = new RandomQueries(new Random(SEED));
    for (int i = 0; i < 20 * ROUNDS; i++) {
      OracleQuery question = questions.any(ChronoUnit.MINUTES);
      assertThat(check(question, live, "rollups")).doesNotContain("raw");
      assertThat(check(question, rebuilt, "rollups")).doesNotContain("raw");
      assertThat(check(question, rebuilt, "raw")).containsOnly("raw");
    }
  }

  @Test
  void aFilterAcrossGoalAndAudienceHasOneAnswer() {
    var questions = new RandomQueries(new Random(SEED));
    for (int i = 0; i < 20 * ROUNDS; i++) {
      OracleQuery question = questions.acrossGoalAndAudience();
      assertThat(check(question, live, "rollups")).doesNotContain("raw");
      assertThat(check(question, live, "raw")).containsOnly("raw");
    }
  }

  @Test
  void rollupsAndRawEventsMeetWithNoGapOrOverlap() {
    var questions = new RandomQueries(new Random(-SEED));
    Set<String> used = new HashSet<>();
    for (int i = 0; i < 10 * ROUNDS; i++) {
      used.addAll(check(questions.any(ChronoUnit.MILLIS), i % 2 == 0 ? live : rebuilt, "auto"));
    }
    assertThat(used).contains("raw", "minute", "hour", "day");
  }

  @Test
  void aWiderAutomaticRollupAnswersAsRawEventsDo() {
    var questions = new RandomQueries(new Random(SEED));
    Set<String> used = new HashSet<>();
    for (int i = 0; i < 20 * ROUNDS; i++) {
      used.addAll(check(questions.any(ChronoUnit.MILLIS), automatic, "auto"));
    }
    for (List<String> dimensions : RandomQueries.DEFINITIONS) {
      used.addAll(
          check(RandomQueries.everything(dimensions, ChronoUnit.MONTHS), automatic, "auto"));
    }
    assertThat(used).containsOnly("raw", "day", "month");
  }

  @Test
  void aComparisonHasEveryRowOfBothRanges() {
    var questions = new RandomQueries(new Random(SEED));
    for (int i = 0; i < 15 * ROUNDS; i++) {
      List<OracleQuery> pair = questions.comparedPair();
      OracleQuery question = pair.get(0);
      ObjectNode asked = question.json().set("compare", pair.get(1).json().get("time"));
      JsonNode answer = live.ask(asked, i % 3 == 0 ? "raw" : "auto");
      String what = "seed %d, %s".formatted(SEED, asked);
      Instant cut = Instant.parse(answer.at("/previous/range/to").asText());
      OracleQuery earlier = pair.get(1).during(pair.get(1).from(), cut);
      if (question.to().isBefore(NOW)) {
        assertThat(cut).as(what).isEqualTo(pair.get(1).to());
      }

      List<JsonNode> own = new ArrayList<>();
      List<JsonNode> previous = new ArrayList<>();
      for (JsonNode row : answer.required("rows")) {
        if (question.interval() == null || row.hasNonNull("bucket")) {
          own.add(row);
        }
        if (row.get("previous") instanceof ObjectNode before) {
          previous.add(before.set("dimensions", row.get("dimensions")));
        }
        if (row.hasNonNull("bucket") && row.has("previous")) {
          assertThat(earlier.buckets().indexOf(bucketOf(row.get("previous"))))
              .as(what)
              .isEqualTo(question.buckets().indexOf(bucketOf(row)));
        }
      }
      assertAgrees(what, question, answer, own);
      assertAgrees(what + ", previous", earlier, answer.get("previous"), previous);
      assertThat(answer.at("/plan/warnings")).as(what).isEmpty();
      assertThat(answer.get("rows")).as(what).hasSize(answer.get("total_rows").intValue());
    }
  }

  @Test
  void theSummaryKnowsWhichErrorsFoundNoVisit() {
    for (AgreementProject site : List.of(live, rebuilt)) {
      for (String source : List.of("rollups", "raw")) {
        ApiReply summary =
            server
                .admin()
                .get(site.project().path("analytics/summary"), "source", source)
                .expect(200);
        assertThat(summary.json().at("/totals/errors_without_session").longValue())
            .as(source)
            .isPositive()
            .isEqualTo(oracle.errorsWithoutSession());
      }
    }
  }

  /** Gives the sources that the plan names. */
  private List<String> check(OracleQuery question, AgreementProject site, String source) {
    JsonNode answer = site.ask(question.json(), source);
    String what =
        "seed %d, %s, %s, %s"
            .formatted(SEED, "project " + site.project().id(), source, question.json());
    assertThat(answer.at("/plan/warnings")).as(what).isEmpty();
    assertAgrees(what, question, answer, answer.required("rows"));
    return AgreementProject.sourcesOf(answer);
  }

  private void assertAgrees(
      String what, OracleQuery question, JsonNode withTotals, Iterable<JsonNode> rows) {
    assertSame(what + ", totals", figuresOf(withTotals, "totals"), oracle.totals(question));

    Map<OracleQuery.Group, JsonNode> given = Maps.uniqueIndex(rows, row -> groupOf(row, question));
    Map<OracleQuery.Group, Map<String, Double>> expected =
        new HashMap<>(oracle.rows(question, given.keySet()));
    given.forEach(
        (group, row) ->
            assertSame(what + ", " + group, figuresOf(row, "values"), expected.remove(group)));
    assertThat(
            Maps.filterValues(
                expected,
                values -> values.values().stream().anyMatch(value -> value != 0 && !value.isNaN())))
        .as(what + ", rows left out")
        .isEmpty();
  }

  private static OracleQuery.Group groupOf(JsonNode row, OracleQuery question) {
    return new OracleQuery.Group(
        row.hasNonNull("bucket") ? bucketOf(row) : null,
        question.groupBy().stream()
            .map(name -> row.required("dimensions").required(name).textValue())
            .toList());
  }

  private static Instant bucketOf(JsonNode row) {
    return OffsetDateTime.parse(row.get("bucket").asText()).toInstant();
  }

  /** Keys the figures as the oracle does. */
  private static Map<String, Double> figuresOf(JsonNode holder, String plain) {
    Map<String, Double> figures = new HashMap<>();
    holder
        .required(plain)
        .forEachEntry((metric, value) -> figures.put(metric, value.asDouble(Double.NaN)));
    for (var metric : holder.path("by_currency").properties()) {
      metric
          .getValue()
          .forEachEntry(
              (currency, value) ->
                  figures.put(metric.getKey() + " in " + currency, value.asDouble(Double.NaN)));
    }
    return figures;
  }

  private static void assertSame(
      String what, Map<String, Double> figures, Map<String, Double> expected) {
    assertThat(figures.keySet()).as(what).isEqualTo(expected.keySet());
    expected.forEach(
        (metric, value) ->
            assertThat(figures.get(metric))
                .as("%s of %s", metric, what)
                .isCloseTo(value, within(1e-6)));
  }
}
