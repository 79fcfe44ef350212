package dev.stackroll.protocol.scrubbing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.TestPosts;
import dev.stackroll.protocol.exceptionless.ProjectReadingRules;
import dev.stackroll.protocol.sourcemaps.SourceMapLookup;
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
        "'data':{'auth':'hunter2','X-Auth':'hunter2','sessionId':'hunter2','JSESSIONID':'hunter2'}",
        "'data':{'session_id':'hunter2','userJWT':'hunter2','ssn':'hunter2','SSNNumber':'hunter2'}",
        "'@request':{'headers':[['Host','a'],['Authorization','hunter2']]}",
        "'data':{'headers':[{'name':'X-Api-Key','value':'hunter2'}]}",
        "'data':{'rawHeaders':['Host','a','Authorization','hunter2']}",
        "'@request':{'query_string':{'sig':'hunter2','code':['hunter2'],'state':'xyz'}}",
        "'@request':{'post_data':{'grant_type':'authorization_code','code':'hunter2'}}",
        "'@request':{'post_data':{'{\\'password\\':\\'hunter2\\'}':''}}",
        "'@request':{'path':'/callback','post_data':{'code':'hunter2','state':'xyz'}}",
        "'data':{'sys.argv':['job.py','--api-key','hunter2']}",
        "'data':{'stack_trace':['password=hunter2']}",
        "'@error':{'stack_trace':[{'file_name':'https://a.example/?token=hunter2'}]}",
        "'@error':{'stack_trace':[{'data':{'source_line':'password = \\'hunter2\\''}}]}",
        "'@user_description':{'description':'I typed password: hunter2'}",
        "'date':'password=hunter2'",
        "'reference_id':'token=hunter2'",
        "'data':{'password=hunter2':1e999}",
        "'source':'Server=db;Pwd=hunter2;'",
        "'@error':{'message':'Refused Bearer"
            + " hunter2hunter2','stack_trace':[{'name':'a','data':{'variables':{'secret':'hunter2'}}}]}"
      })
  void aSecretReachesNeitherTheEventNorItsStack(String fields) {
    StackedEvent stacked = TestPosts.stacked("{" + fields + "}");
    assertThat(stacked.toString()).doesNotContain("hunter2").contains(Scrubber.FILTERED);
  }

  @Test
  void whatIsNoSecretStays() {
    String data =
        "{'tokens_used':12,'has_password':true,'note':'a=b at"
            + " http://x:80/@me','fields':['password','email']}";
    assertThat(TestPosts.event("{'data':" + data + "}").data()).isEqualTo(TestPosts.json(data));
  }

  @Test
  void namesThatOnlyResembleSecretOnesStay() {
    String data =
        "{'author':'a','className':'b','auth_method':'sso','PublicKeyToken':'b03f5f7f11d50a3a',"
            + "'code':'E42','sig':'TERM','order':490154203237518,'at':1773575000250007,"
            + "'@user':{'identity':'4111111111111111'},"
            + "'argv':['psql','--password','--no-password','shop','--password-file','a'],"
            + "'@request':{'path':'/cart','post_data':{'code':'SUMMER','state':'active'},'query_string':{'code':'SUMMER2026'}}}";
    assertThat(TestPosts.event("{'data':" + data + "}").data()).isEqualTo(TestPosts.json(data));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pw = form['password']",
        "password = new_password",
        "def login(user: str, password: SecretStr):",
        "const body = { password: pw, token: tokens[0] };",
        "pw = input(\"Password: \") + \"!\"",
        "headers = {'Authorization': token}",
        "auth: {"
      })
  void aLineOfSourceStaysWhole(String line) {
    Map<String, Object> frame = Map.of("data", Map.of("source_line", line));
    byte[] body = Json.bytes(Map.of("@error", Map.of("stack_trace", List.of(frame))));
    Event event = TestPosts.post(body, null).events().get(0).event();
    assertThat(event.data().at("/@error/stack_trace/0/data/source_line").asText()).isEqualTo(line);
  }

  @Test
  void aCardNumberIsFilteredAsANumberToo() {
    assertThat(TestPosts.event("{'data':{'n':4111111111111111}}").data())
        .isEqualTo(TestPosts.json("{'n':'[Filtered]'}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"4111 1111 1111 1111", "db://ann:41114111@db", "password: 41114111 and more"})
  void noPartOfASecretIsLeftWhereALimitCutsIt(String secret) {
    for (int kept = 1; kept <= secret.length(); kept++) {
      String message = "x".repeat(1_999 - kept) + " " + secret;
      assertThat(TestPosts.event("{'message':'" + message + "'}").message())
          .doesNotContain("41")
          .hasSizeLessThanOrEqualTo(2_000);
    }
  }

  @Test
  void aPlaceholderDoesNotPushOutTheEndOfItsText() {
    String rest = " and so on".repeat(40);
    assertThat(TestPosts.event("{'message':'pwd=1" + rest + "'}").message())
        .isEqualTo("pwd=[Filtered]" + rest);
  }

  @Test
  void aProjectAddsKeysAndPatternsAndSparesOthers() {
    Scrubber scrubber =
        Scrubber.SECTION
            .read()
            .apply(
                TestPosts.json(
                    "{'keys':['IBAN'],'safe_keys':['game_token'],'patterns':['\\\\d{3}-\\\\d{4}']}"));
    var reader =
        TestPosts.READER.withRules(
            new ProjectReadingRules(GroupingRules.INITIAL, scrubber, SourceMapLookup.NONE));
    Event event =
        TestPosts.post(
                reader,
                TestPosts.submission(
                    TestPosts.bytes(
                        "{'message':'Call"
                            + " 555-0100','data':{'payer_iban':'DE1','gameToken':'hat'}}"),
                    null))
            .events()
            .get(0)
            .event();
    assertThat(event.message()).isEqualTo("Call [Filtered]");
    assertThat(event.data())
        .isEqualTo(TestPosts.json("{'payer_iban':'[Filtered]','gameToken':'hat'}"));
    assertThat(
            scrubber
                .scrub(
                    new Hit(
                        "x",
                        TestPosts.ARRIVAL,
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
