package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.OracleFilter.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class SparklinesTest extends AgainstOracle {
  private static final String SPARKLINES = "stack-rollups/sparklines";

  @Test
  void eachStackHasItsMatchingEventsInTheBucketsOfTheStats() {
    check(NONE, OracleTimeRange.ALL, GeneratedProject.ZONE);
    check(
        NONE,
        OracleTimeRange.days("2026-03-01", "2026-04-09", ZoneId.of("America/New_York")),
        ZoneId.of("America/New_York"));
    check(
        OracleFilter.is("status", "fixed").or(OracleFilter.is("level", "error")),
        OracleTimeRange.ALL,
        GeneratedProject.ZONE);
    check(OracleFilter.is("level", "absent"), OracleTimeRange.ALL, GeneratedProject.ZONE);
    for (int i = 0; i < 8 * SeededChoices.ROUNDS; i++) {
      check(filters.mixed(dice.below(3)), anyTime(), GeneratedProject.ZONE);
    }
  }

  @Test
  void aStackOutsideTheScopeIsLeftOut() {
    String own = world.events().get(0).stack().id();
    String neighbours = world.neighbour().events().get(0).stack().id();
    String[] query = {"ids", String.join(",", own, neighbours, "no-such-stack")};
    ApiClient reader = world.api().withNewToken("read", world.project());

    assertThat(linesOf(world.get(SPARKLINES, query))).containsOnlyKeys(own);
    assertThat(linesOf(reader.get(SPARKLINES, query))).containsOnlyKeys(own);
    assertThat(linesOf(world.api().get(SPARKLINES, query))).containsOnlyKeys(own, neighbours);
  }

  @Test
  void noIdsOrTooManyAreRefused() {
    String tooMany =
        world.stacks().stream().limit(101).map(OracleFacts::id).collect(Collectors.joining(","));

    assertThat(world.get(SPARKLINES).problem(400, "invalid_request")).contains("1 to 100");
    assertThat(world.get(SPARKLINES, "ids", tooMany).problem(400, "invalid_request"))
        .contains("1 to 100");
  }

  private void check(OracleFilter filter, OracleTimeRange time, ZoneId zone) {
    List<String> ids =
        world.stacks().stream().skip(dice.below(300)).limit(100).map(OracleFacts::id).toList();
    cases.check(
        () -> {
          JsonNode stats =
              world.get("stack-rollups/stats", filter, time, "time_zone", zone.getId()).json();
          ApiReply answer =
              world.get(
                  SPARKLINES,
                  filter,
                  time,
                  "time_zone",
                  zone.getId(),
                  "ids",
                  String.join(",", ids));
          List<String> dates = stats.required("buckets").findValuesAsText("date");

          assertThat(linesOf(answer))
              .isEqualTo(expected(oracle.matching(filter, time), ids, dates));
          assertThat(answer.json().required("dates").valueStream().map(JsonNode::asText))
              .containsExactlyElementsOf(dates);
          assertThat(answer.text("interval")).isEqualTo(stats.required("interval").asText());
        },
        filter.text(),
        time.text(),
        zone.getId());
  }

  private static Map<String, List<Long>> expected(
      List<OracleFacts> events, List<String> ids, List<String> dates) {
    List<Instant> starts = dates.stream().map(Instant::parse).toList();
    Map<String, List<Long>> lines = new HashMap<>();
    for (OracleFacts event : events) {
      if (ids.contains(event.stack().id())) {
        List<Long> line =
            lines.computeIfAbsent(
                event.stack().id(), id -> new ArrayList<>(Collections.nCopies(starts.size(), 0L)));
        int bucket =
            (int) starts.stream().filter(start -> !start.isAfter(event.instant("date"))).count()
                - 1;
        line.set(bucket, line.get(bucket) + event.number("count"));
      }
    }
    return lines;
  }

  private static Map<String, List<Long>> linesOf(ApiReply answer) {
    return Json.MAPPER.convertValue(
        answer.expect(200).json().required("stacks"), new TypeReference<>() {});
  }
}
