package dev.stackroll.acceptance.embedding;

import static dev.stackroll.acceptance.support.BridgeSocket.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Closer;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.BridgeSocket;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.client.Addresses;
import dev.stackroll.model.Json;
import dev.stackroll.search.endpoints.CopierEndpoints;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The TCP bridge, through raw sockets, on a server whose limits are small enough to reach. */
@Tag("stores")
class BridgeTest {
  private static final int BODY_BYTES = 64 << 10;

  private static TestServer server;
  private static ApiClient admin;
  private static int port;

  private final TestProject shop = admin.createProject();
  private final TestProject blog = admin.createProject();
  private final String reader = admin.withNewToken("read", shop).credential();
  private BridgeSocket socket;

  @BeforeAll
  static void start() {
    server =
        TestServer.start(
            Map.of(
                "STACKROLL_BRIDGE_PORT",
                "0",
                "STACKROLL_LIMITS_BODY_SIZE",
                "64KiB",
                "STACKROLL_LIMITS_BODIES_IN_FLIGHT",
                "256KiB",
                "STACKROLL_LIMITS_UPLOAD_TIMEOUT",
                "2s"));
    admin = server.admin();
    port = server.stackroll().bridgePort().orElseThrow();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void connect() throws IOException {
    socket = new BridgeSocket(port);
    socket.ping();
  }

  @AfterEach
  void leave() throws IOException {
    socket.close();
    await().pollInterval(Duration.ofMillis(10)).until(() -> connections() == 0);
  }

  @Test
  void itIsOffUnlessAPortIsSet() {
    assertThat(TestServer.shared().stackroll().bridgePort()).isEmpty();
  }

  @Test
  void aMisspeltHeaderIsRefusedAndATracersIsNot() throws IOException {
    assertThat(
            socket
                .request(Addresses.RANK_STACKS, null, "token", reader, "projectId", shop.id())
                .path("message")
                .asText())
        .contains("'projectId'", "project_id");
    assertThat(
            socket
                .request(Addresses.RANK_STACKS, null, "token", reader, "traceparent", "00")
                .path("type")
                .asText())
        .isEqualTo("message");
  }

  @Test
  void aKeySubmitsAndATokenReadsOnlyItsOwnProjects() throws IOException {
    assertThat(
            socket
                .request(
                    Addresses.SUBMIT,
                    List.of(SampleEvents.named("ours é"), SampleEvents.named("ours é")),
                    "token",
                    shop.key())
                .get("body"))
        .hasToString("{\"accepted\":2,\"rejected\":[]}");
    assertThat(
            socket
                .request(
                    Addresses.SUBMIT,
                    SampleEvents.named("a") + "\n" + SampleEvents.named("b"),
                    "token",
                    blog.key())
                .at("/body/accepted")
                .asInt())
        .isEqualTo(2);
    assertThat(socket.request(Addresses.FLUSH, null, "token", reader).get("body"))
        .hasToString("{}");

    JsonNode rows =
        socket.request(Addresses.RANK_STACKS, Map.of(), "token", reader).at("/body/rows");

    assertThat(rows.findValuesAsText("title")).containsExactly("ours é");
    assertThat(rows).isEqualTo(admin.as(reader).get("stack-rollups").json());
    assertThat(socket.request(Addresses.LIST_PROJECTS, null, "token", reader).at("/body/rows"))
        .isEqualTo(admin.as(reader).get("projects").json());
  }

  @Test
  void everyCredentialIsAnsweredAsTheRouteAnswersIt() throws IOException {
    record Call(String address, String route, Object body) {}
    List<Call> calls =
        List.of(
            new Call(Addresses.SUBMIT, "events", SampleEvents.named("a")),
            new Call(Addresses.TRACK, "track", Map.of("name", "purchase", "visitor", "u-1")),
            new Call(Addresses.QUERY, "analytics/query", Map.of()),
            new Call(Addresses.RANK_STACKS, "stack-rollups", null),
            new Call(Addresses.STACK_STATS, "stack-rollups/stats", null));
    Set<String> seen = new HashSet<>();
    for (String secret :
        List.of(
            "unknown",
            shop.key(),
            shop.serverKey(),
            reader,
            admin.withNewToken("manage", shop).credential(),
            admin.credential())) {
      ApiClient http = admin.as(secret);
      for (TestProject project : List.of(shop, blog)) {
        for (Call call : calls) {
          ApiReply route =
              call.body() == null
                  ? http.get(project.path(call.route()))
                  : http.post(project.path(call.route()), call.body());
          assertThat(
                  outcome(
                      socket.request(
                          call.address(),
                          call.body(),
                          "token",
                          secret,
                          "project_id",
                          project.id())))
              .as("%s", call)
              .isEqualTo(outcome(route));
          seen.add(outcome(route).replaceFirst(":.*", ""));
        }
      }
      Map<String, String> named = Map.of("name", "New");
      for (String address : List.of(Addresses.CREATE_PROJECT, Addresses.ENSURE_PROJECT)) {
        assertThat(outcome(socket.request(address, named, "token", secret)))
            .isEqualTo(outcome(http.post("projects", named)));
      }
      assertThat(outcome(socket.request(Addresses.LIST_PROJECTS, null, "token", secret)))
          .isEqualTo(outcome(http.get("projects")));
    }
    assertThat(seen).containsExactlyInAnyOrder("done", "unauthenticated", "forbidden", "not_found");
  }

  @Test
  void anotherProjectIsRefusedAsIfItDidNotExist() throws IOException {
    assertThat(
            code(
                socket.request(
                    Addresses.RANK_STACKS, null, "token", reader, "project_id", blog.id())))
        .isEqualTo(40400);
    assertThat(code(socket.register(Addresses.FLUSHED, "token", reader, "project_id", blog.id())))
        .isEqualTo(40400);
  }

  @Test
  void nothingIsTrustedWithoutAToken() throws IOException {
    assertThat(code(socket.request(Addresses.LIST_PROJECTS, null))).isEqualTo(40100);
    assertThat(
            code(
                socket.request(
                    Addresses.LIST_PROJECTS,
                    null,
                    "token",
                    "",
                    "localOnly",
                    "true",
                    "trusted",
                    "true")))
        .isEqualTo(40100);
    assertThat(code(socket.register(Addresses.FLUSHED))).isEqualTo(40100);
    assertThat(code(socket.register(Addresses.FLUSHED, "token", shop.serverKey())))
        .isEqualTo(40300);
  }

  @Test
  void evenAnAdminIsRefusedEveryOtherAddressAndUse() throws IOException {
    String[] token = {"token", admin.credential()};
    for (String address :
        Arrays.asList(
            CopierEndpoints.SYNC.address(),
            "stackroll.internal.notice.flushed",
            "__vertx.reply.1",
            "stackroll.v1.other",
            null)) {
      assertThat(code(socket.request(address, null, token))).as(address).isEqualTo(40300);
      assertThat(code(socket.register(address, token))).as(address).isEqualTo(40300);
    }
    assertThat(code(socket.register(Addresses.SUBMIT, token))).isEqualTo(40300);
    assertThat(code(socket.request(Addresses.STACK_CREATED, Map.of(), token))).isEqualTo(40300);
    assertThat(code(socket.exchange(frame("publish", Addresses.FLUSHED, Map.of(), token))))
        .isEqualTo(40300);
    assertThat(code(socket.send(frame("publish", Addresses.SUBMIT, Map.of(), token)).read()))
        .isEqualTo(40300);
  }

  @Test
  void aKeyHasOneRateOverHttpAndTheBridge() throws IOException {
    admin.put(shop.path("settings/submission"), Map.of("key_events_per_minute", 2)).expect(200);

    socket.request(
        Addresses.SUBMIT, Collections.nCopies(5, SampleEvents.named("a")), "token", shop.key());

    assertThat(code(socket.request(Addresses.SUBMIT, SampleEvents.named("a"), "token", shop.key())))
        .isEqualTo(42901);
    admin.as(shop.key()).post("events", SampleEvents.named("a")).problem(429, "rate_limited");
  }

  @Test
  void aSubscriberHearsItsOwnProjectsOnceUntilItsTokenIsRevoked() throws IOException {
    ApiReply token =
        admin.post(
            "tokens", Map.of("name", "listener", "role", "read", "projects", List.of(shop.id())));
    socket.register(Addresses.FLUSHED, "token", token.text("token"));
    socket.register(Addresses.FLUSHED, "token", token.text("token"));
    try (var other = new BridgeSocket(port);
        var former = new BridgeSocket(port)) {
      other.register(Addresses.FLUSHED, "token", admin.credential(), "project_id", blog.id());
      former.register(Addresses.FLUSHED, "token", admin.credential());
      former.exchange(frame("unregister", Addresses.FLUSHED, null));

      admin.submit(blog, SampleEvents.named("theirs"));
      admin.submit(shop, SampleEvents.named("ours"));
      admin.flush();

      assertThat(other.read().get("body")).isEqualTo(Json.object().put("project_id", blog.id()));
      assertThat(socket.read().get("body")).isEqualTo(Json.object().put("project_id", shop.id()));

      admin.delete("tokens/" + token.text("id"));
      admin.submit(shop, SampleEvents.named("too late"));
      admin.flush();

      JsonNode end = socket.read();
      assertThat(code(end)).isEqualTo(40100);
      assertThat(end.get("address").asText()).isEqualTo(Addresses.FLUSHED);
      for (BridgeSocket each : List.of(socket, other, former)) {
        each.ping();
      }
    }
  }

  @Test
  void whatAClientSentBeforeLeavingIsStored() throws IOException {
    for (int i = 0; i < 100; i++) {
      socket.send(
          frame("send", Addresses.SUBMIT, SampleEvents.named("parting"), "token", shop.key()));
    }
    socket.close();

    await()
        .untilAsserted(
            () -> {
              admin.flush();
              assertThat(admin.get(shop.path("stack-rollups")).column("total"))
                  .containsExactly("100");
            });
  }

  @Test
  void moreRequestsAtOnceThanTheBridgeHoldsAreAllAnswered() throws IOException {
    for (int i = 0; i < 40; i++) {
      socket.send(
          frame(
                  "send",
                  Addresses.SUBMIT,
                  SampleEvents.named("big").put("message", "x".repeat(BODY_BYTES / 4)),
                  "token",
                  shop.key())
              .put("replyAddress", "r" + i));
    }
    Set<String> answered = new HashSet<>();
    for (int i = 0; i < 40; i++) {
      JsonNode reply = socket.read();
      assertThat(outcome(reply)).isEqualTo("done");
      answered.add(reply.get("address").asText());
    }
    assertThat(answered).hasSize(40);
  }

  @Test
  void aFrameThatCannotBeReadIsRefusedAndTheConnectionGoesOn() throws IOException {
    for (String text :
        List.of(
            "nonsense", "[]", "{\"type\":\"ping\"} {}", "{\"headers\":{\"token\":\"" + reader)) {
      byte[] bytes = text.getBytes(UTF_8);
      JsonNode refusal = socket.send(bytes.length, bytes).read();
      assertThat(code(refusal)).isEqualTo(40001);
      assertThat(refusal.toString()).doesNotContain(reader);
    }
    assertThat(code(socket.exchange(frame("shout", Addresses.FLUSH, null)))).isEqualTo(40000);
    assertThat(code(socket.send(frame("send", "x".repeat(3_000), null)).read())).isEqualTo(40000);
    assertThat(
            code(socket.request(Addresses.SUBMIT, "x".repeat(BODY_BYTES + 1), "token", shop.key())))
        .isEqualTo(41300);
    socket.ping();
  }

  @ParameterizedTest
  @CsvSource({"0,40001", "-1,41300", "1000000,41300", "10,40800"})
  void aFrameThatIsEmptyTooLongOrNeverFinishedEndsTheConnection(int length, int code)
      throws IOException {
    assertThat(code(socket.send(length, new byte[0]).read())).isEqualTo(code);
    assertThat(socket.isAtEnd()).isTrue();
  }

  @Test
  void connectionsAreLimited() throws IOException {
    try (var others = Closer.create()) {
      for (int open = 1; open < 256; open++) {
        others.register(new BridgeSocket(port)).ping();
      }
      BridgeSocket oneMore = others.register(new BridgeSocket(port));

      assertThat(code(oneMore.read())).isEqualTo(42900);
      assertThat(oneMore.isAtEnd()).isTrue();
    }
  }

  @Test
  void aClientThatDoesNotReadIsCutOffAndTheOthersGoOn() throws IOException {
    // Each reply names thousands of rejections, and together they are more than the kernel holds.
    List<Integer> rubbish = Collections.nCopies(10_000, 7);
    try (var deaf = new BridgeSocket(port)) {
      deaf.ping();
      try {
        for (int i = 0; i < 30; i++) {
          deaf.send(
              frame("send", Addresses.SUBMIT, rubbish, "token", shop.key())
                  .put("replyAddress", "r"));
        }
      } catch (java.net.SocketException cutAlready) {
        // As below.
      }
      await().until(() -> connections() == 1);
    }
    socket.ping();
  }

  private static double connections() {
    return server.stackroll().meters().get("stackroll.bridge.connections").gauge().value();
  }

  private static int code(JsonNode frame) {
    assertThat(frame.get("type").asText()).as("%s", frame).isEqualTo("err");
    return frame.get("failureCode").asInt();
  }

  private static String outcome(JsonNode frame) {
    return frame.has("body") ? "done" : frame.get("message").asText();
  }

  private static String outcome(ApiReply route) {
    return route.status() < 300 ? "done" : route.text("code") + ": " + route.text("title");
  }
}
