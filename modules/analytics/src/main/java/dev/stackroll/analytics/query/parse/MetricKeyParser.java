package dev.stackroll.analytics.query.parse;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.Metric.Formula;
import dev.stackroll.analytics.query.model.Metric.Operator;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.NamedGoals;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.RollupFigure;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Parses the keys that name plain metrics, such as {@code bounce_rate} and {@code
 * sum:revenue@purchase}. A new metric gets its name here.
 *
 * @param where a filter on every event that the metrics read
 * @param dimensions those that the query groups or filters by
 */
record MetricKeyParser(
    String baseEvent, DimensionFilter where, Set<String> dimensions, NamedGoals goals) {
  private static final String KNOWN_KEYS =
      "events, visitors, events_without_session (each also with :EVENT), pageviews, bot_hits,"
          + " sessions, bounces, bounce_rate, session_duration, avg_session_duration,"
          + " pageviews_per_session, entrances, exits, exit_rate, sessions_with_errors,"
          + " error_free_rate, conversion_rate:EVENT, converted_visitors:EVENT, audience,"
          + " distinct:DIMENSION, or sum, avg, min, max, count, stddev, variance, first, last or p0"
          + " to p100 with :VALUE or :VALUE@EVENT";

  private static final Pattern PERCENTILE =
      Pattern.compile("p(100(\\.0{1,9})?|\\d{1,2}(\\.\\d{1,9})?)");

  /** Every session stamps its entry page, if only an empty one, and no sender can supply one. */
  private static final DimensionFilter IN_NO_SESSION =
      DimensionFilter.missing(Dimensions.ENTRY_PAGE);

  MetricKeyParser narrowed(DimensionFilter further) {
    return new MetricKeyParser(baseEvent, where.and(further), dimensions, goals);
  }

  Metric parse(String key) {
    int colon = key.indexOf(':');
    return colon < 0
        ? plain(key)
        : withArgument(key, key.substring(0, colon), key.substring(colon + 1));
  }

  private Metric plain(String key) {
    return switch (key) {
      case "events", "visitors", "events_without_session" -> withArgument(key, key, baseEvent);
      case "audience" -> audience();
      case "pageviews" -> ofPageviews(RollupFigure.EVENTS);
      case "bot_hits" -> of(subject(Hit.BOT), RollupFigure.EVENTS);
      case "sessions" -> ofPageviews(RollupFigure.SESSIONS);
      case "bounces" -> ofPageviews(RollupFigure.BOUNCES);
      case "bounce_rate" ->
          share(ofPageviews(RollupFigure.BOUNCES), ofPageviews(RollupFigure.SESSIONS));
      case "session_duration" -> ofPageviews(RollupFigure.SESSION_SECONDS);
      case "avg_session_duration" -> perSession(RollupFigure.SESSION_SECONDS);
      case "pageviews_per_session" -> perSession(RollupFigure.SESSION_PAGEVIEWS);
      case "entrances" -> ofPageviews(RollupFigure.ENTRANCES);
      case "exits" -> ofPageviews(RollupFigure.EXITS);
      case "exit_rate" -> share(ofPageviews(RollupFigure.EXITS), ofPageviews(RollupFigure.EVENTS));
      case "sessions_with_errors" -> sessionsWithErrors();
      case "error_free_rate" -> errorFreeRate();
      default -> throw unknown(key);
    };
  }

  private Metric withArgument(String key, String function, String argument) {
    if (PERCENTILE.matcher(function).matches()) {
      return ofValue(new RawStatistic.Percentile(new BigDecimal(function.substring(1))), argument);
    }
    return switch (function) {
      case "events" -> of(subject(argument), RollupFigure.EVENTS);
      case "visitors" -> of(subject(argument), RollupFigure.VISITORS);
      case "events_without_session" ->
          of(narrowed(IN_NO_SESSION).subject(argument), RollupFigure.EVENTS);
      case "converted_visitors" -> convertedVisitors(argument);
      case "conversion_rate" -> share(convertedVisitors(argument), audience());
      case "sum", "avg", "min", "max", "count", "stddev", "variance" ->
          new Metric.Aggregate(
              subjectOf(argument),
              RollupFigure.valueOf(function.toUpperCase(Locale.ROOT)),
              valueName(argument));
      case "first", "last" ->
          ofValue(new RawStatistic.FirstOrLast(function.equals("last")), argument);
      case "distinct" ->
          distinct(
              subjectOf(argument),
              new SampleSource(SampleSource.Kind.DIMENSION, dimension(beforeEvent(argument))));
      default -> throw unknown(key);
    };
  }

  /** The argument is {@code VALUE} or {@code VALUE@EVENT}. */
  Metric ofValue(RawStatistic statistic, String argument) {
    return of(
        subjectOf(argument)
            .sampling(new SampleSource(SampleSource.Kind.VALUE, valueName(argument))),
        statistic);
  }

  private Metric convertedVisitors(String event) {
    return of(subject(event).as(MetricSubject.Role.GOAL), RollupFigure.VISITORS);
  }

  private Metric audience() {
    return of(subject(baseEvent).as(MetricSubject.Role.AUDIENCE), RollupFigure.VISITORS);
  }

  private Metric sessionsWithErrors() {
    return distinct(subject(Hit.ERROR), SampleSource.SESSIONS_BY_START);
  }

  private static Metric distinct(MetricSubject subject, SampleSource source) {
    return of(subject.sampling(source), new RawStatistic.Distinct());
  }

  /** A session that names no release may be of any, so it counts beside each release's own. */
  private Metric errorFreeRate() {
    Set<String> ofErrors = Set.copyOf(Dimensions.OF_STACK);
    Metric sessions = of(subject(Hit.PAGEVIEW).asBaseOfErrors(ofErrors), RollupFigure.SESSIONS);
    if (Stream.concat(dimensions.stream(), where.dimensions())
        .anyMatch(Dimensions.RELEASE::equals)) {
      DimensionFilter unnamed = DimensionFilter.missing(Dimensions.ENTRY_RELEASE);
      MetricSubject ofNamedRelease =
          narrowed(new DimensionFilter.Not(unnamed))
              .subject(MetricSubject.SESSION)
              .asBaseOfErrors(Set.of(Dimensions.STACK, Dimensions.ENVIRONMENT));
      MetricSubject ofAnyRelease =
          narrowed(unnamed).subject(MetricSubject.SESSION).asBaseOfErrors(ofErrors);
      sessions =
          new Formula(
              Operator.ADD,
              of(ofNamedRelease, RollupFigure.EVENTS),
              of(ofAnyRelease, RollupFigure.EVENTS));
    }
    return share(new Formula(Operator.SUB, sessions, sessionsWithErrors()), sessions);
  }

  private MetricSubject subjectOf(String argument) {
    int at = argument.indexOf('@');
    return subject(at < 0 ? baseEvent : argument.substring(at + 1));
  }

  private static String beforeEvent(String argument) {
    int at = argument.indexOf('@');
    return at < 0 ? argument : argument.substring(0, at);
  }

  MetricSubject subject(String event) {
    return goals.resolve(new MetricSubject(requireEventName(event), where));
  }

  /** Refuses a reserved name that nothing counts under, which would otherwise just give 0. */
  static String requireEventName(String name) {
    if (name.startsWith("$")
        && !name.equals(Hit.BOT)
        && !name.equals(MetricSubject.SESSION)
        && !Hit.isStacked(name)) {
      throw invalid(
          "There is no event %s. Those that start with $ are $session, $bot, $stack.TYPE and $stack.*.",
          Text.quoted(name));
    }
    return name("an event", name);
  }

  private static String valueName(String argument) {
    return name("a value", beforeEvent(argument));
  }

  private static String dimension(String typed) {
    String dimension = DimensionNames.require(typed);
    if (!DimensionNames.isStored(dimension)) {
      throw invalid("The values of %s cannot be counted. Group by it instead.", dimension);
    }
    return dimension;
  }

  private static String name(String what, String name) {
    if (!DimensionNames.isName(name)) {
      throw invalid(
          "%s cannot name %s. A name has 1 to %d characters, and no control characters.",
          Text.quoted(name), what, Hit.MAX_NAME_LENGTH);
    }
    return Text.composed(name);
  }

  private static Metric share(Metric part, Metric whole) {
    return new Formula(Operator.SHARE, part, whole);
  }

  private Metric perSession(RollupFigure figure) {
    return new Formula(Operator.DIV, ofPageviews(figure), ofPageviews(RollupFigure.SESSIONS));
  }

  private Metric ofPageviews(RollupFigure figure) {
    return of(subject(Hit.PAGEVIEW), figure);
  }

  private static Metric of(MetricSubject subject, Metric.Reading reading) {
    return new Metric.Aggregate(subject, reading, "");
  }

  private static Problem unknown(String key) {
    return invalid("There is no metric %s. Use %s.", Text.quoted(key), KNOWN_KEYS);
  }
}
