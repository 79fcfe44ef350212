package dev.stackroll.acceptance.upgrading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.MoreCollectors;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.acceptance.support.WebhookReceiver;
import dev.stackroll.model.Json;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Writes the fixture of today's schema, unless there is one. Its name keeps it out of the usual
 * run; {@code docs/internals/testing.md} has the command.
 *
 * <p>The stores are copied as a crash in the middle of a flush would leave them. Most events are
 * checkpointed, some are in a cut that the writers have committed, and the last are only in the
 * journal. {@link StoredDataTest} asks every fixture about the same days and titles, so add to the
 * story and leave those.
 */
class TakeFixture {
  private static final Instant NOW = Instant.parse("2026-03-02T10:20:00Z");
  private static final String EMAIL = "ops@example.com";
  private static final String PASSWORD = "the password of a fixture";
  private static final String BROWSER =
      "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0";

  /** Across a month's end, and on both sides of a midnight in the project's zone. */
  private static final List<Instant> BUSY_HOURS =
      Stream.of("2026-02-27T22:00:00Z", "2026-02-27T23:00:00Z", "2026-03-01T14:00:00Z")
          .map(Instant::parse)
          .toList();

  private final String name = TestStores.shared().freshName();
  private final PostgresDump postgres = new PostgresDump(name);
  @AutoClose private final WebhookReceiver receiver = new WebhookReceiver("127.0.0.1");

  @AutoClose
  private final TestServer server =
      TestServer.startOn(
          name,
          NOW,
          Map.of(
              "STACKROLL_ALERTS_ALLOWED_NETWORKS", "127.0.0.1",
              "STACKROLL_INGESTION_FLUSH_INTERVAL", "60m"));

  @AutoClose private final DirectStoreAccess stores = new DirectStoreAccess(server);
  private final ApiClient admin = server.admin();
  private final TestProject shop = admin.createProject("Shop", "Europe/Berlin");
  private final PostedEvents ledger = new PostedEvents("");
  private final ObjectNode notes = Json.object();

  @Test
  void theStoresAreCopiedInTheMiddleOfAFlush() throws Exception {
    var fixture = new Fixture(postgres.version());
    assumeFalse(fixture.exists(), "A fixture is never taken again");
    configure();
    postErrors();
    postVisits();
    admin.flush();
    server.copyRollups();
    triage();
    grantAccess();
    noteReplies();

    Map<String, String> placeholders = Fixture.placeholders(name, receiver);
    try (var indices = new IndexDump(name);
        Connection holder = postgres.connect();
        Statement statement = holder.createStatement()) {
      // A checkpoint stores sessions, and so waits for this lock.
      statement.execute("BEGIN; LOCK TABLE sessions IN SHARE MODE");
      postACut();
      blockIndexing(true);
      postATail();
      fixture.write(Fixture.POSTGRES, postgres.take(), placeholders);
      fixture.write(Fixture.ELASTICSEARCH, indices.take(), placeholders);
      assertThat(stores.number("SELECT count(*) FROM lane_cuts WHERE cut > checkpoint"))
          .isPositive();
      blockIndexing(false);
    }
    fixture.write(Fixture.POSTED, ledger.jsonLines(), placeholders);
    notes.put("taken", server.clock().instant().toString());
    fixture.write(Fixture.NOTES, notes.toPrettyString() + "\n", placeholders);
  }

