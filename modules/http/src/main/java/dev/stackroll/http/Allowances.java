package dev.stackroll.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.time.Instant;

/**
 * What all HTTP verticles draw on together: memory for bodies, each key's rate, time for passwords,
 * connections and sockets.
 */
public final class Allowances {
  /** Past this, the keys that are least in use start again with a full bucket. */
  private static final int MAX_KEYS = 20_000;

  /** With the limit in it, a changed limit starts a new bucket. */
  private record Limited(String key, long perMinute) {}

  private final UploadBudget uploads;
  private final Passwords passwords;
  private final ConnectionBudget connections;
  private final SocketBudget sockets = new SocketBudget();
  private final Cache<Limited, KeyRate> rates = Caffeine.newBuilder().maximumSize(MAX_KEYS).build();

  Allowances(UploadBudget uploads, Passwords passwords, ConnectionBudget connections) {
    this.connections = connections;
    this.uploads = uploads;
    this.passwords = passwords;
  }

  public static Allowances of(Vertx vertx, HttpSettings settings, MeterRegistry meters) {
    var budget = new UploadBudget(settings.maxBytesInFlight());
    Gauge.builder("stackroll.http.bodies.in.flight", budget::heldBytes)
        .baseUnit("bytes")
        .description("Request bodies that are being read or worked on")
        .register(meters);
    var allowances = new Allowances(budget, new Passwords(vertx), new ConnectionBudget());
    Gauge.builder("stackroll.live.sockets", allowances.sockets()::open)
        .description("Open WebSockets")
        .register(meters);
    return allowances;
  }

  ConnectionBudget connections() {
    return connections;
  }

  SocketBudget sockets() {
    return sockets;
  }

  Passwords passwords() {
    return passwords;
  }

  UploadBudget uploads() {
    return uploads;
  }

  KeyRate rateOf(String key, long perMinute, Instant now) {
    return rates.get(new Limited(key, perMinute), fresh -> new KeyRate(perMinute, now));
  }
}
