package dev.stackroll.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.reflect.ClassPath;
import dev.stackroll.model.Json;
import dev.stackroll.postgres.Database;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A plan made while a table is empty stays in use when the table holds a whole backlog. */
class StatementPlansTest extends WritePathTestBase {
  private static final Set<String> SMALL_TABLES =
      Set.of("cluster", "lanes", "lane_cuts", "partitions", "projects");

  /** This partial index lists only work that is still to be done, so a scan needs no condition. */
  private static final String INDEX_OF_DUE_WORK = "stacks_environment_starts_due";

  private static final Pattern PARAMETER = Pattern.compile("\\$\\d+");

  @Test
  void noStatementScansAGrowingTableEvenIfPlannedWhileItIsEmpty() throws Exception {
    rig.execute(
        "VACUUM ANALYZE journal, claims, stacks, stack_rollups, releases, dead_letters, sessions,"
            + " stack_signatures, former_stacks");
    Database database =
        Database.forKeyLookups(
            rig.outside, rig.proxy.settings(), "plans", 1, Duration.ofSeconds(30));
    List<String> statements = statementsOfTheWritePath();

    assertThat(statements).hasSizeGreaterThan(40);
    for (String sql : statements) {
      assertThat(nodes(plan(database, sql).at("/0/Plan")))
          .filteredOn(node -> node.has("Relation Name"))
          .filteredOn(node -> node.path("Node Type").asText().endsWith("Scan"))
          .filteredOn(node -> !SMALL_TABLES.contains(node.path("Relation Name").asText()))
          .filteredOn(node -> !node.path("Index Name").asText().equals(INDEX_OF_DUE_WORK))
          .as(sql)
          .allMatch(scan -> scan.has("Index Cond") || scan.has("TID Cond"));
    }
  }

  private static List<String> statementsOfTheWritePath()
      throws IOException, IllegalAccessException {
    ClassPath classes = ClassPath.from(WritePath.class.getClassLoader());
    List<String> statements = new ArrayList<>();
    for (String module : List.of("dev.stackroll.ingest", "dev.stackroll.rollup")) {
      for (var type : classes.getTopLevelClassesRecursive(module)) {
        for (Field field : type.load().getDeclaredFields()) {
          field.setAccessible(true);
          if (Modifier.isStatic(field.getModifiers())
              && field.get(null) instanceof String text
              && text.contains("$1")
              && !text.contains("%s")) {
            statements.add(text);
          }
        }
      }
    }
    return statements;
  }

  private static Stream<JsonNode> nodes(JsonNode plan) {
    return Stream.concat(
        Stream.of(plan), plan.path("Plans").valueStream().flatMap(StatementPlansTest::nodes));
  }

  private static JsonNode plan(Database database, String sql) {
    long parameters =
        PARAMETER.matcher(sql).results().map(found -> found.group()).distinct().count();
    String nulls = String.join(",", Collections.nCopies((int) parameters, "NULL"));
    String script =
        "PREPARE probe AS %s; EXPLAIN (FORMAT JSON) EXECUTE probe(%s); DEALLOCATE probe"
            .formatted(sql, nulls);
    return database
        .transaction(connection -> connection.query(script).execute())
        .map(results -> Json.read(results.next().iterator().next().getValue(0).toString()))
        .await();
  }
}
