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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fields that events are counted and grouped by lose only what is surely a secret. */
class SecretNamesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jwt:alice",
        "auth:12345678",
        "auth0|123",
        "shop-auth:1.2.3",
        "app:auth:ldap",
        "jwt:decode_error",
        "auth:oauth2_google",
        "password:step1"
      })
  void aNameWithANamespaceStays(String name) {
    StackedEvent stacked = TestPosts.stacked(named(name));
    assertThat(stacked.toString()).doesNotContain(FILTERED);
    Event event = stacked.event();
    assertThat(List.of(event.identity(), event.source(), event.release(), event.environment()))
        .containsOnly(name);
    assertThat(Scrubber.DEFAULT.scrub(hit(name))).isEqualTo(hit(name));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a?token=hunter2",
        "db://ann:hunter2@db",
        "Bearer hunter2xyz",
        "eyJhbGciOiJIUzI1NiJ9.hunter2.c2ln"
      })
  void anUnmistakableSecretGoesFromAName(String name) {
    assertThat(TestPosts.stacked(named(name)).toString()).doesNotContain("hunter2");
    assertThat(Scrubber.DEFAULT.scrub(hit(name)).toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"sessionid=12345678", "auth=ldap,uid=ann", "u-4111111111111111", "a;jsessionid=1"})
  void anIdentityKeepsWhatTellsUsersApart(String identity) {
    assertThat(TestPosts.event("{'@user':{'identity':'" + identity + "'}}").identity())
        .isEqualTo(identity);
  }

  @Test
  void aSourceThatIsAUrlLosesItsSecrets() {
    assertThat(TestPosts.event("{'source':'/cb;jsessionid=A1?code=abcdef&sig=b&jwt=c'}").source())
        .isEqualTo("/cb?code=#&sig=#&jwt=#".replace("#", FILTERED));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"password:hunter", "Sent password: hunter\ntwice", "{'password': 'hunter\"'}"})
  void aSignatureThatRepeatsTheMessageLosesItsSecret(String message) {
    String fingerprint = Json.MAPPER.valueToTree(List.of(message)).toString();
    Map<String, Object> stack =
        Map.of(
            "title",
            message,
            "signature_data",
            Map.of("Message", message, "Fingerprint", fingerprint));
    for (Map<String, Object> event :
        List.<Map<String, Object>>of(
            Map.of("@stack", stack, "message", message),
            Map.of("@stack", stack, "@error", Map.of("message", message)))) {
      assertThat(TestPosts.post(Json.bytes(event), null).events().get(0).toString())
          .doesNotContain("hunter");
    }
  }

  @Test
  void aFingerprintLosesOnlyTheSecretOfItsMessage() {
    Event event =
        TestPosts.event(
            "{'message':'password: swordfish',"
                + "'@stack':{'signature_data':{'A':'jwt:decode_error','B':'login-swordfish'}}}");
    assertThat(event.data().at("/@stack/signature_data"))
        .isEqualTo(TestPosts.json("{'A':'jwt:decode_error','B':'login-[Filtered]'}"));
  }

  private static String named(String name) {
    return ("{'source':'#','release':'#','environment':'#','@version':'#','transaction':'#',"
            + "'@user':{'identity':'#','name':'#'},"
            + "'@stack':{'signature_data':{'Source':'#','Fingerprint':'[\\'#\\']'}}}")
        .replace("#", name);
  }

  private static Hit hit(String name) {
    Map<String, String> dimensions = Map.of("release", name, "environment", name);
    return new Hit(name, TestPosts.ARRIVAL, true, 1, dimensions, Map.of());
  }
}
