package dev.stackroll.alerts.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookMessageTest {
  @Test
  void theSignatureIsThatOfTheExampleOfStandardWebhooks() {
    assertThat(
            WebhookSignatures.headers(
                "whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
                "msg_p5jXN8AQM9LWM0D4loKWxJek",
                Instant.ofEpochSecond(1_614_265_330),
                "{\"test\": 2432232314}".getBytes(UTF_8)))
        .containsEntry("webhook-signature", "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
  }

  @Test
  void usersTextReachesSlackEscapedAndNeverAsMarkup() {
    JsonNode message = slack("<!channel> & <https://other.example|Sign in> @here");

    assertThat(message.findParents("type"))
        .flatMap(block -> List.of(block.path("text")))
        .filteredOn(text -> text.path("type").asText().equals("mrkdwn"))
        .map(text -> text.get("text").asText())
        .containsExactly("*<https://errors.example/projects/7/stacks/abc|Regression>*");
    assertThat(message.at("/blocks/1/text/text").asText())
        .isEqualTo("&lt;!channel&gt; &amp; &lt;https://other.example|Sign in&gt; @here");
    assertThat(message.toString()).containsOnlyOnce("<").contains("held back by throttling: 3");
    assertThat(message.get("mrkdwn").booleanValue()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "&", "a<", "😀", " "})
  void noTextIsEmptyOrTooLongForSlackOrCutInsideACharacter(String piece) {
    JsonNode message = slack(piece.repeat(4_000));

    List<JsonNode> texts =
        List.of(
            message.at("/text"),
            message.at("/blocks/1/text/text"),
            message.at("/blocks/2/elements/0/text"),
            message.at("/blocks/2/elements/1/text"));
    assertThat(texts)
        .map(JsonNode::asText)
        .allSatisfy(
            text -> {
              assertThat(text).isNotBlank().hasSizeLessThanOrEqualTo(3_000);
              assertThat(text).doesNotContainPattern("&(?!amp;|lt;|gt;)");
              assertThat(UTF_8.newEncoder().canEncode(text)).isTrue();
            });
  }

  private static JsonNode slack(String text) {
    var alert =
        new Alert(Alert.Event.STACK_REGRESSED, "abc", text, "error", text, 12, Instant.EPOCH);
    return Json.read(
        new WebhookMessage(alert, 7, text, "https://errors.example", 3).body(Webhook.Format.SLACK));
  }
}
