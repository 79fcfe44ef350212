package dev.stackroll.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class OriginsAndRatesTest {
  private static final String EVENT = "{\"message\":\"hello\"}";

  private final ApiClient admin = TestServer.shared().admin();
  private final ApiClient.TestProject project = admin.createProject();
  private final ApiClient client = admin.as(project.key());

  @Test
  void aPreflightNeedsNoKeyAndAllowsWhatItAsksFor() {
    ApiReply answer = preflight("events").expect(204);

    assertThat(answer.header("Access-Control-Allow-Origin")).contains("*");
    assertThat(answer.header("Access-Control-Allow-Methods")).contains("POST");
    assertThat(answer.header("Access-Control-Allow-Headers")).contains("authorization,user-agent");
  }

  @Test
  void readsAreNotOpenToOtherOrigins() {
    preflight("stacks").problem(405, "method_not_allowed");
    assertThat(admin.get(project.path("events")).expect(200).header("Access-Control-Allow-Origin"))
        .isEmpty();
  }

  @Test
  void aPageCanReadRefusalsToo() {
    assertThat(
            List.of(
                client.post("events", EVENT).expect(202),
                client.post("events", "{").expect(400),
                client
                    .post("events?a=1&api_key=1&api_key=2", EVENT, "Content-Encoding", "lzma")
                    .expect(415),
                client.as(null).post("events", EVENT).expect(401)))
        .allSatisfy(
            answer -> {
              assertThat(answer.header("Access-Control-Allow-Origin")).contains("*");
              assertThat(answer.header("Access-Control-Expose-Headers").orElseThrow())
                  .contains("Retry-After", "X-Sentry-Rate-Limits");
              assertThat(answer.header("X-RateLimit-Remaining")).isEmpty();
            });
  }

  @Test
  void onlyAllowedOriginsMayUseThePublicKey() {
    configure(
            Map.of(
                "allowed_origins",
                List.of("https://Shop.example/", "*.cdn.example", "localhost:3000")))
        .expect(200);

    for (String origin :
        List.of("https://shop.example", "http://a.b.cdn.example:81", "http://localhost:3000")) {
      client.post("events", EVENT, "Origin", origin).expect(202);
    }
    for (String origin :
        List.of(
            "http://shop.example",
            "https://shop.example:8443",
            "https://shop.example.evil.example",
            "https://evilcdn.example",
            "https://cdn.example",
            "http://localhost:3001",
            "null")) {
      assertThat(client.post("events", EVENT, "Origin", origin).problem(403, "forbidden"))
          .contains(origin, "allowed_origins");
    }
    client.post("events", EVENT, "Referer", "https://shop.example/cart?next=/a").expect(202);
    client.post("events", EVENT, "Referer", "https://evil.example/shop.example").expect(403);
    client.as(null).post("events?key=" + project.key(), EVENT).expect(202);
    client
        .as(project.serverKey())
        .post("events", EVENT, "Origin", "https://other.example")
        .expect(202);
  }

  @Test
  void aKeyOverItsRateIsToldToWaitInEveryClientsWords() {
    configure(Map.of("key_events_per_minute", 1)).expect(200);
    client.post("events", EVENT).expect(202);

    ApiReply refused = client.post("events", EVENT);

    assertThat(refused.problem(429, "rate_limited")).contains("limit of 1 ");
    int wait = Integer.parseInt(refused.header("Retry-After").orElseThrow());
    assertThat(wait).isBetween(1, 60);
    assertThat(refused.header("X-Sentry-Rate-Limits")).contains(wait + "::key");
    assertThat(refused.header("X-RateLimit-Remaining")).contains("0");
    client.as(project.serverKey()).post("events", EVENT).expect(202);
    TestServer.shared().clock().advance(Duration.ofSeconds(wait));
    client.post("events", EVENT).expect(202);
  }

  @Test
  void badSettingsAreRefusedByName() {
    assertThat(
            configure(Map.of("allowed_origins", List.of("https://a.example/cart")))
                .problem(422, "unprocessable"))
        .contains("'https://a.example/cart'");
    configure(Map.of("allowed_origins", "a.example")).expect(422);
    for (Object rate : List.of(0, -1, 1.5, "many", 1e30)) {
      assertThat(configure(Map.of("key_events_per_minute", rate)).problem(422, "unprocessable"))
          .contains("key_events_per_minute");
    }
  }

  private ApiReply preflight(String path) {
    return admin.send(
        admin
            .as(null)
            .request(path)
            .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
            .headers(
                "Origin",
                "https://shop.example",
                "Access-Control-Request-Method",
                "POST",
                "Access-Control-Request-Headers",
                "authorization,user-agent"));
  }

  private ApiReply configure(Map<String, Object> settings) {
    return admin.put(project.path("settings/submission"), settings);
  }
}
