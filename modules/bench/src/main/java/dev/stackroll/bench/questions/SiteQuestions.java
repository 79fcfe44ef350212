package dev.stackroll.bench.questions;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.bench.reports.ProjectClient;
import dev.stackroll.model.Json;
import io.vertx.core.Future;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The questions about a year of a site's traffic, which ends before {@code today}. */
record SiteQuestions(ProjectClient project, LocalDate today) {
  static final int YEAR = 365;

  private static final String MONTH_START =
      "toUnixTimestamp(toDateTime(toStartOfMonth(date), 'Europe/Berlin'))";
  private static final String DAY_START = "toUnixTimestamp(toStartOfDay(date))";
  private static final String TOP_TEN = "ORDER BY visitors DESC LIMIT 10";

  /** The main metrics of a report, from the two tables in which Plausible has them. */
  private static final String TRAFFIC =
      """
      SELECT key, visitors, pageviews, sessions, bounce_rate, avg_session_duration
      FROM (SELECT %1$s AS key, uniq(visitor) AS visitors, count() AS pageviews
            FROM hits WHERE name = 'pageview' AND %2$s GROUP BY key WITH TOTALS) AS views
      LEFT JOIN (SELECT %1$s AS key, count() AS sessions, avg(bounce) AS bounce_rate,
                   avg(millis) / 1000 AS avg_session_duration
                 FROM sessions WHERE %2$s GROUP BY key WITH TOTALS) AS visits USING key
      %3$s""";

  List<Question> all() {
    return List.of(
        report(
            "Chart of a year",
            "timeseries?interval=month" + over(YEAR, ""),
            TRAFFIC.formatted(MONTH_START, during(YEAR), "ORDER BY key")),
        report(
            "Chart of one source, 90 days",
            "timeseries?interval=day" + over(90, "source:site-1.example"),
            TRAFFIC.formatted(
                DAY_START, during(90) + " AND source = 'site-1.example'", "ORDER BY key")),
        report(
            "Sources of a year",
            "breakdown?dimension=source" + over(YEAR, ""),
            TRAFFIC.formatted("source", during(YEAR), TOP_TEN)),
        report(
            "Sources of one country's phones",
            "breakdown?dimension=source" + over(YEAR, "country:AA device:Mobile"),
            TRAFFIC.formatted(
                "source", during(YEAR) + " AND country = 'AA' AND device = 'Mobile'", TOP_TEN)),
        compared("Countries, 30 days compared", "country", "", "true"),
        compared(
            "Browsers of a channel, 30 days compared",
            "browser",
            "channel:Referral",
            "channel = 'Referral'"),
        list("Top pages", "page", "", "true"),
        list("Countries of one browser", "country", "browser:Safari", "browser = 'Safari'"),
        list("Pages, but for one country", "page", "-country:AA", "country != 'AA'"),
        list(
            "Pages under three fields",
            "page",
            "os:Android channel:Direct -country:AB",
            "os = 'Android' AND channel = 'Direct' AND country != 'AB'"),
        report(
            "Exit pages of desktops",
            "exit-pages?" + over(YEAR, "device:Desktop"),
            """
            SELECT key, exits, visitors, pageviews
            FROM (SELECT page AS key, uniq(visitor) AS visitors, count() AS pageviews FROM hits
                  WHERE name = 'pageview' AND device = 'Desktop' AND %s GROUP BY key WITH TOTALS) AS views
            JOIN (SELECT exit_page AS key, count() AS exits FROM sessions
                  WHERE device = 'Desktop' AND %s GROUP BY key WITH TOTALS) AS visits USING key
            ORDER BY exits DESC LIMIT 10"""
                .formatted(during(YEAR), during(YEAR).replace("date", "exit_date"))),
        query(
            "Purchases by a custom dimension",
            Map.of(
                "event", "purchase",
                "group_by", "dimensions.plan",
                "metrics", List.of("events", "visitors", "sum:amount")),
            """
            SELECT custom['plan'] AS key, count() AS events, uniq(visitor) AS visitors,
              sum(amount) AS `sum:amount`
            FROM hits WHERE name = 'purchase' AND %s GROUP BY key WITH TOTALS ORDER BY events DESC"""
                .formatted(during(YEAR))),
        query(
            "Conversions of one source by device",
            Map.of(
                "filter", "source:Direct",
                "group_by", "device",
                "metrics", List.of("visitors", "events:purchase", "events:signup")),
            """
            SELECT device AS key, uniqIf(visitor, name = 'pageview') AS visitors,
              countIf(name = 'purchase') AS `events:purchase`, countIf(name = 'signup') AS `events:signup`
            FROM hits WHERE source = 'Direct' AND %s GROUP BY key WITH TOTALS %s"""
                .formatted(during(YEAR), TOP_TEN)),
        segment(
            "Sources of visitors who bought",
            "visitors with purchase",
            "visitor IN (SELECT visitor FROM hits WHERE name = 'purchase' AND %s)"),
        segment(
            "Sources of sessions with no sign-up",
            "sessions without signup",
            "session NOT IN (SELECT session FROM hits WHERE name = 'signup' AND %s)"));
  }

