package dev.stackroll.protocol.exceptionless;

import static dev.stackroll.protocol.TestPosts.event;
import static dev.stackroll.protocol.TestPosts.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.protocol.TestPosts;
import dev.stackroll.protocol.body.Submission;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventFieldsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "2026-03-15T10:00:00.1239999-06:00" |
          "2026-03-15T04:00:00.1239999-06:00" | 2026-03-15T04:00:00.123-06:00
          "2026-03-15 10:00:00,5 +0530"       | 2026-03-15T10:00:00.500+05:30
          "2026-03-15t10:00z"                 | 2026-03-15T10:00Z
          "20260315T100000Z"                  | 2026-03-15T10:00Z
          "2026-03-15T10:00+01:00[Europe/Rome]" | 2026-03-15T10:00+01:00
          "2025-07-01T10:00:00"               | 2025-07-01T10:00+02:00
          "2001-01-31"                        | 2001-01-31T00:00+01:00
          "1800-01-01T12:00:00"               | 1800-01-01T11:06:32Z
          1700000000                          | 2023-11-14T22:13:20Z
          1700000000.123                      | 2023-11-14T22:13:20.123Z
          "1700000000123"                     | 2023-11-14T22:13:20.123Z
          "2026-03-15T13:00:00Z"              | 2026-03-15T13:00Z
          "2026-03-15T13:00:00.001Z"          |
          "0001-01-01T00:00:00"               |
          "0001-01-01T00:00:00-06:00"         |
          "+12000-01-01T00:00:00Z"            |
          "2026-02-30"                        |
          "soon"                              |
          0                                   |
          1e300                               |
          {"seconds":1}                       |
          """)
  void aDateIsKeptOrBecomesTheArrivalWithANote(String sent, OffsetDateTime expected) {
    Event event = event("{'type':'log','date':" + sent + "}");
    OffsetDateTime arrival = TestPosts.ARRIVAL.atOffset(ZoneOffset.UTC);
    assertThat(event.date()).hasToString((expected == null ? arrival : expected).toString());
    assertThat(event.notes()).hasSize(expected == null ? 1 : 0);
  }

  @Test
  void missingFieldsGetTheirDefaults() {
    Event event = event("{'@error':{'message':' Boom '},'source':' ','SessionId':null}");
    assertThat(EventJson.write(event).without(List.of("data")).toString())
        .isEqualTo(
            json("{'type':'error','date':'2026-03-15T12:00:00Z','message':'Boom','count':1}")
                .toString());
    assertThat(event("{'message':'hi'}").type()).isEqualTo("log");
    assertThat(event("{'type':' Usage '}").type()).isEqualTo("usage");
    assertThat(event("{'type':404}").type()).isEqualTo("404");
  }

  @ParameterizedTest
  @CsvSource({
    "3,3,0",
    "3.0,3,0",
    "\"3\",3,0",
    "0,1,1",
    "-2,1,1",
    "2.5,1,1",
    "\"many\",1,1",
    "4294967297,1,1",
    "1e999,1,2"
  })
  void aCountIsAPositiveWholeNumberOrOne(String sent, int count, int notes) {
    Event event = event("{'count':" + sent + "}");
    assertThat(event.count()).isEqualTo(count);
    assertThat(event.notes()).hasSize(notes);
  }

  @Test
  void wronglyTypedFieldsAreKeptUnderData() {
    Event event =
        event(
            "{'message':{'a':1},'value':'NaN','handled':3,'data':{'@user':'bob','@level':[1],'@ref:a':[2]}}");
    assertThat(event.data())
        .isEqualTo(
            json(
                "{'_message':{'a':1},'_value':'NaN','_handled':3,'_@user':'bob','_@level':[1],'_@ref:a':[2]}"));
    assertThat(event.notes()).hasSize(6);
    assertThat(event.value()).isNull();
  }

  @Test
  void knownKeysGetTheirSpellingAndTypeWhileOwnKeysKeepTheirs() {
    Event event =
        event(
            """
            {'@User':{'Identity':42,'Name':null,'Data':{},'Plan':'Pro'},'Data':{'@level':3,'@ref:a':7,
             'OrderId':{'Line_No':null,'big':1e999},'@environment':{'OSName':'x','osVersion':1.10},
             '@error':{'Code':502,'StackTrace':[{'filename':'A.java','lineNumber':'7','Parameters':[]},'x']},
             '@request':{'Headers':{'X-Id':5},'QueryString':{'userId':'1'}}},'Type':'log'}\
            """);
    assertThat(event.data())
        .isEqualTo(
            json(
                """
                {'@user':{'identity':'42','data':{'Plan':'Pro'}},'@level':'3','@ref:a':'7',
                 'OrderId':{'Line_No':null,'big':'1e999'},'@environment':{'o_s_name':'x','o_s_version':'1.10'},
                 '@error':{'code':'502','stack_trace':[{'file_name':'A.java','line_number':7}],'data':{'_stack_trace':['x']}},
                 '@request':{'headers':{'X-Id':['5']},'query_string':{'userId':'1'}}}\
                """));
  }

  @Test
  void anObjectMayArriveAsAJsonString() {
    assertThat(event("{'@user':'{\\'Identity\\':\\'bob\\'}'}").identity()).isEqualTo("bob");
    assertThat(event("{'@user':'{bob'}").data()).isEqualTo(json("{'_@user':'{bob'}"));
  }

  @Test
  void topLevelKeysMoveIntoDataAndYieldOnAClash() {
    Event event = event("{'a':1,'@user':{'name':'x'},'data':{'a':2,'@user':{'name':'y'}},'b':3}");
    assertThat(event.data())
        .isEqualTo(json("{'a':2,'a1':1,'b':3,'@user':{'name':'y'},'_@user':{'name':'x'}}"));
  }

  @Test
  void keysThatTheServerSetsAreIgnored() {
    Event event =
        event(
            "{'Type':'log','Idx':{'a':1},'IsFixed':false,'stack_id':'x','CreatedUtc':'y','data':{'@submission_client':{'version':'1'}}}");
    assertThat(event.data()).isEmpty();
    assertThat(event.notes()).isEmpty();
  }

  @Test
  void theReleaseAndTheVersionAreOne() {
    assertThat(event("{'data':{'@version':2}}").release()).isEqualTo("2");
    Event event = event("{'release':'b','environment':'" + "e".repeat(65) + "','@version':'a'}");
    assertThat(event.release()).isEqualTo("b");
    assertThat(event.data()).isEqualTo(json("{'@version':'b','_@version':'a'}"));
    assertThat(event.environment()).hasSize(64);
  }

  @Test
  void anErrorIsUnhandledIfItSaysSoOrACrashHookCaughtIt() {
    assertThat(event("{'@submission_method':'UnobservedTaskException'}").handled()).isFalse();
    assertThat(event("{'@submission_method':'onerror'}").handled()).isFalse();
    assertThat(event("{'@submission_method':'uncaughtException','handled':true}").handled())
        .isTrue();
    assertThat(event("{'@submission_method':'ExceptionLogger'}").handled()).isNull();
  }

  @Test
  void tagsComeAsAListATextOrAMap() {
    assertThat(event("{'tags':['a','A',' ',7,null,'" + "x".repeat(101) + "']}").tags())
        .containsExactly("a", "7");
    assertThat(event("{'tags':'one tag'}").tags()).containsExactly("one tag");
    assertThat(event("{'tags':'a, b'}").tags()).containsExactly("a", "b");
    Event event = event("{'tags':{'n':1,'no':null,'o':{'a':1},'long':'" + "v".repeat(300) + "'}}");
    assertThat(event.tags()).containsExactly("n:1", "long:" + "v".repeat(200));
    assertThat(event.data()).isEqualTo(json("{'_tags.o':{'a':1}}"));
  }

  @Test
  void aFullSetOfTagsMakesRoomForCritical() {
    String many = IntStream.range(0, 60).mapToObj(i -> "t" + i).collect(Collectors.joining(","));
    assertThat(event("{'tags':'" + many + ",Critical,Internal'}").tags())
        .hasSize(50)
        .endsWith("t47", "Critical", "Internal");
  }

  @Test
  void anInvalidIdIsNoId() {
    assertThat(event("{'reference_id':'abcd-123','id':'other-id'}").referenceId())
        .isEqualTo("abcd-123");
    assertThat(event("{'reference_id':'bad','id':'other-id'}").referenceId()).isEqualTo("other-id");
    Event event = event("{'reference_id':'no spaces here','id':'short'}");
    assertThat(event.referenceId()).isNull();
    assertThat(event.data()).isEqualTo(json("{'InvalidReferenceId':'no spaces here'}"));
  }

  @Test
  void nulAndLoneSurrogatesAreReplacedEverywhere() {
    Event event =
        event("{'message':'a\\u0000','tags':['\\ud800'],'data':{'k\\u0000':['\\udc00']}}");
    assertThat(event.message()).isEqualTo("a\uFFFD");
    assertThat(event.tags()).containsExactly("\uFFFD");
    assertThat(event.data()).isEqualTo(json("{'k\uFFFD':['\uFFFD']}"));
  }

  @Test
  void theSenderIsRecorded() {
    var submission =
        new Submission(
            TestPosts.bytes("hi"),
            null,
            UTF_8,
            TestPosts.ARRIVAL,
            TestPosts.ZONE,
            "198.51.100.1",
            "exceptionless-js/3.2.1");
    assertThat(
            TestPosts.post(TestPosts.READER, submission)
                .events()
                .get(0)
                .event()
                .data()
                .get("@submission_client"))
        .isEqualTo(json("{'user_agent':'exceptionless-js','version':'3.2.1'}"));
  }

  @Test
  void theUserAgentFillsWhatTheSenderLeftOut() {
    String chrome =
        "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_10_1) AppleWebKit/537.36 (KHTML, like Gecko)"
            + " Chrome/39.0.2171.71 Safari/537.36";
    Event event = event("{'@request':{'user_agent':'" + chrome + "','data':{'@device':'Kiosk'}}}");
    assertThat(event.data().at("/@request/data"))
        .isEqualTo(
            json(
                """
                {'@browser':'Chrome','@browser_version':'39.0.2171','@browser_major_version':'39','@device':'Kiosk',
                 '@os':'Mac OS X','@os_version':'10.10.1','@os_major_version':'10','@is_bot':false}\
                """));
    assertThat(
            event("{'@request':{'user_agent':'Googlebot/2.1'}}")
                .data()
                .at("/@request/data/@is_bot"))
        .isEqualTo(json("true"));
  }
}
