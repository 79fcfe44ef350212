package dev.stackroll.alerts.delivery;

import com.google.common.base.CharMatcher;
import dev.stackroll.alerts.delivery.DeliveryOutbox.Claim;
import dev.stackroll.alerts.delivery.DeliveryOutbox.Recipient;
import dev.stackroll.alerts.outbound.AttemptOutcome;
import dev.stackroll.alerts.outbound.WebhookClient;
import dev.stackroll.alerts.webhooks.Alert;
import dev.stackroll.alerts.webhooks.Webhook;
import dev.stackroll.alerts.webhooks.WebhookMessage;
import dev.stackroll.alerts.webhooks.WebhookSignatures;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import java.net.URI;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs and sends the deliveries that are due, a bounded number at a time. */
public final class DeliverySender {
  /** With this many at a time, several projects' webhooks can hang and others still get a turn. */
  public static final int MAX_ALERTS = 64;

  /** Tests have a limit of their own, so that they delay no alert. */
  public static final int MAX_TESTS = 8;

  private static final Logger LOG = LoggerFactory.getLogger(DeliverySender.class);

  private final DeliveryOutbox outbox;
  private final DeliveryLog log;
  private final WebhookClient client;
  private final @Nullable URI publicUrl;
  private final Clock clock;
  private final DeliveryMetrics metrics;
  private final SerialJob job = new SerialJob("Sending alerts", this::claimAndSend);
  private final Set<Future<?>> alertsInFlight = new HashSet<>();
  private int testsInFlight;

  public DeliverySender(
      DeliveryOutbox outbox,
      DeliveryLog log,
      WebhookClient client,
      @Nullable URI publicUrl,
      Clock clock,
      DeliveryMetrics metrics) {
    this.outbox = outbox;
    this.log = log;
    this.client = client;
    this.publicUrl = publicUrl;
    this.clock = clock;
    this.metrics = metrics;
  }

  public void wake() {
    job.requestRun();
  }

  public Future<?> stop() {
    return job.stop().compose(stopped -> Future.join(List.copyOf(alertsInFlight)));
  }

  public Future<Delivery> sendTest(Webhook webhook, String projectName) {
    if (testsInFlight >= MAX_TESTS) {
      throw new Problem(
          Problem.Code.OVERLOADED,
          "%d webhooks are being tested already. Try again shortly.".formatted(MAX_TESTS));
    }
    UUID messageId = UUID.randomUUID();
    Alert alert = Alert.test(clock.instant());
    Future<AttemptOutcome> attempt = post(new Recipient(webhook, projectName), messageId, alert, 0);
    testsInFlight++;
    return attempt
        .compose(outcome -> log.addTest(webhook, messageId, alert, outcome))
        .andThen(done -> testsInFlight--);
  }

  private Future<?> claimAndSend() {
    int room = MAX_ALERTS - alertsInFlight.size();
    return room == 0
        ? Future.succeededFuture()
        : outbox.claim(room, clock.instant()).onSuccess(claims -> claims.forEach(this::send));
  }

  private void send(Claim claim) {
    Delivery delivery = claim.delivery();
    Future<?> attempt =
        post(claim.recipient(), delivery.messageId(), delivery.alert(), delivery.heldBack())
            .compose(outcome -> outbox.recordAttempt(claim, outcome, clock.instant()))
            .onSuccess(state -> metrics.count(state, 1))
            .onFailure(
                failure ->
                    LOG.warn(
                        "An attempt at delivery {} was not recorded, and will be made again: {}",
                        delivery.id(),
                        failure.toString()));
    alertsInFlight.add(attempt);
    attempt.andThen(done -> alertsInFlight.remove(attempt)).onComplete(done -> wake());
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
    return client.post(webhook.definition().target(), headers, body);
  }
}
