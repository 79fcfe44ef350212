package dev.stackroll.alerts;

import static dev.stackroll.messaging.Endpoint.Nothing.NOTHING;

import dev.stackroll.alerts.delivery.Delivery;
import dev.stackroll.alerts.delivery.DeliveryLog;
import dev.stackroll.alerts.delivery.DeliveryMetrics;
import dev.stackroll.alerts.delivery.DeliveryOutbox;
import dev.stackroll.alerts.delivery.DeliverySender;
import dev.stackroll.alerts.outbound.WebhookAddressPolicy;
import dev.stackroll.alerts.outbound.WebhookClient;
import dev.stackroll.alerts.outbound.WebhookClient.HostResolver;
import dev.stackroll.alerts.outbound.WebhookTarget;
import dev.stackroll.alerts.transitions.TransitionAnnouncer;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Notices;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.postgres.Database;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpClientOptions;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Announces transitions, and delivers them to webhooks. Any number may run over one database. */
public final class AlertsVerticle extends VerticleBase {
  /** A tick finds the retries that have come due, and what other processes have left undone. */
  private static final Duration TICK_INTERVAL = Duration.ofSeconds(1);

  /** A sweep expires old deliveries, and finds the transitions whose notice was missed. */
  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

  private static final Duration ATTEMPT_TIMEOUT = Duration.ofSeconds(15);

  /** An attempt that a stop cuts short is made again when its claim has expired. */
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);

  private final Database database;
  private final DeliveryOutbox outbox;
  private final DeliveryLog log;
  private final WebhookAddressPolicy addressPolicy;
  private final @Nullable URI publicUrl;
  private final Clock clock;
  private final CompletionStage<?> listenersReady;
  private final DeliveryMetrics metrics;
  private final SerialJob expiry = new SerialJob("Expiring old alerts", this::expire);
  private Instant lastSweep = Instant.EPOCH;

  @SuppressWarnings("NullAway.Init")
  private TransitionAnnouncer announcer;

  @SuppressWarnings("NullAway.Init")
  private DeliverySender sender;

  /**
   * Without a public URL, a message's link starts with the URL through which its webhook was saved.
   * Nothing is announced before {@code listenersReady}, since each notice is published only once.
   */
  public AlertsVerticle(
      Database database,
      WebhookAddressPolicy addressPolicy,
      @Nullable URI publicUrl,
      Clock clock,
      MeterRegistry meters,
      CompletionStage<?> listenersReady) {
    this.database = database;
    this.addressPolicy = addressPolicy;
    this.publicUrl = publicUrl;
    this.clock = clock;
    this.listenersReady = listenersReady;
    outbox = new DeliveryOutbox(database);
    log = new DeliveryLog(database);
    metrics = new DeliveryMetrics(meters);
  }

  @Override
  public Future<?> start() {
    var resolver = HostResolver.system(vertx, DeliverySender.MAX_ALERTS + DeliverySender.MAX_TESTS);
    var client =
        new WebhookClient(vertx, new HttpClientOptions(), addressPolicy, resolver, ATTEMPT_TIMEOUT);
    sender = new DeliverySender(outbox, log, client, publicUrl, clock, metrics);
    announcer = new TransitionAnnouncer(vertx, database, clock, metrics, sender::wake);
    Future.fromCompletionStage(listenersReady, context).onSuccess(ready -> announcer.start());
    vertx.setPeriodic(1, TICK_INTERVAL.toMillis(), timer -> tick());
    return Future.all(
        Notices.STACKS_CHANGED.subscribe(vertx, announcer::onStacksCopied).completion(),
        AlertEndpoints.CHECK_TARGET.serve(vertx, this::checkTarget),
        AlertEndpoints.SEND_TEST.serve(
            vertx, test -> sender.sendTest(test.webhook(), test.projectName())));
  }

  @Override
  public Future<?> stop() {
    return Future.join(announcer.stop(), sender.stop(), expiry.stop())
        .timeout(STOP_TIMEOUT)
        .otherwiseEmpty();
  }

  private void tick() {
    sender.wake();
    Instant now = clock.instant();
    if (Duration.between(lastSweep, now).abs().compareTo(SWEEP_INTERVAL) >= 0) {
      lastSweep = now;
      announcer.wake();
      expiry.requestRun();
    }
  }

  private Future<?> expire() {
    Instant now = clock.instant();
    return outbox
        .expire(now)
        .onSuccess(expired -> metrics.count(Delivery.State.FAILED, expired))
        .compose(expired -> log.expire(now));
  }

  private Future<Endpoint.Nothing> checkTarget(WebhookTarget target) {
    addressPolicy.requireAllowed("The URL", target.address().stream().toList());
    return Future.succeededFuture(NOTHING);
  }
}
