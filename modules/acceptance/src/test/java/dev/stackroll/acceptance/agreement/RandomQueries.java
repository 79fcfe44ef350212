package dev.stackroll.acceptance.agreement;

import dev.stackroll.acceptance.agreement.OracleQuery.Condition;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Draws questions about the {@link SessionTraffic}, each of which some definition can answer. */
final class RandomQueries {
  static final List<List<String>> DEFINITIONS =
      List.of(
          List.of(),
          List.of("page"),
          List.of("entry_page"),
          List.of("source"),
          List.of("country"),
          List.of(SessionTraffic.PLAN),
          List.of("release"),
          List.of("source", "country"),
          List.of("page", "source"),
          List.of("release", "source"),
          List.of("entry_page", SessionTraffic.PLAN));

  private static final List<String> OF_EVENTS =
      List.of(
          "events",
          "visitors",
          "pageviews",
          "events:" + SentHit.ERROR,
          "visitors:" + SentHit.ERROR,
          "audience",
          "conversion_rate:signup",
          "conversion_rate:purchase",
          "events:heartbeat",
          "sum:items@purchase",
          "count:amount@purchase",
          "sum:amount@purchase",
          "avg:amount@purchase",
          "min:amount@purchase",
          "max:amount@purchase",
          "variance:amount@purchase");
  private static final List<String> OF_FLOW = List.of("entrances", "exits", "exit_rate");
  private static final List<String> OF_SESSIONS =
      List.of(
          "sessions",
          "bounces",
          "bounce_rate",
          "session_duration",
          "avg_session_duration",
          "pageviews_per_session");
  private static final List<ZoneId> ZONES =
      List.of(
          SessionTraffic.ZONE,
          SessionTraffic.ZONE,
          ZoneId.of("UTC"),
          ZoneId.of("Asia/Kolkata"),
          ZoneId.of("America/Los_Angeles"));
  private static final List<ChronoUnit> INTERVALS =
      Arrays.asList(
          null,
          null,
          ChronoUnit.HOURS,
          ChronoUnit.DAYS,
          ChronoUnit.DAYS,
          ChronoUnit.WEEKS,
          ChronoUnit.MONTHS);
  private static final Instant MARCH =
      LocalDate.of(2026, 3, 1).atStartOfDay(SessionTraffic.ZONE).toInstant();
  private static final Instant MAY =
      LocalDate.of(2026, 5, 1).atStartOfDay(SessionTraffic.ZONE).toInstant();

  private final Random random;

  RandomQueries(Random random) {
    this.random = random;
  }

  /** Reads every one of the definition's rows in a tier: by hour, by day or by month. */
  static OracleQuery everything(List<String> definition, ChronoUnit interval) {
    return new OracleQuery(
        SentHit.PAGEVIEW,
        MARCH,
        MAY,
        SessionTraffic.ZONE,
        interval,
        definition,
        Condition.NONE,
        metrics(definition));
  }

  /** Its range starts and ends on multiples of the grain, or on local midnights. */
  OracleQuery any(ChronoUnit grain) {
    List<String> definition = pick(DEFINITIONS);
    List<String> groupBy = new ArrayList<>(definition);
    Collections.shuffle(groupBy, random);
    Condition filter = Condition.NONE;
    if (!groupBy.isEmpty() && random.nextInt(3) > 0) {
      filter = condition(random.nextInt(4) == 0 ? groupBy.get(0) : groupBy.remove(0));
    }
    Instant from = random.nextInt(4) == 0 ? MARCH : timeOn(random.nextInt(3), grain);
    Instant to = random.nextInt(4) == 0 ? MAY : timeOn(4 + random.nextInt(3), grain);
    return new OracleQuery(
        random.nextInt(5) == 0 ? "purchase" : SentHit.PAGEVIEW,
        from,
        to,
        pick(ZONES),
        pick(INTERVALS),
        groupBy,
        filter,
        metrics(definition));
  }

  /** Its filter joins a session's dimension with one that a goal or the audience lacks. */
  OracleQuery acrossGoalAndAudience() {
    OracleQuery any = any(ChronoUnit.MINUTES);
    List<String> definition = List.of(pick(List.of("page", "release")), "source");
    Condition first = condition(definition.get(0));
    Condition second = condition(definition.get(1));
    Condition both = random.nextBoolean() ? first.and(second) : first.or(second);
    return new OracleQuery(
        any.event(),
        any.from(),
        any.to(),
        any.zone(),
        any.interval(),
        definition.stream().filter(name -> random.nextBoolean()).toList(),
        random.nextInt(3) == 0 ? both.not() : both,
        metrics(definition));
  }

  /**
   * Gives a question and its twin about a range to compare it with. The first may not be over, and
   * either may be the longer. They leave out money, whose currencies depend on both ranges.
   */
  List<OracleQuery> comparedPair() {
    OracleQuery any = any(ChronoUnit.MILLIS);
    var question =
        new OracleQuery(
            any.event(),
            timeOn(4, ChronoUnit.MILLIS),
            random.nextInt(3) == 0 ? MAY : timeOn(6, ChronoUnit.MILLIS),
            any.zone(),
            any.interval(),
            any.groupBy(),
            any.filter(),
            any.metrics().stream().filter(metric -> !metric.contains(":amount")).toList());
    return List.of(
        question,
        question.during(
            timeOn(0, ChronoUnit.MILLIS), timeOn(2 + random.nextInt(4), ChronoUnit.MILLIS)));
  }

  private Instant timeOn(int day, ChronoUnit grain) {
    Instant time =
        SessionTraffic.START.plus(Duration.ofDays(day)).plusMillis(random.nextInt(86_400_000));
    return time.atZone(SessionTraffic.ZONE)
        .truncatedTo(random.nextInt(3) == 0 ? ChronoUnit.DAYS : grain)
        .toInstant();
  }

  private Condition condition(String dimension) {
    Condition is = Condition.is(dimension, pick(SessionTraffic.VALUES.get(dimension)));
    return switch (random.nextInt(6)) {
      case 0 -> is.not();
      case 1 -> Condition.has(dimension);
      case 2 -> is.or(Condition.has(dimension).not());
      default -> is;
    };
  }

  private static List<String> metrics(List<String> dimensions) {
    List<String> others =
        dimensions.stream().filter(name -> !OracleSession.DIMENSIONS.contains(name)).toList();
    return Stream.of(
            OF_EVENTS,
            List.of("page").containsAll(others) ? OF_FLOW : List.<String>of(),
            others.isEmpty() ? OF_SESSIONS : List.<String>of())
        .flatMap(List::stream)
        .toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
