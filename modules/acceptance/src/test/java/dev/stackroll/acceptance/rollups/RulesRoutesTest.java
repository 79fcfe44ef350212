package dev.stackroll.acceptance.rollups;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.analytics.rules.RulesDraft;
import dev.stackroll.model.analytics.Hit;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stores")
class RulesRoutesTest {
  private final TestServer server = TestServer.shared();
  private final RulesApi api = RulesApi.ofNewProject(server);

  @Test
  void aPatchChangesOnlyWhatItNames() {
    api.patch("{'session_timeout_minutes':10,'retention_days':{'minute_rows':2,'hour_rows':null}}")
        .expect(200);
    api.patch("{'session_dimensions':['dimensions.plan'],'retention_days':{'stacked_events':0}}")
        .expect(200);

    JsonNode rules = api.get("rules").json();
    assertThat(rules.get("version").intValue()).isEqualTo(3);
    assertThat(rules.get("time_zone").asText()).isEqualTo("Asia/Kolkata");
    assertThat(rules.get("session_timeout_minutes").intValue()).isEqualTo(10);
    assertThat(rules.get("session_dimensions").toString()).isEqualTo("[\"dimensions.plan\"]");
    assertThat(rules.get("retention_days").toString())
        .isEqualTo(
            "{\"tracked_events\":762,\"stacked_events\":0,\"minute_rows\":2,\"hour_rows\":null,\"day_rows\":null}");
    assertThat(rules.get("kept_from").has("stacked_events")).isFalse();
    assertThat(api.patch("{'session_timeout_minutes':10}").text("version")).isEqualTo("3");
  }

  @Test
  void theZoneChangesUntilTheFirstEvent() {
    api.patch("{'time_zone':'Europe/Berlin'}").expect(200);
    assertThat(server.admin().get("projects/" + api.project().id()).text("time_zone"))
        .isEqualTo("Europe/Berlin");
    assertThat(api.get("rules").text("has_events")).isEqualTo("false");
    api.postAnError();

    assertThat(api.get("rules").text("has_events")).isEqualTo("true");
    assertThat(
            api.patch("{'time_zone':'UTC','session_timeout_minutes':5}").problem(409, "conflict"))
        .contains("Europe/Berlin");
    assertThat(
            api.patch("{'time_zone':'Europe/Berlin'}").expect(200).text("session_timeout_minutes"))
        .isEqualTo("30");
  }

  /** Noon in UTC falls on different dates in the two zones. */
  @RepeatedTest(5)
  void aFirstEventThatMeetsAChangeOfZoneIsCountedInTheZoneThatHolds() {
    Instant noon =
        server.clock().instant().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofHours(12));
    CompletableFuture<ApiReply> change =
        CompletableFuture.supplyAsync(() -> api.patch("{'time_zone':'Pacific/Kiritimati'}"));
    api.client().submit(api.project(), SampleEvents.named("Oops", noon));
    var zone = ZoneId.of(change.join().status() == 200 ? "Pacific/Kiritimati" : "Asia/Kolkata");
    api.client().flush();

