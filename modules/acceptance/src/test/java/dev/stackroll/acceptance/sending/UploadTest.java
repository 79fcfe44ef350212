package dev.stackroll.acceptance.sending;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Strings;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.RawConnection;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.protocol.sourcemaps.SourceMap;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Posts against a server whose limits are small enough to reach. */
@Tag("stores")
class UploadTest {
  private static final int MAX_BODY = 64 * 1024;
  private static final String POST = "POST /api/v2/events";

  private static TestServer server;

  private final ApiClient admin = server.admin();
  private final TestProject project = admin.createProject();
  private final ApiClient sender = admin.as(project.key());

  @BeforeAll
  static void start() {
    server =
        TestServer.start(
            Map.of(
                "STACKROLL_LIMITS_BODY_SIZE", "64KiB",
                "STACKROLL_LIMITS_INFLATED_BODY_SIZE", "128KiB",
                "STACKROLL_LIMITS_BODIES_IN_FLIGHT", "96KiB",
                "STACKROLL_LIMITS_UPLOAD_TIMEOUT", "5s",
                "STACKROLL_HTTP_PUBLIC_URL", "https://errors.example/stackroll/"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @AfterEach
  void everyByteIsGivenBack() {
    awaitBytesInFlight(0);
  }

  @Test
  void aReceiptNamesTheEventsThatWereRejected() {
    ApiReply receipt =
        sender.post(
            "events",
            "[{\"message\":\"100% & more\"}, 7]",
            "Content-Type",
            "application/x-www-form-urlencoded");

    assertThat(receipt.expect(202).text("accepted")).isEqualTo("1");
    assertThat(receipt.json().at("/rejected/0/index").intValue()).isEqualTo(1);
    assertThat(messages()).containsExactly("100% & more");
  }

  @Test
  void theCharsetAndTheEncodingAreHonoured() throws IOException {
    byte[] body = gzip("café".getBytes(ISO_8859_1));

    sender
        .post(
            "events",
            body,
            "Content-Type",
            "text/plain; Charset=\"iso-8859-1\"",
            "Content-Encoding",
            "gzip")
        .expect(202);
    sender
        .post("events", "a", "Content-Type", "text/plain; charset=k!ingon")
        .problem(415, "unsupported_media_type");
    sender.post("events", "a", "Content-Encoding", "zip").problem(415, "unsupported_media_type");

    assertThat(messages()).containsExactly("café");
  }

  @Test
  void aPostRepeatedUnderItsIdempotencyKeyCountsOnce() {
    ApiReply first = sender.post("events", "once", "Idempotency-Key", "k1").expect(202);
    ApiReply again = sender.post("events", "once", "Idempotency-Key", "k1").expect(202);

    assertThat(again.json()).isEqualTo(first.json());
    assertThat(messages()).containsExactly("once");
  }

  @Test
  void aBodyMayFillTheLimitButNotPassItHoweverItIsSent() throws IOException {
    byte[] full = Strings.padEnd("full", MAX_BODY, ' ').getBytes(UTF_8);
    byte[] over = Strings.padEnd("over", MAX_BODY + 1, ' ').getBytes(UTF_8);

    sender.post("events", full).expect(202);
    postChunked(full).expect(202);
    assertThat(sender.post("events", over).problem(413, "too_large")).contains("65536");
    postChunked(over).problem(413, "too_large");
    postChunked(new byte[5_000_000]).problem(413, "too_large");
    sender
        .post("events", gzip(" ".repeat(129 * 1024).getBytes(UTF_8)), "Content-Encoding", "gzip")
        .problem(413, "too_large");

    assertThat(messages()).containsExactly("full", "full");
  }

  @Test
  void aDeclaredLengthIsRefusedOrInvitedBeforeAnyOfTheBodyIsSent() throws IOException {
    try (var connection = new RawConnection(admin)) {
      connection.begin(POST, project.key(), "Content-Length: 5", "Expect: 100-continue");
      connection.answer().expect(100);
      connection.send("Hello").answer().expect(202);

      connection.begin(POST, project.key(), "Content-Length: 9000000000", "Expect: 100-continue");
      connection.answer().problem(413, "too_large");
    }
  }

  @Test
  void aConnectionServesOnAfterARefusedPost() throws IOException {
    try (var connection = new RawConnection(admin)) {
      connection.begin(POST, "wrong", "Content-Length: 5").answer().expect(401);
      connection.send("Hello").begin(POST, project.key(), "Content-Length: 5").send("Again");
      connection.answer().expect(202);
    }
    assertThat(messages()).containsExactly("Again");
  }

  @Test
  void aStalledUploadHoldsItsRoomOnlyUntilItTimesOut() throws IOException {
    String large = Strings.padEnd("large", 60_000, ' ');
    try (var stalled = new RawConnection(admin)) {
      stalled.begin(POST, project.key(), "Content-Length: 60001").send(large);
      awaitBytesInFlight(60_000);

      ApiReply refused = sender.post("events", large);
      refused.problem(429, "overloaded");
      assertThat(refused.header("Retry-After")).isPresent();

      stalled.answer().problem(408, "upload_timeout");
    }
    sender.post("events", large).expect(202);
    assertThat(messages()).containsExactly("large");
  }

  @Test
  void anUploadThatBreaksOffStoresNothing() throws IOException {
    try (var connection = new RawConnection(admin)) {
      connection.begin(POST, project.key(), "Content-Length: 100").send("partial\n");
      awaitBytesInFlight(8);
    }

    awaitBytesInFlight(0);
    assertThat(messages()).isEmpty();
  }

  @Test
  void linksAndDsnsFollowThePublicUrl() {
    sender.post("events", "one\ntwo").expect(202);
    admin.flush();

    assertThat(admin.get(project.path("events"), "limit", "1").link("next").orElseThrow())
        .startsWith("https://errors.example/stackroll/api/v2/" + project.path("events?limit=1&"));
    assertThat(admin.get("projects/" + project.id()).text("dsn"))
        .isEqualTo("https://%s@errors.example/stackroll/%s".formatted(project.key(), project.id()));
  }

  private ApiReply postChunked(byte[] body) {
    return sender.send(
        sender
            .request("events")
            .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))));
  }

