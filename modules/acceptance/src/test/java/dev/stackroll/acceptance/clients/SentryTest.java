package dev.stackroll.acceptance.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.DeflaterInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class SentryTest {

  private final ApiClient admin = TestServer.shared().admin();
  private final ApiClient.TestProject project = admin.createProject();
  private final ApiClient sdk = admin.as(null);
  private final String route = "/api/" + project.id() + "/envelope/";
  private final String keyed = route + "?sentry_version=7&sentry_key=" + project.key();

  @Test
  void theKeyIsTakenWhereverAnSdkPutsIt() {
    String auth =
        "Sentry sentry_version=7,sentry_client=a/1, sentry_key="
            + project.key()
            + ",sentry_secret=x";
    sdk.post(keyed, envelope("{}")).expect(200);
    sdk.post(route, envelope("{}"), "X-Sentry-Auth", auth).expect(200);
    sdk.post(route, envelope("{}"), "Authorization", auth).expect(200);
    sdk.post(
            route,
            envelope("{}"),
            "Authorization",
            "Basic " + Base64.getEncoder().encodeToString((project.key() + ":").getBytes(UTF_8)))
        .expect(200);
    sdk.post(
            route,
            "{\"dsn\":\"http://" + project.key() + ":secret@host/1\"}\n{\"type\":\"event\"}\n{}")
        .expect(200);
    assertThat(
            sdk.post(
                    "/api/" + project.id() + "/store/",
                    "{\"message\":\"m\"}",
                    "X-Sentry-Auth",
                    auth)
                .expect(200)
                .text("id"))
        .hasSize(32);
    assertThat(events("")).hasSize(6);

    String other = admin.createProject().key();
    assertThat(sdk.post(route, envelope("{}")).expect(401).header("X-Sentry-Error")).isPresent();
    sdk.post(route + "?sentry_key=" + other, envelope("{}")).expect(403);
    sdk.post(route + "?sentry_key=" + other, envelope("{}"), "X-Sentry-Auth", auth).expect(403);
  }

  @Test
  void everyEncodingIsInflatedAndTheSameEnvelopeCountsOnce() throws IOException {
    byte[] plain = envelope("{\"message\":\"once\"}").getBytes(UTF_8);
    // Brotli can carry bytes as they are: one uncompressed block, then an empty last one.
    int header = (plain.length - 1) << 4 | 1 << 20;
    Map<String, byte[]> bodies =
        Map.of(
            "gzip",
            gzip(plain),
            "deflate",
            new DeflaterInputStream(new ByteArrayInputStream(plain)).readAllBytes(),
            "zstd",
            com.github.luben.zstd.Zstd.compress(plain),
            "br",
            Bytes.concat(
                new byte[] {(byte) header, (byte) (header >> 8), (byte) (header >> 16)},
                plain,
                new byte[] {3}));
    bodies.forEach(
        (encoding, body) -> sdk.post(keyed, body, "Content-Encoding", encoding).expect(200));
    assertThat(events("message:once")).hasSize(1);
  }

  @Test
  void nulAndHugeTextIsStoredSearchableAndCounted() {
    sdk.post(keyed, envelope("{\"message\":\"nul\\u0000 inside\",\"tags\":{\"k\":\"a\\u0000b\"}}"))
        .expect(200);
    sdk.post(
            keyed,
            envelope(
                "{\"exception\":[{\"type\":\"Huge\",\"value\":\"" + "x ".repeat(1 << 20) + "\"}]}"))
        .expect(200);
    assertThat(events("message:inside tags.k:\"a\0b\"")).hasSize(1);
    JsonNode huge = events("error.type:Huge").get(0);
    assertThat(huge.at("/data/@error/message").asText()).hasSize(8_000);
    assertThat(huge.get("notes")).isNotEmpty();
    assertThat(admin.get(project.path("stack-rollups/stats")).text("total_events")).isEqualTo("2");
  }

  @Test
  void anEventIsKeptBesideTheLargestAttachmentHoweverTheEnvelopeIsSent() throws IOException {
    byte[] header = "{\"dsn\":\"http://%s@host/1\"}\n".formatted(project.key()).getBytes(UTF_8);
    byte[] event = "{\"type\":\"event\"}\n{\"message\":\"attached\"}\n".getBytes(UTF_8);
    byte[] eventFirst = Bytes.concat(header, event, attachment(20_000_000));
    byte[] eventLast = Bytes.concat(header, attachment(11_000_000), event);

    sdk.post(keyed, eventFirst).expect(200);
    postChunked(route, eventLast).expect(200);
    sdk.post(
            keyed,
            Bytes.concat(gzip(header), gzip(attachment(40_000_000)), gzip(event)),
            "Content-Encoding",
            "gzip")
        .expect(200);

    byte[] tooLarge = Bytes.concat(header, event, attachment(20 << 20));
    sdk.post(keyed, tooLarge).problem(413, "too_large");
    postChunked(route, tooLarge).problem(413, "too_large");
    sdk.post(keyed.replace("envelope", "store"), eventLast).problem(413, "too_large");
    assertThat(events("message:attached")).hasSize(3);
  }

  private static byte[] attachment(int length) {
    String header = "{\"type\":\"attachment\",\"length\":%d}\n".formatted(length);
    return Bytes.concat(header.getBytes(UTF_8), new byte[length], new byte[] {'\n'});
  }

  private ApiReply postChunked(String path, byte[] body) {
    return sdk.send(
        sdk.request(path).POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))));
  }

  @Test
  void bombsAndDeepNestingAreRefused() throws IOException {
    byte[] gigabyte =
        Bytes.concat(
            Collections.nCopies(1_024, gzip(" ".repeat(1 << 20).getBytes(UTF_8)))
                .toArray(byte[][]::new));
    for (String start :
        List.of(
            "{}\n{\"type\":\"attachment\"}\n",
            "{}\n{\"type\":\"event\"}\n{}\n{\"type\":\"attachment\"}\n",
            "{}\n{\"type\":\"event\"}\n{\"message\":\"",
            "{}\n{\"type\":\"session\"}\n")) {
      sdk.post(
              keyed,
              Bytes.concat(gzip(start.getBytes(UTF_8)), gigabyte),
              "Content-Encoding",
              "gzip")
          .problem(413, "too_large");
    }
    sdk.post(route, gigabyte, "Content-Encoding", "gzip").problem(400, "invalid_body");
    String deep = "{\"a\":" + "[".repeat(100_000);
    sdk.post(keyed, envelope(deep)).problem(400, "invalid_body");
    sdk.post(keyed, deep).problem(400, "invalid_body");
    for (String other : List.of("beacon", "track", "import")) {
      assertThat(admin.as(project.serverKey()).post(other, deep).status()).isIn(400, 413);
    }
  }

  @Test
  void sessionsGiveCrashFreeRatesHoweverOftenTheyAreReported() {
    Instant now = TestServer.shared().clock().instant();
    String session =
        "{}\n{\"type\":\"session\"}\n{\"sid\":\"%s\",\"status\":\"%s\",\"started\":\""
            + now
            + "\",\"attrs\":{\"release\":\"1.0\"}}";
    String counts =
        "{\"sent_at\":\"%1$s\"}\n{\"type\":\"span\"}\n{}\n{\"type\":\"sessions\"}\n{\"attrs\":{\"release\":\"1.0\"},\"aggregates\":[{\"started\":\"%1$s\",\"exited\":1,\"errored\":1}]}"
            .formatted(now);
    for (String body :
        List.of(
            session.formatted("a", "ok"),
            session.formatted("a", "crashed"),
            session.formatted("a", "crashed"),
            session.formatted("a", "ok"),
            session.formatted("b", "exited"),
            counts,
            counts)) {
      assertThat(sdk.post(keyed, body).expect(200).body()).isEqualTo("{}");
    }
    JsonNode release = admin.get(project.path("releases")).rows().get(0);
    assertThat(
            Stream.of("sessions", "errored", "crashed", "crash_free_rate")
                .map(name -> release.get(name).asText()))
        .containsExactly("4", "2", "1", "0.75");
    assertThat(admin.get(project.path("releases"), "environment", "staging").rows()).isEmpty();
    assertThat(admin.get("/metrics").body())
        .contains("stackroll_sentry_items_skipped_total{type=\"span\"}");
  }

  @Test
  void theJavaSdkWorksUnchanged() {
    startJavaSdk();
    try {
      io.sentry.Sentry.startSession();
      io.sentry.Sentry.setTag("plan", "pro");
      for (Runnable bug :
          List.<Runnable>of(() -> price("a"), () -> price("b"), () -> quantity("a"))) {
        io.sentry.Sentry.captureException(
            new IllegalStateException("Checkout failed", catchThrowable(bug::run)));
      }
      io.sentry.Sentry.captureMessage("Order 7 is late");
      io.sentry.Sentry.endSession();
      io.sentry.Sentry.flush(60_000);
    } finally {
      io.sentry.Sentry.close();
    }

    assertThat(events("tags.plan:pro release:\"shop@2.0.0\"")).hasSize(4);
    assertThat(admin.get(project.path("stacks")).rows())
        .map(
            stack ->
                stack.get("total_occurrences")
                    + " "
                    + stack
                        .at("/signature_info/Method")
                        .asText(stack.get("title").asText())
                        .replace(getClass().getName(), ""))
        .containsExactlyInAnyOrder("2 .price()", "1 .quantity()", "1 Order 7 is late");
    assertThat(admin.get(project.path("releases")).column("errored")).containsExactly("1");
  }

  @Test
  void aServerErrorLandsInTheAnonymousVisitThatCausedIt() {
    String browser = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0";
    for (int person = 1; person <= 4; person++) {
      admin
          .as(project.serverKey())
          .post(
              "track",
              Map.of(
                  "name",
                  "pageview",
                  "url",
                  "https://shop.example/cart?utm_source=" + person,
                  "ip",
                  "203.0.113." + person,
                  "user_agent",
                  browser))
          .expect(202);
    }
    startJavaSdk();
    try {
      failRequest(
          Map.of("user-agent", browser),
          event -> {
            event.setUser(new io.sentry.protocol.User());
            event.getUser().setIpAddress("203.0.113.1");
          });
      failRequest(
          Map.of("User-Agent", browser),
          event -> event.getRequest().setEnvs(Map.of("REMOTE_ADDR", "203.0.113.2")));
      failRequest(
          Map.of("User-Agent", browser, "X-Forwarded-For", "203.0.113.3, 10.0.0.1"), event -> {});
      failRequest(Map.of("User-Agent", browser, "X-Forwarded-For", "203.0.113.9"), event -> {});
      io.sentry.Sentry.flush(60_000);
    } finally {
      io.sentry.Sentry.close();
    }
    admin.flush();
    Map<String, Object> query =
        Map.of(
            "group_by",
            "utm_source",
            "order_by",
            "utm_source",
            "metrics",
            List.of(
                "sessions_with_errors", "error_free_rate", "events_without_session:$stack.error"));
    assertThat(
            ApiReply.lines(admin.post(project.path("analytics/query"), query).expect(200).json()))
        .containsExactly("1 1 0 0", "2 1 0 0", "3 1 0 0", "4 0 1 0", "null 0 null 1");
  }

  private static void failRequest(
      Map<String, String> headers, Consumer<io.sentry.SentryEvent> address) {
    var event = new io.sentry.SentryEvent(new IllegalStateException("The cart is locked"));
    event.setRequest(new io.sentry.protocol.Request());
    event.getRequest().setUrl("https://shop.example/api/cart");
    event.getRequest().setHeaders(headers);
    address.accept(event);
    io.sentry.Sentry.captureEvent(event);
  }

  private void startJavaSdk() {
    io.sentry.Sentry.init(
        options -> {
          options.setDsn(
              "http://%s@127.0.0.1:%d/%s"
                  .formatted(project.key(), admin.base().getPort(), project.id()));
          options.setRelease("shop@2.0.0");
          options.setEnableUncaughtExceptionHandler(false);
          options.setEnableShutdownHook(false);
        });
  }

  private static void price(String text) {
    assertThat(Integer.parseInt(text)).isPositive();
  }

  private static void quantity(String text) {
    assertThat(Integer.parseInt(text)).isNotNegative();
  }

  private static String envelope(String event) {
    return "{\"event_id\":\"%s\"}\n{\"type\":\"event\"}\n%s".formatted(UUID.randomUUID(), event);
  }

  private List<JsonNode> events(String filter) {
    admin.flush();
    return admin.get(project.path("events"), "filter", filter).rows();
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }
}