  private void configure() {
    notes.put("project", shop.id()).put("server_key", shop.serverKey());
    admin
        .post(shop.path("goals"), Map.of("name", "Bought", "event", "purchase", "value", "amount"))
        .expect(201);
    admin
        .post(
            shop.path("views"),
            Map.of("name", "Mine", "page", "stacks", "query", "sort=-users", "shared", true))
        .expect(201);
    admin
        .post(
            shop.path("analytics/indexes"),
            Map.of("dimension", "dimensions.plan", "group_by", List.of("page")))
        .expect(201);
    admin.put(shop.path("domains/shop.example"), Map.of()).expect(200);
    admin
        .put(shop.path("settings/client"), Map.of("settings", Map.of("@@log:*", "warn")))
        .expect(200);
    admin
        .put(shop.path("settings/grouping"), Map.of("library_prefixes", List.of("vendor.")))
        .expect(200);
    admin.put(shop.path("settings/scrubbing"), Map.of("keys", List.of("iban"))).expect(200);
    admin.put(shop.path("settings/submission"), Map.of("key_events_per_minute", 5_000)).expect(200);
    admin.put(shop.path("settings/tracking"), Map.of("lowercase_paths", true)).expect(200);
    admin
        .put(
            shop.path("source-maps?release=0.9.0&file=app.js"),
            Map.of("version", 3, "sources", List.of("cart.ts"), "mappings", "AAAA"))
        .expect(200);
    admin.retain(shop, "stacked_events", 60);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                admin.get(shop.path("analytics/indexes")).column("state").equals(List.of("ready")));
  }

  private void postErrors() {
    List<String> titles =
        List.of("Cart is empty", "Payment failed", "Search timed out", "Slow image");
    var random = new Random(1);
    for (Instant hour : BUSY_HOURS) {
      for (int minute = 3; minute < 60; minute += 8) {
        post(
            PostedEvents.error(
                    titles.get(random.nextInt(titles.size())),
                    hour.plusSeconds(60L * minute),
                    "u" + random.nextInt(6),
                    "1." + BUSY_HOURS.indexOf(hour) + ".0")
                .put("count", 1 + random.nextInt(3)));
      }
    }
    // In its stack's totals, but past the retention of raw events.
    post(
        PostedEvents.error(
            "Payment failed",
            Instant.parse("2026-01-01T00:00:00Z").minusSeconds(1),
            "u9",
            "0.9.0"));
    post(PostedEvents.error("Test entry", BUSY_HOURS.get(2), "u0", "1.2.0"));
    admin.submit(
        admin.createProject("Blog", "UTC"),
        PostedEvents.error("Payment failed", BUSY_HOURS.get(2).plusSeconds(1), "u7", "7.0.0"));
  }

  private void postVisits() {
    for (int visit = 0; visit < 6; visit++) {
      Instant start = BUSY_HOURS.get(visit / 2).plusSeconds(600L * visit);
      String visitor = "u" + visit % 4;
      post(PostedEvents.tracked("pageview", start, visitor, "/"));
      if (visit % 2 == 0) {
        post(PostedEvents.tracked("pageview", start.plusSeconds(90), visitor, "/cart"));
      }
    }
    post(purchase(BUSY_HOURS.get(2).plusSeconds(2_520), "u0", 19.5));
    post(PostedEvents.tracked("pageview", NOW.minusSeconds(600), "u1", "/"));
    post(PostedEvents.tracked("pageview", NOW.minusSeconds(500), "u2", "/"));
    ObjectNode anonymous =
        PostedEvents.tracked("pageview", NOW.minusSeconds(400), "", "/")
            .put("ip", "203.0.113.7")
            .put("user_agent", BROWSER);
    post(anonymous.without("visitor"));
  }

  private void triage() {
    admin.post("stacks/" + stack("Cart is empty") + "/mark-fixed?version=2.0.0").expect(200);
    admin.post("stacks/" + stack("Slow image") + "/change-status?status=ignored").expect(200);
    notes.putObject("statuses").put("Cart is empty", "fixed").put("Slow image", "ignored");
    admin.delete("stacks/" + stack("Test entry")).expect(202);
    ledger.forget("Test entry");
    ApiReply webhook =
        admin.post(shop.path("webhooks"), Map.of("name", "On call", "url", receiver.url()));
    notes.put("webhook_secret", webhook.expect(201).text("secret"));
  }

  private void grantAccess() {
    notes.put("read_token", admin.withNewToken("read", shop).credential());
    ApiReply invited = admin.post("accounts", Map.of("email", EMAIL)).expect(201);
    String secret = URI.create(invited.json().at("/link/url").asText()).getFragment();
    ApiReply signedIn =
        admin
            .as(null)
            .post("auth/redeem", Map.of("secret", secret, "password", PASSWORD))
            .expect(200);
    admin.put(shop.path("members"), Map.of("email", EMAIL, "role", "member")).expect(200);
    notes.put("email", EMAIL).put("password", PASSWORD);
    notes.put("cookie", signedIn.header("Set-Cookie").orElseThrow().replaceAll("^\\w+=|;.*", ""));
  }

  private void noteReplies() {
    Stream<String> ofProject =
        Stream.of(
            "goals",
            "views",
            "domains",
            "members",
            "webhooks",
            "source-maps?release=0.9.0",
            "analytics/rules",
            "analytics/indexes",
            "settings/client",
            "settings/grouping",
            "settings/scrubbing",
            "settings/submission",
            "settings/tracking");
    Stream.concat(Stream.of("accounts", "tokens"), ofProject.map(shop::path))
        .forEach(
            path ->
                notes.withObjectProperty("replies").set(path, admin.get(path).expect(200).json()));

    var span = new PostedEvents.Span(BUSY_HOURS.get(0), NOW.minus(Duration.ofHours(1)));
    ApiReply page = admin.get(shop.path("stack-rollups"), "time", span.toString(), "limit", "2");
    notes
        .putObject("first_page")
        .put("from", span.from().toString())
        .put("to", span.to().toString())
        .put("next", page.link("next").orElseThrow().replace(admin.base().toString(), ""))
        .set("rows", page.json());
  }

  private void postACut() {
    long counted = stores.number("SELECT sum(total) FROM stacks");
    post(PostedEvents.error("Payment failed", NOW.minusSeconds(300), "u1", "1.2.0"));
    post(PostedEvents.error("Search timed out", NOW.minusSeconds(290), "u3", "1.2.0"));
    post(PostedEvents.tracked("pageview", NOW.minusSeconds(280), "u1", "/cart"));
    server.stackroll().writePath().flush();
    await().until(() -> stores.number("SELECT sum(total) FROM stacks") == counted + 2);
  }

  private void postATail() {
    post(PostedEvents.error("Payment failed", NOW.minusSeconds(200), "u2", "1.2.0"));
    post(PostedEvents.error("Coupon refused", NOW.minusSeconds(190), "u1", "1.2.0"));
    post(purchase(NOW.minusSeconds(180), "u1", 30.25));
    post(PostedEvents.tracked("pageview", NOW.minusSeconds(170), "u5", "/"));
  }

  private void blockIndexing(boolean blocked) {
    stores.call(
        HttpMethod.PUT, "/$-events,$-hits/_settings", "{'index.blocks.write':" + blocked + "}");
  }

  private static ObjectNode purchase(Instant date, String visitor, double amount) {
    ObjectNode purchase = PostedEvents.tracked("purchase", date, visitor, "/cart");
    purchase.putObject("values").put("amount", amount);
    purchase.putObject("dimensions").put("plan", "pro");
    return purchase;
  }

  private String stack(String title) {
    return admin.get(shop.path("stacks")).rows().stream()
        .filter(stack -> stack.get("title").asText().equals(title))
        .collect(MoreCollectors.onlyElement())
        .get("id")
        .asText();
  }

  private void post(JsonNode event) {
    ledger.post(admin.as(shop.serverKey()), event);
  }
}
