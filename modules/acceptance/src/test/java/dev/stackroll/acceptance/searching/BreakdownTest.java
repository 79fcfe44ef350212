package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.OracleFilter.NONE;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class BreakdownTest extends AgainstOracle {
  private static final Map<String, String> FIELDS =
      ImmutableMap.of(
          "release",
          "release",
          "environment",
          "environment",
          "browser",
          "browser",
          "os",
          "os",
          "page",
          "path");

  @Test
  void everyEventIsInTheOneRowThatSpellsItsValueAndWhoseFilterFindsIt() {
    FIELDS.keySet().forEach(by -> check(busiest(), by, NONE, OracleTimeRange.ALL, true));
  }

  @Test
  void generatedFiltersAndRangesNarrowTheRows() {
    check(
        busiest(),
        "os",
        OracleFilter.is("status", "discarded").or(OracleFilter.is("level", "error")),
        OracleTimeRange.ALL,
        false);
    for (int i = 0; i < 10 * SeededChoices.ROUNDS; i++) {
      check(
          dice.pick(world.events()).stack(),
          dice.pick(List.copyOf(FIELDS.keySet())),
          filters.mixed(dice.below(3)),
          anyTime(),
          false);
    }
  }

  @Test
  void aLimitCutsTheRowsAndLeavesTheTotals() {
    JsonNode all = breakdown(busiest(), "by", "release", "limit", "100").json();
    JsonNode two = breakdown(busiest(), "by", "release", "limit", "2").json();

    assertThat(all.get("rows")).hasSizeGreaterThan(2);
    assertThat(two.get("rows")).containsExactly(all.at("/rows/0"), all.at("/rows/1"));
    assertThat(two.get("total")).isEqualTo(all.get("total"));
    assertThat(two.get("total_rows")).isEqualTo(all.get("total_rows"));
  }

  @Test
  void anUnknownFieldAndAnotherProjectsStackAreRefused() {
    ApiClient neighbour = world.api().withNewToken("read", world.neighbour().project());

    assertThat(breakdown(busiest(), "by", "colour").problem(400, "invalid_request"))
        .contains("os or page");
    neighbour.get("stacks/" + busiest().id() + "/breakdown", "by", "os").problem(404, "not_found");
  }

  private OracleFacts busiest() {
    return Collections.max(
            world.events().stream().collect(groupingBy(OracleFacts::stack)).values(),
            comparing(List::size))
        .get(0)
        .stack();
  }

  private ApiReply breakdown(OracleFacts stack, String... query) {
    return world.api().get("stacks/" + stack.id() + "/breakdown", query);
  }

  private void check(
      OracleFacts stack,
      String by,
      OracleFilter filter,
      OracleTimeRange time,
      boolean followFilters) {
    String field = FIELDS.get(by);
    List<OracleFacts> events =
        oracle.matching(filter, time).stream()
            .filter(event -> event.stack().equals(stack))
            .toList();
    Map<Set<String>, List<OracleFacts>> groups =
        events.stream().collect(groupingBy(event -> folded(event.texts(field))));
    cases.check(
        () -> {
          JsonNode answer =
              breakdown(
                      stack, "by", by, "filter", filter.text(), "time", time.text(), "limit", "100")
                  .expect(200)
                  .json();
          assertThat(answer.required("total").asLong()).isEqualTo(SearchOracle.total(events));
          assertThat(answer.required("total_rows").asInt()).isEqualTo(groups.size());
          assertThat(
                  answer
                      .required("rows")
                      .valueStream()
                      .map(row -> row.required("total").asLong())
                      .toList())
              .hasSize(groups.size())
              .isSortedAccordingTo(Comparator.reverseOrder());
          for (JsonNode row : answer.required("rows")) {
            String value = row.required("value").textValue();
            List<OracleFacts> group = groupSpelt(value, field, groups.values());
            assertThat(row.required("total").asLong())
                .as(value)
                .isEqualTo(SearchOracle.total(group));
            if (followFilters) {
              assertFinds(stack, row.required("filter").asText(), group);
            }
          }
        },
        by,
        filter.text(),
        time.text());
  }

  private static Set<String> folded(List<String> values) {
    return values.stream().map(value -> value.toLowerCase(Locale.ROOT)).collect(toSet());
  }

  private static List<OracleFacts> groupSpelt(
      String value, String field, Collection<List<OracleFacts>> groups) {
    return groups.stream()
        .filter(
            group ->
                group.stream()
                    .anyMatch(
                        event ->
                            value == null
                                ? !event.has(field)
                                : value.equals(String.join(", ", event.texts(field)))))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No event spells " + value));
  }

  private void assertFinds(OracleFacts stack, String filter, List<OracleFacts> group) {
    ApiReply found =
        world
            .api()
            .get(
                "stacks/" + stack.id() + "/events",
                "filter",
                filter,
                "limit",
                "1000",
                "mode",
                "summary");
    assertThat(found.column("id"))
        .as(filter)
        .containsExactlyInAnyOrderElementsOf(group.stream().map(OracleFacts::id).toList());
  }
}
