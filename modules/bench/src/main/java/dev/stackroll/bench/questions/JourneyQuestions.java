package dev.stackroll.bench.questions;

import static dev.stackroll.bench.questions.SiteQuestions.YEAR;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.util.Comparator;
import java.util.List;

/** The questions about the same site that follow each visitor's events in order. */
record JourneyQuestions(SiteQuestions site) {
  List<Question> all() {
    return List.of(
        funnel(
            "Funnel of two steps",
            """
            {"steps": [{"filter": "page:/"}, {"event": "purchase"}]}""",
            """
            SELECT max(step) AS step FROM (
              SELECT visitor, windowFunnel(86400000)(toUInt64(toUnixTimestamp64Milli(date)),
                name = 'pageview' AND page = '/', name = 'purchase') AS step
              FROM hits WHERE (name = 'pageview' AND page = '/' OR name = 'purchase') AND %s
              GROUP BY visitor, session)
            GROUP BY visitor"""),
        funnel(
            "Funnel of three steps in a week",
            """
            {"window_minutes": 10080,
             "steps": [{"event": "pageview"}, {"event": "signup"}, {"event": "purchase"}]}""",
            """
            SELECT windowFunnel(604800000)(toUInt64(toUnixTimestamp64Milli(date)),
              name = 'pageview', name = 'signup', name = 'purchase') AS step
            FROM hits WHERE name IN ('pageview', 'signup', 'purchase') AND %s GROUP BY visitor"""),
        impact());
  }

  /** The statement gives the furthest step of each visitor. */
  private Question funnel(String name, String json, String furthestSteps) {
    ObjectNode body = Json.read(json).deepCopy();
    body.put("time", site.time(YEAR));
    String sql =
        """
        SELECT arrayJoin(range(1, step + 1)) AS key, sum(people) AS reached
        FROM (SELECT step, count() AS people FROM (%s) GROUP BY step) GROUP BY key ORDER BY key"""
            .formatted(furthestSteps.formatted(site.during(YEAR)));
    return new Question(
        name,
        () -> site.project().post("analytics/funnel", body),
        reply -> sql,
        JourneyQuestions::stepRows);
  }

  private static JsonNode stepRows(JsonNode reply) {
    ObjectNode answer = Json.object();
    for (JsonNode step : reply.required("steps")) {
      int number = answer.withArray("data").size() + 1;
      answer
          .withArray("data")
          .addObject()
          .put("key", number)
          .set("reached", step.required("visitors"));
    }
    return answer;
  }

  /**
   * ClickHouse does only the main part of the work: the sessions that met each error, and the rate
   * of all views of the pages on which they did. It leaves out the intervals, and which sessions
   * ended.
   */
  private Question impact() {
    String sql =
        """
        WITH bought AS (SELECT session FROM hits WHERE name = 'purchase' AND %1$s)
        SELECT stack AS key, count() AS sessions, uniq(visitor) AS visitors,
          countIf(session IN bought) AS unchecked_conversions, avg(rate) AS unchecked_others
        FROM (SELECT stack, page, session, visitor FROM hits WHERE name = '$stack.error' AND %1$s) AS met
        LEFT JOIN (SELECT page, avg(session IN bought) AS rate FROM hits
                   WHERE name = 'pageview' AND %1$s GROUP BY page) AS pages USING page
        GROUP BY key ORDER BY sessions DESC"""
            .formatted(site.during(90));
    return new Question(
        "Impact of errors, 90 days",
        () -> site.project().get("analytics/impact?goal=purchase&limit=200&time=" + site.time(90)),
        reply -> sql,
        JourneyQuestions::impactRows);
  }

  private static JsonNode impactRows(JsonNode reply) {
    ObjectNode answer = Json.object();
    reply
        .required("rows")
        .valueStream()
        .sorted(Comparator.comparingLong(row -> -row.required("sessions").asLong()))
        .forEach(
            row ->
                answer
                    .withArray("data")
                    .add(row.<ObjectNode>deepCopy().set("key", row.required("title"))));
    return answer;
  }
}
