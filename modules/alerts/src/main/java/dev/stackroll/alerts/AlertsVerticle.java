package dev.stackroll.alerts;

import static dev.stackroll.model.bus.Endpoint.Nothing.NOTHING;

import dev.stackroll.catalog.Database;
import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Notices;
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
  /** For retries that have come due, and for what other processes have left. */
  private static final Duration TICK = Duration.ofSeconds(1);

  /** For expiry, and for transitions whose notice was missed. */
  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

  private static final Duration ATTEMPT_TIMEOUT = Duration.ofSeconds(15);

  private final Database database;
  private final Guard guard;
  private final @Nullable URI publicUrl;
  private final Clock clock;
  private final CompletionStage<?> listening;
  private final DeliveryMetrics metrics;
  private final Passes expiry = new Passes("Expiring old alerts", this::expire);
  private Instant swept = Instant.EPOCH;

  @SuppressWarnings("NullAway.Init")
  private TransitionAnnouncer announcer;

  @SuppressWarnings("NullAway.Init")
  private DeliverySender sender;

  /**
   * Without a public URL, links start with the one by which their webhook was saved.
   *
   * @param listening completes once notices have their listeners, since each is published only once
   */
  public AlertsVerticle(
      Database database,
      Guard guard,
      @Nullable URI publicUrl,
      Clock clock,
      MeterRegistry meters,
      CompletionStage<?> listening) {
    this.database = database;
    this.guard = guard;
    this.publicUrl = publicUrl;
    this.clock = clock;
    this.listening = listening;
    metrics = new DeliveryMetrics(meters);
  }

  @Override
  public Future<?> start() {
    HostResolver resolver =
        HostResolver.system(vertx, DeliverySender.MAX_SENDING + DeliverySender.MAX_TESTING);
    var webhookClient =
        new WebhookClient(vertx, new HttpClientOptions(), guard, resolver, ATTEMPT_TIMEOUT);
    sender = new DeliverySender(database, webhookClient, publicUrl, clock, metrics);
    announcer = new TransitionAnnouncer(vertx, database, clock, metrics, sender::wake);
    Future.fromCompletionStage(listening, context).onSuccess(ready -> announcer.start());
    vertx.setPeriodic(1, TICK.toMillis(), tick -> tick());
    return Future.all(
        Notices.STACKS_CHANGED.subscribe(vertx, announcer::copied).completion(),
        Alerts.CHECK.serve(vertx, this::check),
        Alerts.TEST.serve(vertx, sender::test));
  }

  @Override
  public Future<?> stop() {
    return Future.join(announcer.stop(), sender.stop(), expiry.stop());
  }

  private void tick() {
    sender.wake();
    Instant now = clock.instant();
    if (Duration.between(swept, now).abs().compareTo(SWEEP_INTERVAL) >= 0) {
      swept = now;
      announcer.wake();
      expiry.ask();
    }
  }

  private Future<?> expire() {
    Instant now = clock.instant();
    return new DeliveryOutbox(database)
        .expire(now)
        .onSuccess(expired -> metrics.count(Delivery.State.FAILED, expired))
        .compose(expired -> new DeliveryLog(database).expire(now));
  }

  private Future<Endpoint.Nothing> check(Target target) {
    return guard
        .objection("The URL", target.address().stream().toList())
        .map(
            why ->
                Future.<Endpoint.Nothing>failedFuture(new Problem(Problem.Code.UNPROCESSABLE, why)))
        .orElse(Future.succeededFuture(NOTHING));
  }
}
