package dev.stackroll.alerts;

import com.google.common.base.CharMatcher;
import dev.stackroll.alerts.DeliveryOutbox.Claim;
import dev.stackroll.alerts.DeliveryOutbox.Recipient;
import dev.stackroll.catalog.Database;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs and sends what is due, a bounded number at a time. */
final class DeliverySender {
  /** Several projects' worth of webhooks can hang, and the others still get their turns. */
  static final int MAX_SENDING = 64;

  /** Tests have places of their own, so that they delay no alert. */
  static final int MAX_TESTING = 8;

  private static final Logger LOG = LoggerFactory.getLogger(DeliverySender.class);
  private static final Duration STOP_WAIT = Duration.ofSeconds(3);

  private final DeliveryOutbox outbox;
  private final DeliveryLog log;
  private final WebhookClient webhookClient;
  private final @Nullable URI publicUrl;
  private final Clock clock;
  private final DeliveryMetrics metrics;
  private final Passes passes = new Passes("Sending alerts", this::pass);
  private final Set<Future<?>> sending = new HashSet<>();
  private int testing;

  DeliverySender(
      Database database,
      WebhookClient webhookClient,
      @Nullable URI publicUrl,
      Clock clock,
      DeliveryMetrics metrics) {
    outbox = new DeliveryOutbox(database);
    log = new DeliveryLog(database);
    this.webhookClient = webhookClient;
    this.publicUrl = publicUrl;
    this.clock = clock;
    this.metrics = metrics;
  }

  void wake() {
    passes.ask();
  }

  /** An attempt that takes longer is made again when its claim has expired. */
  Future<?> stop() {
    return passes
        .stop()
        .compose(stopped -> Future.join(List.copyOf(sending)))
        .timeout(STOP_WAIT.toMillis(), TimeUnit.MILLISECONDS)
        .otherwiseEmpty();
  }

  Future<Delivery> test(Alerts.Test test) {
    if (testing >= MAX_TESTING) {
      throw new Problem(
          Problem.Code.OVERLOADED,
          "%d webhooks are being tested already. Try again shortly.".formatted(MAX_TESTING));
    }
    UUID messageId = UUID.randomUUID();
    Alert alert = Alert.test(clock.instant());
    Future<AttemptOutcome> attempt =
        post(new Recipient(test.webhook(), test.projectName()), messageId, alert, 0);
    testing++;
    return attempt
        .compose(outcome -> log.addTest(test.webhook(), messageId, alert, outcome))
        .andThen(done -> testing--);
  }

  private Future<?> pass() {
    int room = MAX_SENDING - sending.size();
    return room == 0
        ? Future.succeededFuture()
        : outbox.claim(room, clock.instant()).onSuccess(claims -> claims.forEach(this::send));
  }

  private void send(Claim claim) {
    Delivery delivery = claim.delivery();
    Future<?> attempt =
        post(claim.recipient(), delivery.messageId(), delivery.alert(), delivery.heldBack())
            .compose(outcome -> outbox.settle(claim, outcome, clock.instant()))
            .onSuccess(state -> metrics.count(state, 1))
            .onFailure(
                failure ->
                    LOG.warn(
                        "An attempt at delivery {} was not recorded, and will be made again: {}",
                        delivery.id(),
                        failure.toString()));
    sending.add(attempt);
    attempt.onComplete(
        done -> {
          sending.remove(attempt);
          wake();
        });
  }

  private Future<AttemptOutcome> post(Recipient to, UUID messageId, Alert alert, long heldBack) {
    Webhook webhook = to.webhook();
    String baseUrl =
        publicUrl == null
            ? webhook.baseUrl()
            : CharMatcher.is('/').trimTrailingFrom(publicUrl.toASCIIString());
    byte[] body =
        new WebhookMessage(alert, webhook.projectId(), to.projectName(), baseUrl, heldBack)
            .body(webhook.definition().format());
    Map<String, String> headers =
        new HashMap<>(
            WebhookSignatures.headers(webhook.secret(), "msg_" + messageId, clock.instant(), body));
    headers.put("Content-Type", "application/json");
    headers.put("User-Agent", "Stackroll");
    return webhookClient.post(webhook.definition().target(), headers, body);
  }
}
