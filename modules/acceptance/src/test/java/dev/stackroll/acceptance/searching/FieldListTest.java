package dev.stackroll.acceptance.searching;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class FieldListTest {
  /** A value that each kind takes, and that the stricter kinds refuse. */
  private static final Map<String, String> VALUES =
      Map.of("number", ">5", "date", ">now-1d", "flag", "true", "geo", "40.7,-74");

  private final ApiClient admin = TestServer.shared().admin();
  private final TestProject project = admin.createProject();
  private final JsonNode fields =
      admin.withNewToken("read", project).get("fields").expect(200).json();

  @Test
  void everyListedFieldTakesAValueOfItsKind() {
    admin.get(project.path("events"), "filter", termForEach("events")).expect(200);
    admin.get(project.path("stacks"), "filter", termForEach("stacks")).expect(200);
    admin
        .post(
            project.path("analytics/query"),
            Map.of("time", "7d", "metrics", List.of("events"), "filter", termForEach("analytics")))
        .expect(200);
  }

  @Test
  void mainNamesAreListedWithTheirKindsAndSynonymsAreNot() {
    assertThat(kinds("events"))
        .containsAllEntriesOf(
            Map.of(
                "release",
                "whole",
                "path",
                "words",
                "id",
                "exact",
                "count",
                "number",
                "last_occurrence",
                "date",
                "first",
                "flag",
                "geo",
                "geo",
                "tags.",
                "prefix",
                "data.",
                "prefix",
                "ref.",
                "prefix"))
        .doesNotContainKeys("", "version", "tags", "last", "is_fixed", "description");
    assertThat(kinds("stacks"))
        .containsKeys("status", "tags.", "updated_utc")
        .doesNotContainKeys("first", "path", "data.");
    assertThat(kinds("analytics"))
        .containsAllEntriesOf(Map.of("country", "exact", "dimensions.", "prefix"));
    assertThat(fields.get("stacks").findValues("values"))
        .singleElement()
        .hasToString("[\"open\",\"fixed\",\"regressed\",\"snoozed\",\"ignored\",\"discarded\"]");
  }

  @Test
  void theListNeedsACredentialThatReads() {
    admin.as(null).get("fields").problem(401, "unauthenticated");
    admin.as(project.key()).get("fields").problem(403, "forbidden");
  }

  private Map<String, String> kinds(String list) {
    return fields
        .required(list)
        .valueStream()
        .collect(toMap(field -> field.get("name").asText(), field -> field.get("kind").asText()));
  }

  private String termForEach(String list) {
    return kinds(list).entrySet().stream()
        .map(
            field ->
                field.getKey()
                    + (field.getValue().equals("prefix") ? "key:" : ":")
                    + VALUES.getOrDefault(field.getValue(), "op*"))
        .collect(joining(" "));
  }
}
