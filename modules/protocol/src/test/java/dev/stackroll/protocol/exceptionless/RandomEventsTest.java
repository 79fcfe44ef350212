package dev.stackroll.protocol.exceptionless;

import static dev.stackroll.protocol.TestPosts.post;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.protocol.TestPosts;
import dev.stackroll.protocol.summaries.ListSummaries;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class RandomEventsTest {
  /** Keys that start with "own" belong to the sender, and keep their spelling. */
  private static final JsonNode FULL =
      TestPosts.json(
          """
          {'type':'error','date':'2026-03-01T10:00:00.5+02:00','source':'s','message':'m','tags':['a','b'],
           'count':2,'value':1.5,'geo':'1,2','reference_id':'abcdef-12','release':'1.0','environment':'prod',
           'handled':false,'is_first_occurrence':true,'data':{'own_key':{'own_Inner':[1,null,2.5]},
           '@error':{'type':'E','message':'e','code':'1','modules':[{'module_id':1,'is_entry':true}],
             'target_method':{'name':'t','declaring_type':'T'},'data':{'@ext':{'own_code':5}},
             'stack_trace':[{'name':'f','declaring_namespace':'N','file_name':'f.cs','line_number':3,
               'generic_arguments':['G'],'parameters':[{'name':'p','type':'P','type_namespace':'N'}]}],
             'inner':{'type':'I','stack_trace':[{'name':'g','declaring_type':'java.io.File'}]}},
           '@simple_error':{'type':'S','stack_trace':'at x'},'@user':{'identity':'u','name':'n'},
           '@user_description':{'email_address':'a@b.example'},'@level':'Warn','@trace':['t'],
           '@submission_method':'x','@stack':{'signature_data':{'own_k':'v'},'title':'T'},'@ref:session':'abcdefgh',
           '@request':{'user_agent':'curl/8.0','http_method':'GET','is_secure':true,'port':1,'path':'/',
             'client_ip_address':'::1','headers':{'own_h':['1']},'query_string':{'own_q':'1'},'post_data':'x'},
           '@environment':{'o_s_name':'o','o_s_version':'1','total_physical_memory':9000000000}}}\
          """);

  private static final List<JsonNode> ODD_VALUES =
      TestPosts.json(
              """
              [null,true,0,-1,1.5,1e300,123456789012345678901234567890,'',' ','x','404','\\u0000','\\ud800','{','{}',
               '{\\'name\\':[]}','1e999',[],[[]],[null],[1,'a',{}],{},{'data':1},{'':null},{'type':{'a':1}}]\
              """)
          .valueStream()
          .toList();

  @Test
  void theThreeSpellingsGiveEqualEvents() {
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(seed);
      JsonNode snake = someOf(FULL, random);
      TestPosts.Result expected = post(Json.bytes(snake), null);
      for (CaseFormat format : List.of(CaseFormat.LOWER_CAMEL, CaseFormat.UPPER_CAMEL)) {
        assertThat(post(Json.bytes(respelled(snake, format)), null))
            .as("seed %d", seed)
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void noValueOfAnyTypeAnywhereLosesAnEvent() {
    for (int seed = 0; seed < 1_500; seed++) {
      TestPosts.Result result = post(Json.bytes(withOddValues(FULL, new Random(seed))), null);
      assertThat(result.events()).as("seed %d", seed).hasSize(1);
      assertUsable(result.events().get(0));
    }
  }

  @Test
  void aMutatedBodyGivesEventsRejectionsOrAProblem() {
    byte[] original = Json.bytes(List.of(FULL, 1, FULL));
    byte[] syntax = "{}[]\",:\\ \n0e-.u@_".getBytes(UTF_8);
    int accepted = 0;
    int refused = 0;
    for (int seed = 0; seed < 2_000; seed++) {
      var random = new Random(seed);
      byte[] body =
          Arrays.copyOf(
              original,
              random.nextInt(10) == 0 ? 1 + random.nextInt(original.length) : original.length);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        body[random.nextInt(body.length)] =
            random.nextBoolean() ? syntax[random.nextInt(syntax.length)] : (byte) random.nextInt();
      }
      try {
        post(body, null).events().forEach(RandomEventsTest::assertUsable);
        accepted++;
      } catch (Problem problem) {
        assertThat(problem.code()).as("seed %d", seed).isEqualTo(Problem.Code.INVALID_BODY);
        assertThat(problem.position()).as("seed %d", seed).isBetween(0, body.length);
        refused++;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    assertThat(List.of(accepted, refused)).allMatch(count -> count > 200);
  }

  private static void assertUsable(StackedEvent stacked) {
    Event event = stacked.event();
    TestPosts.assertStorable(event);
    assertThat(stacked.title()).isNotBlank();
    assertThat(stacked.signature().parts()).isNotEmpty();
    assertThat(ListSummaries.ofEvent(event).templateKey()).startsWith("event-");
    assertThat(ListSummaries.ofStack(event.type(), stacked.signature()).templateKey())
        .startsWith("stack-");
    for (String path :
        List.of(
            "/@user/identity",
            "/@level",
            "/@version",
            "/@error/code",
            "/@error/inner/type",
            "/@ref:session")) {
      JsonNode value = event.data().at(path);
      assertThat(value.isMissingNode() || value.isTextual()).as(path).isTrue();
    }
  }

  private static JsonNode someOf(JsonNode json, Random random) {
    return rebuild(
        json, key -> random.nextInt(6) == 0 ? null : key, value -> someOf(value, random));
  }

  private static JsonNode respelled(JsonNode json, CaseFormat format) {
    return rebuild(
        json,
        key -> key.startsWith("own") ? key : CaseFormat.LOWER_UNDERSCORE.to(format, key),
        value -> respelled(value, format));
  }

  private static JsonNode withOddValues(JsonNode json, Random random) {
    return rebuild(
        json,
        key -> key,
        value ->
            random.nextInt(7) == 0
                ? ODD_VALUES.get(random.nextInt(ODD_VALUES.size()))
                : withOddValues(value, random));
  }

  /** A copy with each key and child replaced. A null key leaves its child out. */
  private static JsonNode rebuild(
      JsonNode json, UnaryOperator<String> keys, UnaryOperator<JsonNode> children) {
    if (!json.isObject()) {
      return json.isArray() ? Json.array().addAll(json.valueStream().map(children).toList()) : json;
    }
    ObjectNode copy = Json.object();
    json.forEachEntry(
        (key, child) ->
            Optional.ofNullable(keys.apply(key))
                .ifPresent(kept -> copy.set(kept, children.apply(child))));
    return copy;
  }
}
