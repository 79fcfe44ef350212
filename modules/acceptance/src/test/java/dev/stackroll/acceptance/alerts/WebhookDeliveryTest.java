package dev.stackroll.acceptance.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.WebhookReceiver;
import dev.stackroll.acceptance.support.WebhookReceiver.Received;
import dev.stackroll.alerts.AlertsVerticle;
import dev.stackroll.alerts.outbound.WebhookAddressPolicy;
import dev.stackroll.protocol.visitors.CidrBlock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class WebhookDeliveryTest extends WebhookProject {
  @Test
  void theListSaysHowTheLastAttemptWentWhetherATestAnAlertOrARetry() {
    String webhook = add(definition().put("max_per_hour", 1));
    add(definition().put("enabled", false));
    receiver.status = 500;
    raise("A", "B");
    awaitLog(webhook, "throttled 0 ", "pending 1 500");
    assertThat(lastAttempts()).containsExactly("The target answered with status 500.", "none");

    receiver.status = 204;
    admin().post(webhook + "/test").expect(200);
    assertThat(lastAttempts()).containsExactly("delivered", "none");

    receiver.status = 503;
    server.clock().advance(Duration.ofSeconds(11));
    awaitLog(webhook, "delivered 1 204", "throttled 0 ", "pending 2 503");
    assertThat(lastAttempts()).containsExactly("The target answered with status 503.", "none");

    admin().post(webhook + "/test").expect(200);
    receiver.status = 200;
    server.clock().advance(Duration.ofSeconds(44));
    awaitLog(webhook, "failed 1 503", "delivered 1 204", "throttled 0 ", "delivered 3 200");
    assertThat(lastAttempts()).containsExactly("delivered", "none");
  }

  @Test
  void aNewUrlHasNoLastAttemptButANewNameKeepsIt() {
    String webhook = add(definition());
    admin().post(webhook + "/test").expect(200);

    admin().patch(webhook, Map.of("name", "On call")).expect(200);
    assertThat(lastAttempts()).containsExactly("delivered");
    admin().patch(webhook, Map.of("url", receiver.url() + "/other")).expect(200);
    assertThat(lastAttempts()).containsExactly("none");
  }

  @Test
  void aNewStackAndItsRegressionArriveSignedAtTheWebhooksThatWantThem() throws Exception {
    String secret = admin().post(webhooks(), definition()).text("secret");
    String disabled = add(definition().put("enabled", false));
    try (var other = new WebhookReceiver(ALLOWED)) {
      String regressions =
          add(definition().put("url", other.url()).set("events", json("['stack_regressed']")));
      admin().submit(admin().createProject(), SampleEvents.named("Elsewhere"));
      admin().submit(project, SampleEvents.named("Zahlung ü").put("release", "1.0.0"));
      admin().flush();

      Received created = receiver.await(1);
      String stack = admin().get(project.path("stacks")).column("id").get(0);
      assertThat(created.isSignedWith(secret)).isTrue();
      assertThat(created.json().get("type").asText()).isEqualTo("stack_created");
      assertThat(created.json().get("data"))
          .isEqualTo(
              json(
                  """
                  {'project':{'id':'%1$s','name':'Shop'},'held_back':0,'url':'%3$s/projects/%1$s/stacks/%2$s',
                   'stack':{'id':'%2$s','title':'Zahlung ü','type':'log','release':'1.0.0','total_occurrences':1}}
                  """
                      .formatted(project.id(), stack, admin().base())));

      admin().post("stacks/" + stack + "/mark-fixed?version=2.0.0").expect(200);
      admin().submit(project, SampleEvents.named("Zahlung ü").put("release", "2.0.0"));
      admin().flush();

      assertThat(receiver.await(2).json().get("type").asText()).isEqualTo("stack_regressed");
      assertThat(other.await(1).body()).isEqualTo(receiver.await(2).body());
      assertThat(other.await(1).isSignedWith(secret)).isFalse();
      assertThat(admin().get(regressions + "/deliveries").column("stack_id"))
          .containsExactly(stack);
      assertThat(log(disabled)).isEmpty();
    }
  }

  @Test
  void aRetryOutlivesARestartWithItsIdAndWaitsForRetryAfter() throws Exception {
    ApiReply created = admin().post(webhooks(), definition());
    String webhook = webhooks() + "/" + created.text("id");
    receiver.status = 429;
    receiver.retryAfter = "3600";
    Instant before = server.clock().instant();
    raise("First");
    awaitLog(webhook, "pending 1 429");
    receiver.status = 200;
    raise("Second");
    awaitLog(webhook, "pending 0 ", "pending 1 429");
    assertThat(admin().get(webhook + "/deliveries").column("next_attempt_utc"))
        .allSatisfy(
            next -> assertThat(Instant.parse(next)).isAfterOrEqualTo(before.plusSeconds(3_600)));

    server.restart(
        Map.of(
            "STACKROLL_ALERTS_ALLOWED_NETWORKS",
            ALLOWED,
            "STACKROLL_HTTP_PUBLIC_URL",
            "https://errors.example/"));
    try {
      server.clock().advance(Duration.ofHours(1));

      awaitLog(webhook, "delivered 1 200", "delivered 2 200");
      assertThat(receiver.received)
          .map(Received::title)
          .containsExactly("First", "First", "Second");
      Received retry = receiver.await(2);
      assertThat(retry.id()).isEqualTo(receiver.await(1).id()).isNotEqualTo(receiver.await(3).id());
      assertThat(retry.timestamp()).isGreaterThanOrEqualTo(receiver.await(1).timestamp() + 3_600);
      assertThat(retry.isSignedWith(created.text("secret"))).isTrue();
      assertThat(retry.json().at("/data/url").asText())
          .startsWith("https://errors.example/projects/");
      assertThat(admin().get("/metrics").body())
          .contains("stackroll_alerts_deliveries_total{outcome=\"delivered\"} ");
    } finally {
      server.restart(SETTINGS);
    }
  }

  @Test
  void theEighthAttemptIsTheLastAndTheNextMessageTellsWhatItWouldHaveTold() {
    String webhook = add(definition().put("max_per_hour", 1));
    receiver.status = 500;
    raise("A", "B");
    await().until(() -> log(webhook).contains("pending 1 500"));
    stores.sql("UPDATE webhook_deliveries SET attempts = 7 WHERE state = 'pending'");

    server.clock().advance(Duration.ofHours(1));

    await().until(() -> log(webhook).contains("failed 8 500"));
    raise("C");
    assertThat(receiver.await(3).title()).isEqualTo("C");
    assertThat(receiver.await(3).heldBack()).isEqualTo(1);
  }

  @Test
  void aTargetThatIsGoneDisablesItsWebhook() {
    String webhook = add(definition());
    receiver.status = 410;

    raise("A");

    awaitLog(webhook, "failed 1 410");
    assertThat(admin().get(webhooks()).column("enabled")).containsExactly("false");
  }

  @Test
  void throttledAlertsAreLoggedAndTheNextMessageCountsThem() {
    String webhook = add(definition().put("max_per_hour", 2));
    raise("A", "B");
    awaitLog(webhook, "delivered 1 204", "delivered 1 204");
    server.clock().advance(Duration.ofMinutes(50));
    raise("C", "D", "E");
    await().until(() -> log(webhook).size() == 5);
    assertThat(log(webhook).subList(0, 3)).containsOnly("throttled 0 ");

    server.clock().advance(Duration.ofMinutes(10));
    raise("F", "G");

    receiver.await(4);
    assertThat(receiver.received).map(Received::heldBack).containsExactly(0L, 0L, 3L, 0L);
  }

  @Test
  void aHangingTargetDelaysNoOtherAndItsAlertIsSentAgainWhenTheClaimExpires() {
    String hanging = add(definition());
    receiver.status = WebhookReceiver.NO_ANSWER;
    try (var other = new WebhookReceiver(ALLOWED)) {
      String quick = add(definition().put("url", other.url()));
      raise("A", "B");
      receiver.await(1);

      awaitLog(quick, "delivered 1 204", "delivered 1 204");
      assertThat(log(hanging)).containsExactly("pending 0 ", "pending 1 ");

      receiver.status = 204;
      server.clock().advance(Duration.ofMinutes(1));

      awaitLog(hanging, "delivered 1 204", "delivered 2 204");
      assertThat(receiver.await(2).id()).isEqualTo(receiver.await(1).id());
    }
  }

  @Test
  void severalVerticlesSendEachAlertOnce() {
    Vertx vertx = server.stackroll().vertx();
    var addressPolicy = new WebhookAddressPolicy(List.of(CidrBlock.of(ALLOWED)));
    String others =
        vertx
            .deployVerticle(
                () ->
                    new AlertsVerticle(
                        server.stackroll().database(),
                        addressPolicy,
                        null,
                        server.clock(),
                        new SimpleMeterRegistry(),
                        CompletableFuture.completedStage(null)),
                new DeploymentOptions().setInstances(3))
            .await();
    try {
      List<String> webhooks =
          Stream.generate(() -> add(definition().put("max_per_hour", 20))).limit(3).toList();

      raise(titles(30));

      await()
          .until(
              () ->
                  stores.number("SELECT count(*) FROM webhook_deliveries WHERE state <> 'pending'")
                      == 90);
      assertThat(receiver.received).map(Received::id).hasSize(60).doesNotHaveDuplicates();
      assertThat(webhooks)
          .allSatisfy(
              webhook ->
                  assertThat(admin().get(webhook + "/deliveries", "limit", "100").column("title"))
                      .containsExactlyInAnyOrder(titles(30)));
    } finally {
      vertx.undeploy(others).await();
    }
  }

  @Test
  void aStackIsNotAnnouncedUntilReadsShowIt() {
    String webhook = add(definition());
    stores.call(HttpMethod.PUT, "/$-stacks/_settings", "{'blocks.write':true}");
    try {
      admin().submit(project, SampleEvents.named("A"));
      admin().post("flush").expect(503);
      // A pass drops a transition that has no stack, and so shows that it has run.
      stores.sql(
          "INSERT INTO stack_transitions (stack_id, kind, total, happened_at) VALUES ('',"
              + " 'created', 1, now())");
      server.clock().advance(Duration.ofSeconds(10));
      await()
          .until(
              () -> stores.sql("SELECT id FROM stack_transitions WHERE stack_id = ''").isEmpty());
      assertThat(log(webhook)).isEmpty();
    } finally {
      stores.call(HttpMethod.PUT, "/$-stacks/_settings", "{'blocks.write':false}");
    }

    awaitLog(webhook, "delivered 1 204");
  }

  @Test
  void theOutboxAndTheLogAreBoundedAndExpire() {
    String webhook = add(definition().put("max_per_hour", 1_000));
    stores.sql("UPDATE webhooks SET paused_until = now() + interval '1 year'");
    stores.sql(
        """
        INSERT INTO webhook_deliveries (webhook_id, event, title, happened_at, created_at, state, next_attempt_at)
        SELECT id, 'stack_created', 'Old', now(), '%s', state, CASE state WHEN 'pending' THEN now() END
        FROM webhooks, unnest(ARRAY['pending', 'throttled']) AS state, generate_series(1, 1000)
        """,
        server.clock().instant().minus(Duration.ofHours(2)));
    String states =
        "SELECT state || ' ' || count(*) FROM webhook_deliveries GROUP BY state ORDER BY 1";

    raise("A");

    await().until(() -> admin().get(webhook + "/deliveries").column("title").contains("A"));
    assertThat(admin().get(webhook + "/deliveries").rows().get(0).get("error").asText())
        .contains("1000 alerts are waiting");
    assertThat(stores.sql("%s", states)).containsExactly("pending 1000", "throttled 1000");
    server.clock().advance(Duration.ofDays(3));
    await()
        .untilAsserted(
            () ->
                assertThat(stores.sql("%s", states))
                    .containsExactly("failed 1000", "throttled 1000"));
    server.clock().advance(Duration.ofDays(27));
    await().until(() -> log(webhook).isEmpty());
  }
}
