package dev.stackroll.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.sourcemaps.SourceMaps;
import dev.stackroll.protocol.stacking.GroupingRules;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScrubberTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'@request':{'cookies':{'sid':'hunter2'}}",
        "'@request':{'headers':{'Cookie':'a=hunter2','X-Api-Key':['hunter2'],'authorization':'Basic"
            + " hunter2'}}",
        "'@request':{'query_string':{'access_token':'hunter2'},'referrer':'/a?next=/b?token=hunter2&x=1'}",
        "'@request':{'post_data':'user=ann&user%5Bpassword%5D=hunter2'}",
        "'@request':{'post_data':'{\\\"password\\\": \\\"a hunter2\\\"}'}",
        "'data':{'deep':[{'newPassword':{'plain':'hunter2'}}]}",
        "'tags':{'client_secret':'hunter2'}",
        "'message':'Cannot reach postgres://ann:hunter2@db/shop'",
        "'source':'Server=db;Pwd=hunter2;'",
        "'@error':{'message':'Refused Bearer"
            + " hunter2hunter2','stack_trace':[{'name':'a','data':{'variables':{'secret':'hunter2'}}}]}"
      })
  void aSecretReachesNeitherTheEventNorItsStack(String fields) {
    StackedEvent stacked = Posts.stacked("{" + fields + "}");
    assertThat(stacked.toString()).doesNotContain("hunter2").contains(Scrubber.FILTERED);
  }

  @Test
  void whatIsNoSecretStays() {
    String data =
        "{'tokens_used':12,'has_password':true,'note':'a=b at"
            + " http://x:80/@me','fields':['password','email']}";
    assertThat(Posts.event("{'data':" + data + "}").data()).isEqualTo(Posts.json(data));
  }

  @Test
  void aProjectAddsKeysAndPatternsAndSparesOthers() {
    Scrubber scrubber =
        Scrubber.SECTION
            .read()
            .apply(
                Posts.json(
                    "{'keys':['IBAN'],'safe_keys':['game_token'],'patterns':['\\\\d{3}-\\\\d{4}']}"));
    var reader =
        Posts.READER.with(new ProjectRules(GroupingRules.INITIAL, scrubber, SourceMaps.NONE));
    Event event =
        Posts.post(
                reader,
                Posts.submission(
                    Posts.bytes(
                        "{'message':'Call"
                            + " 555-0100','data':{'payer_iban':'DE1','gameToken':'hat'}}"),
                    null))
            .events()
            .get(0)
            .event();
    assertThat(event.message()).isEqualTo("Call [Filtered]");
    assertThat(event.data()).isEqualTo(Posts.json("{'payer_iban':'[Filtered]','gameToken':'hat'}"));
    assertThat(
            scrubber
                .scrub(
                    new Hit(
                        "x",
                        Posts.ARRIVAL,
                        true,
                        1,
                        Map.of("page", "/555-0100", "dimensions.password", "a"),
                        Map.of()))
                .dimensions())
        .isEqualTo(Map.of("page", "/[Filtered]", "dimensions.password", "[Filtered]"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "a*", "(a{1000}){1000}", "(?=a)b"})
  void aPatternThatCannotWorkIsRefused(String pattern) {
    assertThatThrownBy(
            () ->
                Scrubber.SECTION
                    .read()
                    .apply(Json.MAPPER.valueToTree(Map.of("patterns", List.of(pattern)))))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(pattern);
  }
}
