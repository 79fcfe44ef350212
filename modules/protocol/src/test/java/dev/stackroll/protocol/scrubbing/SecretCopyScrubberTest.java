package dev.stackroll.protocol.scrubbing;

import static dev.stackroll.protocol.scrubbing.Scrubber.FILTERED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.TestPosts;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretCopyScrubberTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'password':'hunter2xyz'",
        "'password':'\\u0027hunter2xyz\\u0027'",
        "'password':'b\\u0027hunter2xyz\\u0027'",
        "'form':'{\\u0027password\\u0027: \\u0027hunter2xyz\\u0027}'",
        "'form':'<QueryDict: {\\u0027password\\u0027: [\\u0027hunter2xyz\\u0027]}>'",
        "'login':'Login(user=ann, password=hunter2xyz)'",
        "'credentials':{'pass':'hunter2xyz'}",
        "'auth':'hunter2xyz'",
        "'auth':{'session':'hunter2xyz'}",
        "'argv':['job.py','--api-key','hunter2xyz']",
        "'tags':{'api_key':'hunter2xyz'}",
        "'@request':{'post_data':'password=hunter2%78yz'}",
        "'@request':{'headers':{'Authorization':'Token hunter2xyz'}}",
        "'@request':{'headers':{'Cookie':'theme=dark; sessionid=hunter2xyz'}}",
        "'@request':{'cookies':{'auth_token':'hunter2xyz'}}",
        "'@request':{'path':'/callback','query_string':{'code':'hunter2xyz'}}"
      })
  void aFilteredSecretGoesFromTheRestOfItsEvent(String origin) {
    StackedEvent stacked =
        TestPosts.stacked(
            "{'@error':{'message':'Refused hunter2xyz','stack_trace':[{'name':'login','data':"
                + "{'variables':{'pw':'hunter2xyz'}}}]},'seen':{'hunter2xyz':1},"
                + origin
                + "}");
    assertThat(stacked.toString()).doesNotContain("hunter2");
    assertThat(stacked.event().message()).isEqualTo("Refused " + FILTERED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'password':'checkou'",
        "'password':'\\u0027checko\\u0027'",
        "'password':'[Filtered]','secret':'********','token':'undefined'",
        "'password':'password'",
        "'password_label':'checkout'",
        "'credentials':{'username':'checkout'}",
        "'dsn':'postgres://checkout:checkout@db'",
        "'PWD':'checkout'",
        "'tags':{'auth':'checkout'}",
        "'log':'/a?auth=checkout'",
        "'auth':{'tenant':'checkout','roles':['for checkout']}",
        "'errors':{'password':['is undefined']}",
        "'@request':{'cookies':{'last':'checkout'},'headers':{'Cookie':'last=checkout'}}",
        "'log':'Cookie: last=checkout'"
      })
  void whatMayBeOrdinaryTextIsNotSpread(String origin) {
    String message = "The password for checkout is undefined ******** [Filtered] last=checkout";
    assertThat(TestPosts.event("{'message':'" + message + "'," + origin + "}").message())
        .isEqualTo(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"swordfish", "correct horse battery", "the quick brown fox"})
  void aPasswordOfOnlyLettersIsSpread(String password) {
    for (String origin :
        List.of("'form':{'password':'#'}", "'auth':{'password':'#'}", "'auth':{'pass':'#'}")) {
      String event = "{'@error':{'stack_trace':[{'data':{'pw':'#'}}]}," + origin + "}";
      assertThat(TestPosts.stacked(event.replace("#", password)).toString())
          .doesNotContain(password);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"is too short", "must have a digit", "Password is required", "too common"})
  void whatAValidatorSaysIsNotSpread(String complaint) {
    Event event =
        TestPosts.event("{'message':'Bad: #','errors':{'password':['#']}}".replace("#", complaint));
    assertThat(event.message()).endsWith(complaint);
    assertThat(event.data().at("/errors/password/0").asText()).isEqualTo(FILTERED);
  }

  @Test
  void aPlainWordStaysWhereItIsOnlyAPartOfAName() {
    String event =
        "{'source':'app.#','@stack':{'signature_data':{'Source':'app.#'}},'DB_PASSWORD':'#'}";
    assertThat(TestPosts.stacked(event.replace("#", "postgres")))
        .satisfies(stacked -> assertThat(stacked.event().source()).isEqualTo("app.postgres"))
        .satisfies(
            stacked -> assertThat(stacked.signature().parts()).containsValue("app.postgres"));
    assertThat(TestPosts.stacked(event.replace("#", "hunter2xyz")).toString())
        .doesNotContain("hunter2");
    assertThat(TestPosts.event("{'source':'/in?pw=swordfish','password':'swordfish'}").source())
        .isEqualTo("/in?pw=" + FILTERED);
  }

  @Test
  void aLabelUnderAuthLeavesATrackedPageAndItsSource() {
    Map<String, String> sent =
        Map.of("dimensions.auth", "facebook", "page", "/facebook/welcome", "source", "facebook");
    Hit hit =
        Scrubber.DEFAULT.scrub(new Hit("pageview", TestPosts.ARRIVAL, true, 1, sent, Map.of()));
    assertThat(hit.dimensions())
        .isEqualTo(
            Map.of("dimensions.auth", FILTERED, "page", "/facebook/welcome", "source", "facebook"));
  }

  @Test
  void whatAnEventIsCountedByStays() {
    Event event =
        TestPosts.event(
            ("{'release':'#','environment':'#','reference_id':'#','source':'#','data':{'password':'#',"
                    + "'@user':{'identity':'#','name':'#'},'@ref:session':'#',"
                    + "'@error':{'type':'#','stack_trace':[{'name':'#'}]}}}")
                .replace("#", "production"));
    assertThat(event.source()).isEqualTo(FILTERED);
    assertThat(List.of(event.release(), event.environment(), event.referenceId(), event.identity()))
        .containsOnly("production");
    assertThat(
            List.of("/@user/name", "/@ref:session", "/@error/type", "/@error/stack_trace/0/name"))
        .allMatch(path -> event.data().at(path).asText().equals("production"));
  }

  @Test
  void aCopyGoesAsANumberAndWhenItIsCutShort() {
    Event event =
        TestPosts.event(
            "{'ssn':'123456789','n':123456789,'secret':'hunter2xyz-and-more','message':'%s'}"
                .formatted(".".repeat(1_988) + "hunter2xyz-and-more"));
    assertThat(event.toString()).doesNotContain("123456789", "hunter2");
  }

  @Test
  void aTextThatIsMadeToBeSlowIsFilteredWhole() {
    String secrets =
        IntStream.range(0, 200)
            .mapToObj(i -> "'" + "a".repeat(100) + i + "'")
            .collect(Collectors.joining(","));
    Event event =
        TestPosts.event(
            "{'secrets':[%s],'text':'%s'}".formatted(secrets, "a".repeat(10_000) + "!"));
    assertThat(event.data().get("text")).isEqualTo(Json.MAPPER.valueToTree(FILTERED));
  }

  @Test
  void aTrackedEventsSecretGoesFromItsOtherDimensions() {
    Map<String, String> sent =
        Map.of("dimensions.jwt", "hunter2xyz", "page", "/a/hunter2xyz", "release", "hunter2xyz");
    Hit hit =
        Scrubber.DEFAULT.scrub(new Hit("auth:signup", TestPosts.ARRIVAL, true, 1, sent, Map.of()));
    assertThat(hit.name()).isEqualTo("auth:signup");
    assertThat(hit.dimensions())
        .isEqualTo(
            Map.of("dimensions.jwt", FILTERED, "page", "/a/" + FILTERED, "release", "hunter2xyz"));
  }
}