    String stack = api.client().get(api.project().path("stacks")).column("id").get(0);
    assertThat(api.client().get("stacks/" + stack + "/occurrences").column("date"))
        .containsExactly(noon.atZone(zone).truncatedTo(ChronoUnit.DAYS).toInstant().toString());
  }

  @Test
  void aLongerRetentionClaimsOnlyWhatWasKept() {
    api.postAnError();
    Instant now = server.clock().instant();
    api.client()
        .submit(api.project(), SampleEvents.named("Expired", now.minus(Duration.ofDays(100))));

    JsonNode from =
        api.patch("{'retention_days':{'stacked_events':null,'minute_rows':2}}")
            .json()
            .get("kept_from");

    assertThat(Instant.parse(from.get("stacked_events").asText()))
        .isBetween(now.minus(Duration.ofDays(91)), now.minus(Duration.ofDays(89)));
    assertThat(Instant.parse(from.get("minute_rows").asText())).isAfter(now.plus(Hit.MAX_AHEAD));
  }

  @Test
  void anIndexTakesItsDefinitionAlongUnlessSomethingElseNeedsIt() {
    String bySource = "{'dimension':'source','group_by':['country']}";
    ApiReply first = api.post("indexes", bySource).expect(201);
    ApiReply reverse =
        api.post("indexes", "{'dimension':'country','group_by':['source']}").expect(201);
    String joint = "definitions/" + first.text("definition");
    assertThat(first.text("state")).isEqualTo("ready");
    assertThat(reverse.text("definition")).isEqualTo(first.text("definition"));
    assertThat(api.post("indexes", bySource).expect(200).json()).isEqualTo(first.json());
    assertThat(api.get("indexes").column("dimension")).containsExactly("country", "source");

    api.delete("indexes/" + first.text("id")).expect(204);
    api.get(joint).expect(200);
    api.delete("indexes/" + reverse.text("id")).expect(204);
    api.get(joint).problem(404, "not_found");

    ApiReply again = api.post("indexes", bySource).expect(201);
    assertThat(again.text("definition")).isNotEqualTo(first.text("definition"));
    api.post("definitions", "{'dimensions':['source','country']}").expect(201);
    api.delete("indexes/" + again.text("id")).expect(204);
    api.get("definitions/" + again.text("definition")).expect(200);
    api.delete("indexes/" + again.text("id")).problem(404, "not_found");
  }

  @Test
  void changesMadeAtOnceAreAllKeptUpToTheLimit() {
    int room = RulesDraft.MAX_DEFINITIONS - api.get("definitions").rows().size();

    IntStream.range(0, room)
        .parallel()
        .forEach(
            i -> api.post("definitions", "{'dimensions':['dimensions.d" + i + "']}").expect(201));

    assertThat(api.get("definitions").column("id"))
        .doesNotHaveDuplicates()
        .hasSize(RulesDraft.MAX_DEFINITIONS);
    assertThat(api.post("definitions", "{'dimensions':['os','page']}").problem(409, "conflict"))
        .contains("at most 64");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          rules       | {'session_timeout_minutes':241}                       | from 1 to 240
          rules       | {'session_timeout_minutes':'30'}                      | whole number
          rules       | {'session_dimensions':['plan']}                       | dimensions.NAME
          rules       | {'retention_days':{'weeks':1}}                        | hour_rows
          rules       | {'retention_days':{'day_rows':-1}}                    | retention_days.day_rows
          rules       | {'time_zone':'Mars/Olympus'}                          | Mars/Olympus
          rules       | {'time_zone':' '}                                     | time_zone
          definitions | {}                                                    | list of names
          definitions | {'dimensions':['$hour_of_day']}                       | no stored dimension
          definitions | {'dimensions':['os','page','city','source','device']} | at most 4
          definitions | {'dimensions':[],'events':['$session']}               | No event can be named
          indexes     | {'dimension':'source','group_by':['source']}          | another dimension
          """)
  void aBadChangeIsRefusedWithItsMend(String path, String body, String mend) {
    ApiReply answer = path.equals("rules") ? api.patch(body) : api.post(path, body);

    assertThat(answer.problem(422, "unprocessable")).contains(mend);
    assertThat(api.get("rules").text("version")).isEqualTo("1");
  }

  @Test
  void aReaderChangesNothing() {
    var reader = new RulesApi(server.admin().withNewToken("read", api.project()), api.project());

    reader.get("definitions/1").expect(200);
    reader.delete("definitions/1").expect(403);
    reader.patch("{}").expect(403);
  }

  @Test
  void aDefinitionAddedAfterEventsIsCoveredOnceItIsBuilt() {
    api.postAnError();
    String id =
        api.post("definitions", "{'dimensions':['release','environment']}").expect(201).text("id");

    JsonNode built = api.awaitState("definitions/" + id, "ready");

    assertThat(built.has("backfill")).isFalse();
    assertThat(Instant.parse(built.at("/coverage/stacked_from").asText()))
        .isBefore(server.clock().instant().minus(Duration.ofDays(89)));
  }
}
