package dev.stackroll.acceptance.removal;

import static dev.stackroll.acceptance.removal.RemovalProject.failure;
import static dev.stackroll.acceptance.removal.RemovalProject.view;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** By default, errors are kept for 90 days, page views for 762, and daily totals for ever. */
@Tag("stores")
class RetentionWarningsTest {
  private static final String ALL_TIME = "*";
  private static final Set<String> OF_ALL_ERRORS =
      Set.of("raw errors", "error-free rate", "segment of errors", "funnel to an error", "impact");

  private final RemovalProject site = new RemovalProject(TestServer.shared(), "America/New_York");
  private final ApiClient admin = site.server.admin();

  @Test
  void aYoungProjectIsCompleteForAllTime() {
    visit(5, "Young");

    assertThat(warned(ALL_TIME)).isEmpty();
    assertThat(
            site.get("analytics/pages", "time", ALL_TIME, "source", "raw", "format", "csv")
                .expect(200)
                .header("X-Stackroll-Warning"))
        .isEmpty();
    JsonNode years =
        query(
            "today-400..today", Map.of("metrics", "error_free_rate", "compare", "previous-period"));
    assertThat(years.at("/plan/warnings")).isEmpty();
  }

  @Test
  void pageViewsOlderThanAnyErrorAllCount() {
    site.track(view("/", site.daysAgo(300), "early"));
    visit(5, "Young");

    assertThat(warned(ALL_TIME)).isEmpty();
    Map<String, JsonNode> answers = answers(ALL_TIME);
    assertThat(answers.get("error-free rate").at("/totals/error_free_rate").asDouble())
        .isEqualTo(0.5);
    assertThat(answers.get("segment of errors").at("/totals/sessions").asInt()).isEqualTo(1);
  }

  @Test
  void expiredErrorsWarnOnlyWhereTheyAreRead() {
    visit(300, "Old");
    visit(5, "Young");

    assertThat(warned(ALL_TIME)).isEqualTo(OF_ALL_ERRORS);
    assertThat(impactOf("Old", ALL_TIME).at("/plan/warnings/0").asText())
        .contains("past retention");
    assertThat(answers(ALL_TIME).get("error-free rate").at("/plan/warnings").toString())
        .contains("measured against");
    assertThat(warned("200d")).isEmpty();
    assertThat(warned("today-600..today-400")).isEmpty();
  }

  @Test
  void importedPageViewsThatHadExpiredWarnInTheirOwnTime() {
    site.track(view("/", site.daysAgo(1000), "early"));
    visit(5, "Young");

    assertThat(warned(ALL_TIME))
        .containsExactlyInAnyOrder(
            "raw page views",
            "segment of errors",
            "segment of the young stack",
            "funnel to an error",
            "impact",
            "impact of the young stack");
    assertThat(
            site.get("analytics/pages", "time", ALL_TIME, "source", "raw", "format", "csv")
                .header("X-Stackroll-Warning"))
        .isPresent();
    assertThat(warned("900d")).isEmpty();
  }

  @Test
  void aYoungStackWarnsOnceItGetsAnEventThatHadExpired() {
    visit(5, "Young");
    visit(300, "Young");

    assertThat(warned(ALL_TIME))
        .contains("segment of the young stack", "impact of the young stack");
  }

  @Test
  void anExpiredSessionWarnsThoughItHadNoPageView() {
    site.track(view("/", site.daysAgo(1000), "early").put("name", "signup"));
    visit(5, "Young");

    assertThat(query(ALL_TIME, Map.of("metrics", "sessions", "source", "raw")).at("/plan/warnings"))
        .isNotEmpty();
    assertThat(warned(ALL_TIME)).contains("impact of the young stack");
  }

  @Test
  void theWarningOutlivesTheTotalsThatShowedWhatExpired() {
    visit(300, "Old");
    visit(5, "Young");
    site.retain("hour_rows", 100).retain("day_rows", 100);

    assertThat(warned(ALL_TIME)).containsAll(OF_ALL_ERRORS);
  }

  @Test
  void historyThatIsImportedAfterLengtheningWarnsOnlyOfWhatWasLostBefore() {
    site.track(view("/", site.daysAgo(1000), "lost"));
    visit(5, "Young");
    site.retain("stacked_events", null).retain("tracked_events", null);
    visit(300, "Imported");

    assertThat(warned(ALL_TIME)).contains("raw page views").doesNotContain("raw errors");
    assertThat(warned("700d")).isEmpty();
  }

  @Test
  void aComparisonThatIsCutAtAWholeRowWarnsOnlyIfItsRangeHasEvents() {
    // No finer rows than days answer for errors that are 500 days old.
    Map<String, String> compared = Map.of("event", "$stack.*", "compare", "today-500");
    visit(5, "Young");
    assertThat(query("today", compared).at("/plan/warnings")).isEmpty();

    List.of(499, 500, 501).forEach(daysAgo -> visit(daysAgo, "Old"));
    assertThat(query("today", compared).get("plan").toString()).contains("only whole rollup rows");
  }

  /** One visitor views a page, and meets an error. */
  private void visit(int daysAgo, String error) {
    site.track(view("/", site.daysAgo(daysAgo), error));
    site.submit(failure(error, site.daysAgo(daysAgo).plusSeconds(1), error));
    admin.flush();
  }

  private Set<String> warned(String time) {
    return Maps.filterValues(answers(time), answer -> !answer.at("/plan/complete").asBoolean())
        .keySet();
  }

  private Map<String, JsonNode> answers(String time) {
    Map<String, Object> funnel =
        Map.of(
            "time",
            time,
            "steps",
            List.of(Map.of("event", "pageview"), Map.of("event", "$stack.error")));
    Map<String, Object> withYoungStack = Map.of("stack", stackId("Young"));
    return Map.of(
        "page views", query(time, Map.of("metrics", "pageviews")),
        "raw page views", query(time, Map.of("metrics", "pageviews", "source", "raw")),
        "raw errors", query(time, Map.of("event", "$stack.*", "source", "raw")),
        "error-free rate", query(time, Map.of("metrics", "error_free_rate")),
        "segment of errors",
            query(time, Map.of("metrics", "sessions", "segments", "sessions without $stack.error")),
        "segment of the young stack",
            query(time, Map.of("metrics", "sessions", "segments", List.of(withYoungStack))),
        "funnel to an error",
            admin.post(site.project.path("analytics/funnel"), funnel).expect(200).json(),
        "impact", site.get("analytics/impact", "time", time).expect(200).json(),
        "impact of the young stack", impactOf("Young", time));
  }

  private JsonNode query(String time, Map<String, ?> fields) {
    Map<String, Object> body = new HashMap<>(fields);
    body.put("time", time);
    return admin.post(site.project.path("analytics/query"), body).expect(200).json();
  }

  private JsonNode impactOf(String title, String time) {
    return admin.get("stacks/" + stackId(title) + "/impact", "time", time).expect(200).json();
  }

  private String stackId(String title) {
    return site.get("stacks", "filter", "title:" + title).column("id").get(0);
  }
}
