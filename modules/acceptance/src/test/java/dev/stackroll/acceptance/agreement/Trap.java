package dev.stackroll.acceptance.agreement;

import static dev.stackroll.acceptance.agreement.SentHit.event;
import static dev.stackroll.acceptance.agreement.SentHit.view;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A few events that are easily miscounted, and what must be said of them.
 *
 * @param retention the days that differ from the defaults
 */
record Trap(
    String name,
    ZoneId zone,
    Map<String, Integer> retention,
    List<SentHit> events,
    Consumer<AgreementProject> check) {
  static final Instant NOW = Instant.parse("2026-10-30T12:00:00Z");
  static final ZoneId UTC = ZoneId.of("UTC");
  static final String DAY = "2026-10-20";
  private static final String NEXT_DAY = "2026-10-21";
  private static final String BOTH_DAYS = DAY + ".." + NEXT_DAY;

  private Trap(String name, List<SentHit> events, Consumer<AgreementProject> check) {
    this(name, UTC, Map.of(), events, check);
  }

  static Instant at(String time) {
    return at(DAY, time);
  }

  private static Instant at(String day, String time) {
    return Instant.parse(day + "T" + time + ":00Z");
  }

  static List<Trap> all() {
    return Stream.of(ofSessions(), ofTime(), ofValues(), ofStatistics(), ofWindows(), ofFunnels())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Trap> ofSessions() {
    return List.of(
        new Trap(
            "a late view is neither entrance nor exit",
            List.of(
                view(at("10:10"), "/entry"),
                view(at("10:05"), "/late"),
                view(at("10:15"), "/exit")),
            site -> {
              TrapQuery.of(DAY, "entrances", "exits")
                  .by("page")
                  .gives(site, "/entry 1 0", "/exit 0 1");
              TrapQuery.of(DAY, "session_duration").gives(site, "300");
            }),
        new Trap(
            "a view before the range counts for its session",
            List.of(view(at(NEXT_DAY, "00:05"), "/a"), view(at("23:55"), "/b")),
            site ->
                TrapQuery.of(NEXT_DAY, "sessions", "bounces", "pageviews_per_session", "pageviews")
                    .gives(site, "1 0 2 1")),
        acrossMidnight("a visit across midnight belongs to its first day", "ann"),
        acrossMidnight("an anonymous visit outlasts the turn of the salt", SentHit.ADDRESSES + 1),
        new Trap(
            "a heartbeat lengthens a bounce",
            List.of(view(at("10:00"), "/"), event(at("10:03"), "heartbeat").passive()),
            site -> TrapQuery.of(DAY, "bounces", "session_duration").gives(site, "1 180")),
        new Trap(
            "views at one instant are one visit, and the last to arrive is its exit",
            List.of(view(at("10:00"), "/b"), view(at("10:00"), "/c"), view(at("10:00"), "/a")),
            site -> {
              TrapQuery.of(DAY, "sessions", "pageviews", "bounces").gives(site, "1 3 0");
              TrapQuery.of(DAY, "entrances", "exits").by("page").gives(site, "/a 0 1", "/b 1 0");
            }),
        new Trap(
            "a very late view leaves the visit in progress alone",
            List.of(view(at("10:00"), "/a"), view(at("08:00"), "/late"), view(at("10:30"), "/b")),
            site ->
                TrapQuery.of(DAY, "sessions", "bounces", "session_duration")
                    .gives(site, "2 1 1800")));
  }

  private static Trap acrossMidnight(String name, String who) {
    return new Trap(
        name,
        List.of(view(at("23:50"), "/a").by(who), view(at(NEXT_DAY, "00:10"), "/b").by(who)),
        site -> {
          TrapQuery.of(
                  BOTH_DAYS,
                  "sessions",
                  "bounces",
                  "session_duration",
                  "pageviews",
                  "entrances",
                  "exits")
              .daily()
              .gives(site, DAY + " 1 0 1200 1 1 0", NEXT_DAY + " 0 0 0 1 0 1");
          TrapQuery.of(BOTH_DAYS, "visitors").gives(site, "1");
        });
  }

  private static List<Trap> ofTime() {
    List<SentHit> aroundIndianMidnight = List.of(view(at("18:15"), "/"), view(at("18:45"), "/"));
    TrapQuery indianDays = TrapQuery.of(BOTH_DAYS, "events").daily().with("offset", "+05:30");
    return List.of(
        new Trap(
            "an hour that two days share is split",
            UTC,
            Map.of("minute_rows", 30),
            aroundIndianMidnight,
            site -> indianDays.gives(site, DAY + " 1", NEXT_DAY + " 1")),
        new Trap(
            "hour rows alone cannot split it, and say so",
            aroundIndianMidnight,
            site -> {
              assertThat(TrapQuery.rows(site.ask(indianDays.json(), "auto")))
                  .containsExactly(DAY + " 1", NEXT_DAY + " 1");
              JsonNode answer = site.ask(indianDays.json(), "rollups");
              assertThat(TrapQuery.rows(answer)).isEmpty();
              assertThat(TrapQuery.isComplete(answer)).isFalse();
            }),
        new Trap(
            "a range that starts before retention keeps its later part",
            UTC,
            Map.of("hour_rows", 100, "tracked_events", 10, "day_rows", 0),
            List.of(view(NOW.minus(Duration.ofDays(54)), "/")),
            site ->
                List.of("rollups", "auto")
                    .forEach(
                        source -> {
                          JsonNode answer =
                              site.ask(TrapQuery.of("today-204..today-4", "events").json(), source);
                          assertThat(TrapQuery.rows(answer)).as(source).containsExactly("1");
                          assertThat(TrapQuery.isComplete(answer)).as(source).isFalse();
                        })),
        new Trap(
            "days have 23 and 25 hours",
            ZoneId.of("Europe/Berlin"),
            Map.of(),
            Stream.of("2026-03-28", "2026-10-24")
                .flatMap(
                    day ->
                        IntStream.range(0, 28)
                            .mapToObj(
                                hour -> view(at(day, "21:00").plus(Duration.ofHours(hour)), "/")))
                .toList(),
            site -> {
              TrapQuery.of("2026-03-29", "events").daily().gives(site, "2026-03-29 23");
              TrapQuery.of("2026-10-25", "events").daily().gives(site, "2026-10-25 25");
              TrapQuery.of("2026-10-25", "events")
                  .by("$hour_of_day")
                  .with("having", List.of("events>1"))
                  .gives(site, "02 2");
            }),
        new Trap(
            "a day with no midnight starts at one",
            ZoneId.of("America/Santiago"),
            Map.of(),
            List.of(view(at("2026-09-06", "03:59"), "/"), view(at("2026-09-06", "04:00"), "/")),
            site ->
                TrapQuery.of("2026-09", "events")
                    .daily()
                    .gives(site, "2026-09-05 1", "2026-09-06 1")));
  }

  private static List<Trap> ofValues() {
    TrapQuery signups = TrapQuery.of(DAY, "events:signup").with("only_rows_with_base_event", true);
    return List.of(
        new Trap(
            "a row without the base event is left out, but not of the totals",
            List.of(event(at("10:00"), "signup")),
            site -> {
              signups.gives(site);
              List.of("raw", "rollups", "auto")
                  .forEach(
                      source ->
                          assertThat(
                                  site.ask(signups.json(), source)
                                      .at("/totals/events:signup")
                                      .intValue())
                              .isEqualTo(1));
            }),
        new Trap(
            "huge values have a finite mean and spread",
            Collections.nCopies(3, view(at("10:00"), "/").worth(1e308)),
            site -> TrapQuery.of(DAY, "avg:amount", "variance:amount").gives(site, "1.0E308 0")),
        new Trap(
            "a line between huge values stays finite",
            List.of(
                view(at("10:00"), "/").worth(-1e308),
                view(at("2026-10-22", "10:00"), "/").worth(1e308)),
            site ->
                TrapQuery.of(DAY + "..2026-10-22", "max:amount")
                    .daily()
                    .with("fill", "linear")
                    .gives(site, DAY + " -1.0E308", NEXT_DAY + " 0", "2026-10-22 1.0E308")));
  }

  private static List<Trap> ofStatistics() {
    return List.of(
        new Trap(
            "the median of two huge values is the lower",
            List.of(
                view(at("10:00"), "/").worth(1e308),
                view(at("10:01"), "/").worth(Double.MAX_VALUE)),
            site -> TrapQuery.of(DAY, "p50:amount").givesFromRawEvents(site, "1.0E308")),
        new Trap(
            "sessions have their visitors' countries",
            List.of(
                view(at("10:00"), "/").with("country", "DE"),
                view(at("10:00"), "/").by("bob").with("country", "US")),
            site -> TrapQuery.of(DAY, "distinct:country@$session").givesFromRawEvents(site, "2")));
  }

  private static List<Trap> ofWindows() {
    return List.of(
        new Trap(
            "a moving average of huge values is finite",
            gauge(1e308, 1e308, 1e308),
            site -> movingAverageGives(site, "1.0E308", "1.0E308", "1.0E308")),
        new Trap(
            "a huge value leaves a moving average without trace",
            gauge(1e16, 1, 1, 1),
            site -> movingAverageGives(site, "1.0E16", "5000000000000000", "1", "1")),
        new Trap(
            "lag counts buckets, not rows",
            List.of(
                view(at("10:00"), "/").worth(10), view(at("2026-10-22", "10:00"), "/").worth(20)),
            site ->
                TrapQuery.of("2026-10", "lag(last:amount,1)")
                    .daily()
                    .givesFromRawEvents(site, DAY + " null", "2026-10-22 null")),
        new Trap(
            "lag counts days, not hours",
            ZoneId.of("America/New_York"),
            Map.of(),
            List.of(
                view(at("2026-03-07", "05:00"), "/").worth(10),
                view(at("2026-03-09", "04:00"), "/").worth(20)),
            site -> {
              TrapQuery.of("2026-03", "lag(last:amount,2)")
                  .daily()
                  .givesFromRawEvents(site, "2026-03-07 null", "2026-03-09 10");
              TrapQuery.of("2026-03", "lag(max:amount,2)")
                  .daily()
                  .gives(site, "2026-03-07 null", "2026-03-09 10");
            }));
  }

  /** One value on each day from {@link #DAY}. */
  private static List<SentHit> gauge(double... values) {
    return IntStream.range(0, values.length)
        .mapToObj(day -> view(at("10:00").plus(Duration.ofDays(day)), "/").worth(values[day]))
        .toList();
  }

  private static void movingAverageGives(AgreementProject site, String... averages) {
    String[] rows =
        IntStream.range(0, averages.length)
            .mapToObj(day -> LocalDate.parse(DAY).plusDays(day) + " " + averages[day])
            .toArray(String[]::new);
    TrapQuery.of(DAY + "..2026-10-29", "moving_avg(last:amount,2)")
        .daily()
        .givesFromRawEvents(site, rows);
    TrapQuery.of(DAY + "..2026-10-29", "moving_avg(max:amount,2)").daily().gives(site, rows);
  }

  private static List<Trap> ofFunnels() {
    return List.of(
        new Trap(
            "a later attempt has more time left",
            List.of(
                event(at("10:00"), "A"),
                event(at("10:05"), "A"),
                event(at("10:06"), "B"),
                event(at("10:11"), "C")),
            site -> assertThat(site.funnel(DAY, 10, "A", "B", "C")).containsExactly("1", "1", "1")),
        new Trap(
            "a new attempt does not end the one under way",
            List.of(
                event(at("10:00"), "A"),
                event(at("10:01"), "B"),
                event(at("10:02"), "A"),
                event(at("10:10"), "C")),
            site -> assertThat(site.funnel(DAY, 10, "A", "B", "C")).containsExactly("1", "1", "1")),
        new Trap(
            "one event takes one step",
            List.of(event(at("10:00"), "A")),
            site -> assertThat(site.funnel(DAY, null, "A", "A")).containsExactly("1", "0")),
        new Trap(
            "steps at one instant go by their arrival",
            List.of(event(at("10:00"), "B"), event(at("10:00"), "A"), event(at("10:00"), "A")),
            site -> {
              assertThat(site.funnel(DAY, null, "A", "B")).containsExactly("1", "0");
              assertThat(site.funnel(DAY, null, "B", "A", "A")).containsExactly("1", "1", "1");
            }));
  }
}
