package dev.stackroll.bench.questions;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import java.util.Map;

/** Fails unless Stackroll's reply has the rows and figures that ClickHouse counts exactly. */
final class AnswerCheck {
  /** Stackroll counts visitors exactly up to here, and users up to more than this. */
  private static final int EXACT_DISTINCT = 4_096;

  /** This is four times the larger of the stated standard errors. */
  private static final double ESTIMATE_TOLERANCE = 0.024;

  /** Elasticsearch counts raw users by 25 bits of a hash, so a few of thousands may collide. */
  private static final double USER_COLLISIONS = 0.001;

  private static final double ROUNDING_TOLERANCE = 1e-9;

  private AnswerCheck() {}

  /** Gives the statement that ClickHouse is timed on. */
  static String check(Question question, ClickHouse clickHouse) {
    JsonNode reply = question.ask().get().await();
    String sql = question.sql().apply(reply);
    JsonNode ours = question.asClickHouseAnswers().apply(reply);
    String exactSql = sql.replace("uniq(", "uniqExact(").replace("uniqIf(", "uniqExactIf(");
    JsonNode page = clickHouse.run(exactSql);
    // Rows that tie at the end of the page may differ, so ours are looked up in a longer one.
    JsonNode longer = clickHouse.run(exactSql.replaceAll("LIMIT (\\d+)", "LIMIT $100"));
    Map<String, JsonNode> byKey =
        Maps.uniqueIndex(longer.required("data"), row -> row.required("key").asText());
    int rows = page.required("data").size();
    checkState(rows > 0 && ours.required("data").size() == rows, "%s: %s", question.name(), ours);
    for (int place = 0; place < rows; place++) {
      JsonNode row = ours.required("data").get(place);
      JsonNode inPlace = page.required("data").get(place);
      checkFigure(question, ImmutableList.copyOf(inPlace.fieldNames()).get(1), row, inPlace);
      JsonNode exact = byKey.get(row.required("key").asText());
      checkState(exact != null, "%s: ClickHouse has no row like %s", question.name(), row);
      checkFigures(question, row, exact);
    }
    checkFigures(question, ours.path("totals"), page.path("totals"));
    return sql;
  }

  private static void checkFigures(Question question, JsonNode ours, JsonNode exact) {
    exact.properties().stream()
        .map(Map.Entry::getKey)
        .filter(name -> !name.equals("key") && !name.startsWith("unchecked_"))
        .forEach(name -> checkFigure(question, name, ours, exact));
  }

  private static void checkFigure(Question question, String name, JsonNode ours, JsonNode exact) {
    double expected = exact.required(name).asDouble();
    double tolerance = ROUNDING_TOLERANCE * Math.min(expected, 1e6);
    if (name.endsWith("visitors") || name.equals("users")) {
      double collisions = name.equals("users") ? Math.ceil(USER_COLLISIONS * expected) : 1;
      tolerance = expected > EXACT_DISTINCT ? ESTIMATE_TOLERANCE * expected : collisions;
    }
    checkState(
        Math.abs(ours.required(name).asDouble() - expected) <= tolerance,
        "%s: %s differs between %s and ClickHouse's %s",
        question.name(),
        name,
        ours,
        exact);
  }
}
