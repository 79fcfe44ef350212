package dev.stackroll.analytics.query;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import java.util.Locale;

/**
 * Reads the keys that name metrics, such as {@code bounce_rate} and {@code sum:revenue@purchase}.
 */
record MetricKeys(String baseEvent) {
  private static final String KNOWN =
      "events, visitors, events_without_visit (each also with :EVENT), pageviews, bot_hits,"
          + " sessions, bounces, bounce_rate, session_duration, avg_session_duration,"
          + " pageviews_per_session, entrances, exits, exit_rate, conversion_rate:EVENT, or sum,"
          + " avg, min, max, count, stddev or variance with :VALUE or :VALUE@EVENT";

  /** Every session stamps its entry page, if only an empty one, and no sender can supply one. */
  private static final Criterion IN_NO_SESSION = Criterion.missing(Dimensions.ENTRY_PAGE);

  Metric parse(String key) {
    int colon = key.indexOf(':');
    return colon < 0
        ? plain(key)
        : withArgument(key, key.substring(0, colon), key.substring(colon + 1));
  }

  private Metric plain(String key) {
    return switch (key) {
      case "events", "visitors", "events_without_visit" -> withArgument(key, key, baseEvent);
      case "pageviews" -> ofViews(Figure.EVENTS);
      case "bot_hits" -> of(Hit.BOT, Figure.EVENTS);
      case "sessions" -> ofViews(Figure.SESSIONS);
      case "bounces" -> ofViews(Figure.BOUNCES);
      case "bounce_rate" -> new Metric.Ratio(ofViews(Figure.BOUNCES), ofViews(Figure.SESSIONS), 1);
      case "session_duration" -> ofViews(Figure.SESSION_DURATION);
      case "avg_session_duration" -> perSession(Figure.SESSION_DURATION);
      case "pageviews_per_session" -> perSession(Figure.SESSION_PAGEVIEWS);
      case "entrances" -> ofViews(Figure.ENTRANCES);
      case "exits" -> ofViews(Figure.EXITS);
      case "exit_rate" -> new Metric.Ratio(ofViews(Figure.EXITS), ofViews(Figure.EVENTS), 1);
      default -> throw unknown(key);
    };
  }

  private Metric withArgument(String key, String function, String argument) {
    return switch (function) {
      case "events" -> of(event(argument), Figure.EVENTS);
      case "visitors" -> of(event(argument), Figure.VISITORS);
      case "events_without_visit" ->
          new Metric.Aggregate(
              new Metric.Subject(event(argument), IN_NO_SESSION), Figure.EVENTS, "");
      case "conversion_rate" ->
          new Metric.Ratio(of(event(argument), Figure.VISITORS), of(baseEvent, Figure.VISITORS), 1);
      case "sum", "avg", "min", "max", "count", "stddev", "variance" ->
          ofValue(Figure.valueOf(function.toUpperCase(Locale.ROOT)), argument);
      default -> throw unknown(key);
    };
  }

  private Metric ofValue(Figure figure, String argument) {
    int at = argument.indexOf('@');
    String event = at < 0 ? baseEvent : event(argument.substring(at + 1));
    return new Metric.Aggregate(
        new Metric.Subject(event, Criterion.always()),
        figure,
        name("a value", at < 0 ? argument : argument.substring(0, at)));
  }

  /** Refuses a reserved name that nothing counts under, which would otherwise just give 0. */
  static String event(String name) {
    if (name.startsWith("$") && !name.equals(Hit.BOT) && !Hit.isStacked(name)) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "There is no event %s. Those that start with $ are $bot, $stack.TYPE and $stack.*."
              .formatted(Text.quoted(name)));
    }
    return name("an event", name);
  }

  private static String name(String what, String name) {
    if (!DimensionNames.isName(name)) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "%s cannot name %s. A name has 1 to %d characters, and no control characters."
              .formatted(Text.quoted(name), what, Hit.MAX_NAME_LENGTH));
    }
    return name;
  }

  private static Metric perSession(Figure figure) {
    return new Metric.Ratio(ofViews(figure), ofViews(Figure.SESSIONS), Double.MAX_VALUE);
  }

  private static Metric ofViews(Figure figure) {
    return of(Hit.PAGEVIEW, figure);
  }

  private static Metric of(String event, Figure figure) {
    return new Metric.Aggregate(new Metric.Subject(event, Criterion.always()), figure, "");
  }

  private static Problem unknown(String key) {
    return new Problem(
        Problem.Code.INVALID_REQUEST,
        "There is no metric %s. Use %s.".formatted(Text.quoted(key), KNOWN));
  }
}
