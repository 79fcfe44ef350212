package dev.stackroll.acceptance.sending;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.RawConnection;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stores")
class BadRequestTest {
  private static final List<String> JUNK =
      List.of(
          "%00",
          "a%00b",
          "%ff%fe",
          "%ED%A0%80",
          "%27%22%5C",
          "-1",
          "1e9",
          ",",
          "%20",
          "%0d%0a",
          "%25s",
          "9".repeat(30),
          "0".repeat(24),
          "a".repeat(5_000));

  private final ApiClient admin = TestServer.shared().admin();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stack-rollups?page=2            | invalid_request     | before and after
          stacks?page=1                   | invalid_request     | before and after
          events?page=1                   | invalid_request     | before and after
          events?mode=stack_frequent      | invalid_request     | stack-rollups with sort=-total
          events?mode=stack_recent        | invalid_request     | sort=-last_occurrence
          events?mode=stack_users         | invalid_request     | sort=-users
          events?mode=stack_new           | invalid_request     | first_occurrence:[A TO B]
          stacks?mode=brief               | invalid_request     | summary
          events?limit=ten                | invalid_request     | whole number
          events?limit=1.5                | invalid_request     | whole number
          events?include=all              | invalid_request     | include=total
          events?filter=a&filter=b        | invalid_request     | more than once
          events/by-ref/abc?filter=a      | invalid_request     | reference:ID
          stack-rollups?sort=title        | invalid_request     | total
          stack-rollups?filter=colour:red | invalid_filter      | colour
          stack-rollups?time=soon         | invalid_time        | soon
          stack-rollups?time_zone=Mars    | invalid_time        | IANA
          stack-rollups?offset=5          | invalid_time        | -300m
          stack-rollups?after=x           | malformed_cursor    | cursor
          stack-rollups?after=x&before=y  | conflicting_cursors | before
          admin/dead-letters?after=x      | malformed_cursor    | cursor
          """)
  void aBadParameterIsA400ThatNamesTheMend(String url, String code, String mend) {
    assertThat(admin.get(url).problem(400, code)).contains(mend);
  }

  @Test
  void aParameterThatTheRouteDoesNotTakeIsRefusedByName() {
    TestProject project = admin.createProject();

    assertThat(admin.get("stack-rollups?filtre=level:error").problem(400, "invalid_request"))
        .contains("'filtre'", "filter, sort");
    assertThat(
            admin
                .get(project.path("analytics/summary?dimension=page"))
                .problem(400, "invalid_request"))
        .contains("'dimension'");
    assertThat(
            admin
                .post(project.path("analytics/query?time=7d"), "{}")
                .problem(400, "invalid_request"))
        .contains("'time'");
    admin
        .as(null)
        .get("events", "access_token", admin.credential(), "_", "1", "LIMIT", "5")
        .expect(200);
  }

  @Test
  void aMisspeltParameterMakesNoOtherChangeAndCostsNoEvent() {
    TestProject project = admin.createProject();
    admin.as(project.key()).post("events?of_the_sdk=1", SampleEvents.named("bug")).expect(202);
    admin.flush();
    String stack = "stacks/" + admin.get(project.path("stacks")).column("id").get(0);
    admin.post(stack + "/change-status?status=ignored").expect(200);

    admin.post(stack + "/change-status?state=fixed").problem(400, "invalid_request");

    assertThat(admin.get(stack).text("status")).isEqualTo("ignored");
  }

  @Test
  void aFaultInAFilterOrABodyComesWithItsPosition() {
    ApiReply filter = admin.get("events", "filter", "level:error colour:red");
    ApiReply body = admin.as(admin.createProject().key()).post("events", "{\"message\":?}");

    assertThat(filter.text("position")).isEqualTo("12");
    assertThat(filter.text("instance")).isEqualTo("GET /api/v2/events");
    body.problem(400, "invalid_body");
    assertThat(body.json().required("position").intValue()).isBetween(11, 12);
  }

  @Test
  void unknownRoutesAndMethodsAreProblemsToo() {
    assertThat(admin.get("/nowhere").problem(404, "not_found")).contains("openapi.json");

    ApiReply wrongMethod = admin.delete("events");
    wrongMethod.problem(405, "method_not_allowed");
    assertThat(wrongMethod.header("Allow")).contains("GET, HEAD, POST");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"stacks/%zz", "stacks/%", "stacks/a?x=%", "events?filter=100%", "events?x=a b"})
  void aUrlThatCannotBeDecodedIsA400(String target) throws IOException {
    try (var connection = new RawConnection(admin)) {
      connection.begin("GET /api/v2/" + target, admin.credential());

      connection.answer().problem(400, "invalid_request");
    }
  }

  @Test
  void oversizedHeadersAreA431() throws IOException {
    try (var connection = new RawConnection(admin)) {
      connection.begin("GET /api/v2/events", "a".repeat(33_000)).answer().problem(431, "too_large");
    }
  }

  @Test
  void unescapedUtf8InAQueryIsReadAsUtf8() throws IOException {
    try (var connection = new RawConnection(admin)) {
      connection.begin("GET /api/v2/events?mode=voilà", admin.credential());

      assertThat(connection.answer().problem(400, "invalid_request")).contains("'voilà'");
    }
  }

  @Test
  void junkInAnyIdOrParameterOfAnyRouteIsNeverAServerError() {
    TestProject project = admin.createProject();
    admin.submit(project, SampleEvents.named("bug"));
    admin.flush();
    String stack = admin.get(project.path("stacks")).column("id").get(0);
    ApiClient manager = admin.withNewToken("manage", project);

    for (String junk : JUNK) {
      List<ApiReply> answers = new ArrayList<>();
      for (String path :
          List.of(
              "projects/#",
              "projects/#/stacks",
              "stacks/#",
              "stacks/#/events",
              "stacks/#/occurrences",
              "events/#",
              "events/by-ref/#")) {
        answers.add(manager.get(path.replace("#", junk)));
      }
      for (String name : List.of("filter", "time", "time_zone", "offset", "sort", "after")) {
        for (String list : List.of("stack-rollups", "stacks", "events")) {
          answers.add(manager.get(list + "?" + name + "=" + junk));
        }
      }
      answers.add(manager.post("stacks/" + junk + "/mark-fixed"));
      answers.add(manager.post("stacks/" + stack + "/mark-fixed?version=" + junk));
      answers.add(admin.delete("tokens/" + junk));
      answers.add(admin.as(null).get("events?access_token=" + junk));
      answers.add(admin.as(null).post("events", "Hello", "Authorization", "Basic " + junk));

      assertThat(answers)
          .allSatisfy(answer -> assertThat(answer.status()).as(answer.body()).isLessThan(500));
    }
  }
}