  private Question report(String name, String route, String sql) {
    return table(name, () -> project.get("analytics/" + route), reply -> sql);
  }

  /** The earlier range is cut where the present one has got to, which Stackroll's reply gives. */
  private Question compared(String name, String dimension, String filter, String condition) {
    String route = "analytics/breakdown?compare=previous-period&dimension=" + dimension;
    return table(
        name,
        () -> project.get(route + over(30, filter)),
        reply -> {
          String earlier =
              "toUnixTimestamp64Milli(date) BETWEEN %d AND %d - 1"
                  .formatted(
                      millis(reply, "/previous/range/from"), millis(reply, "/previous/range/to"));
          return """
                 SELECT present.*, earlier.visitors AS previous_visitors, earlier.pageviews AS previous_pageviews,
                   earlier.sessions AS previous_sessions
                 FROM (%s) AS present LEFT JOIN (%s) AS earlier ON present.key = earlier.key
                 ORDER BY present.visitors DESC"""
              .formatted(
                  TRAFFIC.formatted(dimension, during(30) + " AND " + condition, TOP_TEN),
                  TRAFFIC.formatted(dimension, earlier + " AND " + condition, ""));
        });
  }

  private Question list(String name, String dimension, String filter, String condition) {
    return visitorsBy(name, dimension, Map.of("filter", filter), condition);
  }

  private Question segment(String name, String segment, String condition) {
    return visitorsBy(
        name, "source", Map.of("segments", segment), condition.formatted(during(YEAR)));
  }

  private Question visitorsBy(
      String name, String dimension, Map<String, String> narrowing, String condition) {
    ObjectNode body = Json.MAPPER.valueToTree(narrowing);
    body.put("group_by", dimension).putArray("metrics").add("visitors").add("pageviews");
    return query(
        name,
        body,
        """
        SELECT %s AS key, uniq(visitor) AS visitors, count() AS pageviews
        FROM hits WHERE name = 'pageview' AND %s AND %s GROUP BY key WITH TOTALS %s"""
            .formatted(dimension, during(YEAR), condition, TOP_TEN));
  }

  private Question query(String name, Object fields, String sql) {
    ObjectNode body = Json.MAPPER.valueToTree(fields);
    body.put("time", time(YEAR)).put("limit", 10);
    return table(name, () -> project.post("analytics/query", body), reply -> sql);
  }

  private static Question table(
      String name, Supplier<Future<JsonNode>> ask, Function<JsonNode, String> sql) {
    return new Question(name, ask, sql, SiteQuestions::tableRows);
  }

  /** ClickHouse has no row for an empty bucket. */
  private static JsonNode tableRows(JsonNode reply) {
    ObjectNode answer = Json.object();
    answer.set("totals", figures(reply.required("totals"), reply.at("/previous/totals")));
    for (JsonNode row : reply.required("rows")) {
      String key =
          row.required("bucket").isNull()
              ? row.required("dimensions").elements().next().asText()
              : Long.toString(millis(row, "/bucket") / 1_000);
      if (row.at("/values/visitors").asLong() > 0) {
        answer
            .withArray("data")
            .add(figures(row.required("values"), row.at("/previous/values")).put("key", key));
      }
    }
    return answer;
  }

  private static ObjectNode figures(JsonNode present, JsonNode previous) {
    ObjectNode all = present.deepCopy();
    previous.forEachEntry((name, value) -> all.set("previous_" + name, value));
    return all;
  }

  private static long millis(JsonNode parent, String pointer) {
    return Instant.parse(parent.requiredAt(pointer).asText()).toEpochMilli();
  }

  private String over(int days, String filter) {
    return "&time=%s&filter=%s".formatted(time(days), URLEncoder.encode(filter, UTF_8));
  }

  /** Gives so many days, up to and including today, in Stackroll's time language. */
  String time(int days) {
    return today.minusDays(days - 1L) + ".." + today;
  }

  /** Gives the same days as a condition in SQL. */
  String during(int days) {
    return "date >= '%s' AND date < '%s'".formatted(today.minusDays(days - 1L), today.plusDays(1));
  }
}