  private List<String> messages() {
    admin.flush();
    return admin.get(project.path("events")).column("message");
  }

  private void awaitBytesInFlight(int bytes) {
    String line = "\nstackroll_http_bodies_in_flight_bytes " + bytes + ".0\n";
    await().until(() -> admin.get("/metrics").body().contains(line));
  }

  @Test
  void aSourceMapMayBeGzipped() throws IOException {
    byte[] map = sourceMap(1_000);

    putMap("body.js", gzip(map), "Content-Type", "application/gzip").expect(200);
    putMap("encoded.js", gzip(map), "Content-Encoding", "gzip").expect(200);
    putMap("both.js", gzip(gzip(map)), "Content-Encoding", "gzip").expect(200);
    putMap("cut.js", Arrays.copyOf(gzip(map), 20), "Content-Type", "application/gzip")
        .problem(400, "invalid_body");
    putMap("over-budget.js", gzip(sourceMap(2 * MAX_BODY)), "Content-Encoding", "gzip").expect(429);
    putMap("huge.js", gzip(sourceMap(SourceMap.MAX_JSON_BYTES)), "Content-Encoding", "gzip")
        .problem(413, "too_large");

    assertThat(admin.get(project.path("source-maps"), "release", "1").column("bytes"))
        .hasSize(3)
        .containsOnly(String.valueOf(map.length));
  }

  private ApiReply putMap(String file, byte[] body, String header, String value) {
    return admin.send(
        admin
            .request(project.path("source-maps"), "release", "1", "file", file)
            .setHeader(header, value)
            .PUT(BodyPublishers.ofByteArray(body)));
  }

  private static byte[] sourceMap(int padding) {
    return ("{\"version\":3,\"sources\":[\"a.ts\"],\"mappings\":\"AAIA\"}" + " ".repeat(padding))
        .getBytes(UTF_8);
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }
}
