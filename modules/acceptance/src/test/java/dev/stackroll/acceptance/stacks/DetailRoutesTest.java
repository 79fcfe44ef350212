package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Breakdowns of values that are easily confused, traces, and the pipeline's figures. */
@Tag("stores")
class DetailRoutesTest {
  private final ApiClient admin = TestServer.shared().admin();
  private final TestProject project = admin.createProject();

  @Test
  void aRowsFilterIsPlainUnlessThatWouldFindAnotherRow() {
    String stack =
        stackOf(
            List.of(
                request("/checkout", "Safari").put("release", "1.2").put("count", 8),
                request("/checkout", "Safari").put("release", "01.02").put("count", 8),
                request("/checkout/pay", "Mobile Safari")
                    .put("release", "1.2.3-RC/\"1\"")
                    .put("count", 4),
                request("/", "Firefox").put("release", "1.2.3-RC/\"1\"+b").put("count", 2),
                SampleEvents.named("bug")));

    assertThat(rows(stack, "browser"))
        .containsExactly(
            "16 (browser:\"Safari\" -browser:\"mobile safari\")",
            "4 browser:\"Mobile Safari\"",
            "2 browser:\"Firefox\"",
            "1 _missing_:browser");
    assertThat(rows(stack, "page"))
        .containsExactly(
            "16 (path:\"/checkout\" -path:\"checkout pay\")",
            "4 path:\"/checkout/pay\"",
            "2 path:\"/\"",
            "1 _missing_:path");
    assertThat(rows(stack, "release")).hasSize(4).startsWith("16 release:/1\\.2/");
  }

  @Test
  void moreValuesThanAreReadStillGiveWholeTotalsAndExactFilters() {
    List<ObjectNode> events =
        new ArrayList<>(List.of(request("/products", "Chrome").put("count", 7)));
    IntStream.range(0, 1_200).forEach(n -> events.add(request("/products/" + n, "Chrome")));
    String stack = stackOf(events);

    ApiReply pages = admin.get("stacks/" + stack + "/breakdown", "by", "page");

    assertThat(pages.text("total")).isEqualTo("1207");
    assertThat(pages.text("total_rows")).isEqualTo("1201");
    assertThat(rows(stack, "page"))
        .hasSize(10)
        .startsWith("7 (path:\"/products\" -path:/(.+ ){1}.+/)");
  }

  @Test
  void aTraceMarksTheApplicationsFramesByTheProjectsPresentRules() {
    String error =
        """
        {"data":{"@simple_error":{"type":"shop.Declined","message":"No","stack_trace":
          "at org.apache.http.Client.send(Client.java:8)\\nat shop.Till.pay(Till.java:21)"}}}\
        """;
    admin.submit(project, error);
    admin.flush();
    String trace = "events/" + admin.get(project.path("events")).column("id").get(0) + "/trace";

    assertThat(admin.get(trace).json())
        .isEqualTo(
            Json.read(
                """
                {"errors":[{"type":"shop.Declined","message":"No","frames":[
                  {"function":"org.apache.http.Client.send","file":"Client.java","line":8,"in_app":false},
                  {"function":"shop.Till.pay","file":"Till.java","line":21,"in_app":true}]}]}\
                """));

    admin
        .put(
            project.path("settings/grouping"),
            Map.of("own_prefixes", List.of("org.apache."), "library_prefixes", List.of("shop.")))
        .expect(200);
    assertThat(admin.get(trace).json().findValuesAsText("in_app")).containsExactly("true", "false");
    admin.withNewToken("read", admin.createProject()).get(trace).problem(404, "not_found");
  }

  @Test
  void aTraceHasTheFramesOfTheOtherErrorsToo() {
    admin.submit(
        project,
        """
        {"data":{"@error":{"type":"shop.Declined","data":{"other_errors":[
          {"type":"shop.RollbackFailed","stack_trace":[{"name":"undo"}]}]}}}}\
        """);
    admin.flush();
    String event = admin.get(project.path("events")).column("id").get(0);

    assertThat(admin.get("events/" + event + "/trace").json().at("/errors/0/others"))
        .isEqualTo(
            Json.read(
                """
                [{"errors":[{"type":"shop.RollbackFailed","frames":[{"function":"undo","in_app":true}]}]}]\
                """));
  }

  @Test
  void aTraceOfASentryEventHasTheVariablesCodeAndDataOfEachError() {
    admin
        .as(project.key())
        .post(
            "/api/%s/store/?sentry_key=%s".formatted(project.id(), project.key()),
            """
            {"exception":[
              {"type":"OSError","mechanism":{"meta":{"errno":{"number":2}}},"stacktrace":{"frames":[
                {"function":"load","in_app":true,"vars":{"tries":3,"password":"hunter2xyz"}}]}},
              {"type":"Late","mechanism":{"data":{"order":7}}}]}\
            """)
        .expect(200);
    admin.flush();
    String event = admin.get(project.path("events")).column("id").get(0);

    assertThat(admin.get("events/" + event + "/trace").json())
        .isEqualTo(
            Json.read(
                """
                {"errors":[{"type":"Late","data":{"order":7},"frames":[]},
                  {"type":"OSError","code":"2","frames":[
                    {"function":"load","in_app":true,"variables":{"tries":3,"password":"[Filtered]"}}]}]}\
                """));
  }

  @Test
  void thePipelineCountsWhatWasAcceptedAndIsForAdminsOnly() {
    long before =
        admin.get("admin/pipeline").expect(200).json().required("events_accepted").asLong();
    admin.submit(project, Collections.nCopies(3, SampleEvents.named("bug")));

    JsonNode after = admin.get("admin/pipeline").json();

    assertThat(after.required("events_accepted").asLong()).isGreaterThanOrEqualTo(before + 3);
    assertThat(after.required("backlog_limit_bytes").asLong())
        .isGreaterThan(after.required("backlog_bytes").asLong());
    admin.withNewToken("manage", project).get("admin/pipeline").problem(403, "forbidden");
  }

  private static ObjectNode request(String path, String browser) {
    ObjectNode event = SampleEvents.named("bug");
    event
        .putObject("data")
        .putObject("@request")
        .put("path", path)
        .putObject("data")
        .put("@browser", browser);
    return event;
  }

  private String stackOf(List<ObjectNode> events) {
    admin.submit(project, events);
    admin.flush();
    return Iterables.getOnlyElement(admin.get(project.path("stacks")).column("id"));
  }

  /** Each row's total and filter, once the filter has been seen to find that total. */
  private List<String> rows(String stack, String by) {
    List<String> rows = new ArrayList<>();
    for (JsonNode row :
        admin.get("stacks/" + stack + "/breakdown", "by", by).expect(200).json().get("rows")) {
      String total = row.required("total").asText();
      String filter = row.required("filter").asText();
      assertThat(admin.get(project.path("stack-rollups"), "filter", filter).column("total"))
          .as(filter)
          .containsExactly(total);
      rows.add(total + " " + filter);
    }
    return rows;
  }
}
