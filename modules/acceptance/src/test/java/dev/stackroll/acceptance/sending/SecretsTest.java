package dev.stackroll.acceptance.sending;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Plants secrets in what each route takes, and searches both stores for them. */
@Tag("stores")
class SecretsTest {
  private static final String CARD = "4111 1111 1111 1111";
  private static final String SENDER = "203.0.113.77";
  private static final String PROXY = "198.51.100.88";
  private static final String FIREFOX =
      "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0";
  private static final String[] FROM_BROWSER = {"User-Agent", FIREFOX, "X-Forwarded-For", SENDER};

  private static TestServer server;

  private final ApiClient admin = server.admin();
  private final TestProject project = admin.createProject();

  @BeforeAll
  static void start() {
    server =
        TestServer.start(
            Map.of(
                "STACKROLL_HTTP_TRUSTED_PROXIES",
                "127.0.0.0/8, ::1",
                "STACKROLL_INGESTION_FLUSH_INTERVAL",
                "60m"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void noSecretOfANativeEventIsStored() {
    post(
        "events",
        """
        {"reference_id":"native-01","date":"token=planted1","tags":{"jwt":"planted2"},
         "message":"Card %s, password:planted3 X-Api-Key: planted4 Authorization: Basic planted5",
         "data":{"auth":"planted6","sessionid":"planted7","ssn":"planted8","author":"User authenticated",
          "@request":{"referrer":"https://a.example/cb?code=planted9&sig=planted10",
                      "headers":[["Authorization","planted11"]]},
          "@simple_error":{"type":"E","message":"Invalid token: expired",
                           "stack_trace":"E: eyJhbGciOiJIUzI1NiJ9.planted12.planted13"}}}
        """
            .formatted(CARD));
    post(
        "events/by-ref/native-01/user-description",
        "{\"description\":\"I typed password: planted14 twice\"}");
    admin.as(project.key()).get("events/submit", "message", "password: planted15").expect(200);

    assertStoresHoldNoSecret();
    assertThat(stored("events"))
        .contains("Invalid token: expired", "User authenticated", "password: [Filtered] twice");
  }

  @Test
  void noSecretOfASentryEventIsStored() {
    sentry(
        """
        {"exception":[{"type":"ValueError","value":"No login with planted-pw","stacktrace":{"frames":[
          {"function":"login","in_app":true,"context_line":"pw = form['password']",
           "vars":{"form":"{'password': 'planted-pw'}","pw":"'planted-pw'",
                   "params":"%{\\"password\\" => \\"planted1\\"}"}}]}}],
         "request":{"url":"https://a.example/in;jsessionid=planted2?code=planted3&state=xyz",
                    "headers":[["X-Auth","planted4"]]},
         "breadcrumbs":[{"data":{"url":"https://s3.example/a?X-Amz-Signature=planted5"}}]}
        """);

    assertStoresHoldNoSecret();
    assertThat(stored("events")).contains("pw = form['password']", "No login with [Filtered]");
  }

  @Test
  void noSecretOfATrackedEventIsStoredAndOnePageStaysOnePage() {
    admin.put(project.path("settings/tracking"), Map.of("keep_query", true)).expect(200);
    for (String url : List.of("/cart;jsessionid=planted1", "/cart", "/cb?code=planted2")) {
      Map<String, String> dimensions = Map.of("jwt", "planted3", "note", CARD);
      admin
          .as(project.serverKey())
          .post("track", Map.of("name", "pageview", "url", url, "dimensions", dimensions))
          .expect(202);
    }
    post("beacon", Map.of("n", "pageview", "u", "https://a.example/cart/;jsessionid=planted4"));
    post("beacon", Map.of("u", "/a;jsessionid=planted5", "e", Map.of("message", "jwt: planted6")));

    assertStoresHoldNoSecret();
    try (var stores = new DirectStoreAccess(server)) {
      assertThat(stores.pages(project))
          .containsExactlyInAnyOrder("/cart", "/cart", "/cart", "/cb?code=[Filtered]");
    }
  }

  @Test
  void aBrowsersErrorsJoinItsVisitThoughItsAddressIsNotStored() {
    post("beacon", Map.of("n", "pageview", "u", "https://a.example/"));
    post("events", Map.of("type", "error"));
    sentry("{\"exception\":[{\"type\":\"E\"}],\"sdk\":{\"settings\":{\"infer_ip\":\"never\"}}}");

    assertStoresHoldNoSecret();
    assertAllErrorsJoinedOneVisit();
  }

  @Test
  void aClientThatAsksHasOneAddressStored() {
    String asking = "203.0.113.5";
    String[] headers = {"User-Agent", FIREFOX, "X-Forwarded-For", PROXY + ", " + asking};
    String list = asking + ", " + PROXY;
    ApiClient client = admin.as(project.key());
    client.post("beacon", Map.of("n", "pageview", "u", "https://a.example/"), headers).expect(202);
    for (String address : List.of("{{auto}}", list)) {
      Map<String, String> request = Map.of("client_ip_address", address);
      client.post("events", Map.of("type", "error", "@request", request), headers).expect(202);
    }
    for (String field :
        List.of(
            "\"sdk\":{\"settings\":{\"infer_ip\":\"auto\"}}",
            "\"user\":{\"ip_address\":\"{{auto}}\"}",
            "\"request\":{\"headers\":{\"X-Forwarded-For\":\"" + list + "\"}}")) {
      sentry("{\"exception\":[{\"type\":\"E\"}]," + field + "}", headers);
    }

    assertStoresHoldNoSecret();
    assertAllErrorsJoinedOneVisit();
    assertThat(admin.get(project.path("events")).expect(200).json())
        .extracting(event -> event.at("/data/@request/client_ip_address").asText())
        .hasSize(5)
        .containsOnly(asking);
  }

  private void post(String path, Object body) {
    admin.as(project.key()).post(path, body, FROM_BROWSER).expect(202);
  }

  private void sentry(String event) {
    sentry(event, FROM_BROWSER);
  }

  private void sentry(String event, String[] headers) {
    String route = "/api/%s/store/?sentry_key=%s".formatted(project.id(), project.key());
    admin.as(null).post(route, event, headers).expect(200);
  }

  private void assertAllErrorsJoinedOneVisit() {
    List<String> metrics = List.of("sessions_with_errors", "events_without_session:$stack.error");
    JsonNode totals =
        admin
            .post(project.path("analytics/query"), Map.of("metrics", metrics))
            .expect(200)
            .json()
            .get("totals");
    assertThat(metrics).map(metric -> totals.required(metric).asInt()).containsExactly(1, 0);
  }

  /** The journal and the waiting descriptions are read before a flush empties them. */
  private void assertStoresHoldNoSecret() {
    try (var stores = new DirectStoreAccess(server)) {
      String waiting = stores.journalText() + stores.tablesText();
      admin.flush();
      assertThat(waiting + stores.tablesText() + stored(""))
          .doesNotContain("planted", CARD, SENDER, PROXY);
    }
  }

  private static String stored(String indices) {
    try (var stores = new DirectStoreAccess(server)) {
      return stores.call(HttpMethod.GET, "/$-" + indices + "*/_search?size=1000", null).toString();
    }
  }
}
