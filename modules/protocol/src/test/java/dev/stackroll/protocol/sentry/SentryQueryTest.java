package dev.stackroll.protocol.sentry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.TestPosts;
import java.net.URLEncoder;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SentryQueryTest {
  private static final List<String> PIECES = List.of("a", " ", "+", "%", "25", "&", "=", "é", "😀");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'url':'/a?q=caf%C3%A9+noir'                  | {'q':'café noir'}
          'query_string':'?user%5Bname%5D=Al&off=50%'  | {'user[name]':'Al','off':'50%'}
          'query_string':'q=caf%C3%A9+50%'             | {'q':'café 50%'}
          'query_string':'q=caf%E9&end=a%00'           | {'q':'caf%E9','end':'a%00'}
          'query_string':'size=S&size=M&size=L'        | {'size':['S','M','L']}
          'query_string':{'q':'c++%20'}                | {'q':'c++%20'}
          'query_string':[['q','c++'],['q','%20']]     | {'q':['c++','%20']}
          'query_string':'pass%77ord=hunter2xyz'       | {'password':'[Filtered]'}
          'query_string':'next=%2Fb%3Ftoken%3Dhunter2' | {'next':'/b?token=[Filtered]'}
          """)
  void onlyAQueryThatIsSentAsTextIsDecoded(String request, String expected) {
    assertThat(queryOf(sent("{'request':{%s}}".formatted(request))))
        .isEqualTo(TestPosts.json(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "p%40ss%2Fw0rd1",
    "p%40ss+w0rd1",
    "p%40ss%20w0rd1",
    "pAss+w0rd1/x==",
    "pAss+w0rd1",
    "p%40ss!w0rd~1",
    "p%2fss%2Fw0rd1"
  })
  void aCopyOfASecretIsFilteredAsItWasSent(String secret) {
    String event = "{'message':'Bad %1$s here','request':{'query_string':'password=%1$s'}}";

    assertThat(sent(event.formatted(secret)).message()).isEqualTo("Bad [Filtered] here");
  }

  @Test
  void aValueIsDecodedOnceWheneverItWasStoredAndHoweverOftenItIsStoredAgain() {
    var random = new Random(16);
    for (int round = 0; round < 300; round++) {
      String value =
          random
              .ints(5, 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(Collectors.joining("", "/", ""));
      String encoded = URLEncoder.encode(value, UTF_8);
      Event fresh = sent("{'request':{'query_string':'q=%s'}}".formatted(encoded));
      ObjectNode former = EventJson.write(fresh).deepCopy().without("query_decoded");
      former.withObject("/data/@request/query_string").put("q", encoded);

      for (Event event : List.of(fresh, EventJson.read(former))) {
        Event again = EventJson.read(Json.read(EventJson.write(event).toString()));
        assertThat(queryOf(again).path("q").asText()).isEqualTo(value);
      }
    }
  }

  @Test
  void aStoredQueryWithNoEscapeOrFromAnotherClientIsLeftAlone() {
    for (Event event :
        List.of(
            sent("{'request':{'query_string':{'q':'c++','to':'al+shop@example.com'}}}"),
            TestPosts.event("{'@request':{'query_string':{'q':'a%20b'}}}"))) {
      assertThat(EventJson.read(EventJson.write(event).without("query_decoded"))).isEqualTo(event);
    }
  }

  private static JsonNode queryOf(Event event) {
    return event.data().at("/@request/query_string");
  }

  private static Event sent(String json) {
    var format = new SentryPost(EnvelopeLimits.PROTOCOL).storeFormat();
    return SentryPosts.read(format, TestPosts.submission(TestPosts.bytes(json), null))
        .get(0)
        .event();
  }
}
