package dev.stackroll.protocol.stacking;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.TestPosts;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadableTraceTest {
  @Test
  void causesFollowTheirErrorAndFramesKeepTheirSource() {
    List<ReadableTrace.ChainedError> errors =
        errorsOf(
            """
            {'data':{'@error':{'type':'Error','message':'Pay failed','stack_trace':[
                {'name':'dispatch','file_name':'/app/node_modules/express/router.js','line_number':3,'column':9},
                {'file_name':'/app/pay.js','line_number':12,
                 'data':{'source_line':'  pay();','lines_before':['{'],'lines_after':['}']}},
                {'line_number':0}],
              'inner':{'type':'Declined','stack_trace':[
                {'declaring_namespace':'Shop','declaring_type':'Till+Drawer','name':'Open'}]}}}}\
            """);

    assertThat(errors)
        .containsExactly(
            new ReadableTrace.ChainedError(
                "Error",
                "Pay failed",
                null,
                Json.object(),
                List.of(
                    new ReadableTrace.ReadableFrame(
                        "dispatch",
                        "/app/node_modules/express/router.js",
                        3,
                        9,
                        false,
                        null,
                        List.of(),
                        List.of(),
                        Json.object()),
                    new ReadableTrace.ReadableFrame(
                        null,
                        "/app/pay.js",
                        12,
                        null,
                        true,
                        "  pay();",
                        List.of("{"),
                        List.of("}"),
                        Json.object()),
                    step(null, null, null, false)),
                null,
                List.of()),
            new ReadableTrace.ChainedError(
                "Declined",
                null,
                null,
                Json.object(),
                List.of(step("Shop.Till.Drawer.Open", null, null, true)),
                null,
                List.of()));
  }

  @Test
  void aJavaTraceInTextGivesPlacesAndTheMessagesOfItsCauses() {
    List<ReadableTrace.ChainedError> errors =
        errorsOf(
            simple(
                """
                shop.Failed: No
                \tat shop.Till.pay(Till.java:21)
                Caused by: java.io.IOException: Reset: by peer
                \tat java.base/sun.nio.ch.Net.poll(Native Method)
                \t... 1 more\
                """));

    assertThat(errors)
        .containsExactly(
            new ReadableTrace.ChainedError(
                "Failed",
                null,
                null,
                Json.object(),
                List.of(step("shop.Till.pay", "Till.java", 21, true)),
                null,
                List.of()),
            new ReadableTrace.ChainedError(
                "java.io.IOException",
                "Reset: by peer",
                null,
                Json.object(),
                List.of(step("sun.nio.ch.Net.poll", null, null, false)),
                null,
                List.of()));
  }

  @Test
  void dotNetAndPythonTracesInTextAreReadTopFirst() {
    assertThat(
            errorsOf(simple("   at Shop.Till.Pay(Int32 cents) in C:\\src\\Till.cs:line 21"))
                .get(0)
                .frames())
        .containsExactly(step("Shop.Till.Pay", "C:\\src\\Till.cs", 21, true));
    assertThat(
            errorsOf(
                    simple(
                        "File \"/site-packages/flask/app.py\", line 9, in run\n"
                            + "File \"till.py\", line 2, in pay"))
                .get(0)
                .frames())
        .containsExactly(
            step("pay", "till.py", 2, true), step("run", "/site-packages/flask/app.py", 9, false));
  }

  @Test
  void aTraceWithNoReadableFrameStaysText() {
    assertThat(errorsOf(simple("0x7f3a in ??")))
        .containsExactly(
            new ReadableTrace.ChainedError(
                "Failed", null, null, Json.object(), List.of(), "0x7f3a in ??", List.of()));
  }

  @Test
  void anErrorListsItsOtherErrorsAndNativeFramesShowTheirAddress() {
    ReadableTrace.ChainedError error =
        errorsOf(
                """
                {'@error':{'stack_trace':[{'data':{'package':'/opt/shop','address':'0x4a10'}}],
                 'data':{'other_errors':[{'type':'Late','inner':{'type':'Root'}}]}}}\
                """)
            .get(0);

    assertThat(error.frames()).containsExactly(step("0x4a10", "/opt/shop", null, true));
    assertThat(error.others())
        .map(other -> other.errors().stream().map(e -> e.type() + " " + e.message()).toList())
        .containsExactly(List.of("Late null", "Root null"));
  }

  @Test
  void eachErrorOfAChainHasItsCodeAndItsOwnData() {
    List<ReadableTrace.ChainedError> errors =
        errorsOf(
            """
            {'@error':{'type':'Late','code':-5,'data':{'order':7,'@ext':{'order':8,'tries':2}},
              'inner':{'type':'Gone','data':{'synthetic':true,'meta':{'errno':{'number':2}}}}}}\
            """);

    assertThat(errors)
        .map(error -> error.code() + " " + error.data())
        .containsExactly("-5 {\"@ext.order\":8,\"tries\":2,\"order\":7}", "2 {}");
  }

  @Test
  void aStoredEventMayNameItsOtherErrorsByText() {
    Event event = TestPosts.event("{'@error':{'type':'E'}}");
    event.data().withObject("/@error/data").putArray("other_errors").add("Closing: c");

    assertThat(ReadableTrace.of(event, GroupingRules.INITIAL).errors().get(0).others())
        .flatMap(ReadableTrace::errors)
        .map(ReadableTrace.ChainedError::message)
        .containsExactly("Closing: c");
  }

  @Test
  void anEventWithNoErrorHasNone() {
    assertThat(errorsOf("{'type':'error','message':'Only words'}")).isEmpty();
  }

  private static String simple(String trace) {
    ObjectNode event = Json.object();
    event
        .putObject("data")
        .putObject("@simple_error")
        .put("type", "Failed")
        .put("stack_trace", trace);
    return event.toString();
  }

  private static ReadableTrace.ReadableFrame step(
      String function, String file, Integer line, boolean inApp) {
    return new ReadableTrace.ReadableFrame(
        function, file, line, null, inApp, null, List.of(), List.of(), Json.object());
  }

  private static List<ReadableTrace.ChainedError> errorsOf(String body) {
    return ReadableTrace.of(TestPosts.event(body), GroupingRules.INITIAL).errors();
  }
}
