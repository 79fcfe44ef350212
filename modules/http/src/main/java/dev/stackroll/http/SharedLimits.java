package dev.stackroll.http;

import dev.stackroll.http.core.ConnectionBudget;
import dev.stackroll.http.core.HttpSettings;
import dev.stackroll.http.core.UnsentReplies;
import dev.stackroll.http.live.SocketBudget;
import dev.stackroll.model.ByteBudget;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;

/** The limits that all HTTP verticles draw on together. */
public record SharedLimits(
    ByteBudget uploads, UnsentReplies replies, ConnectionBudget connections, SocketBudget sockets) {
  public static SharedLimits of(HttpSettings settings, MeterRegistry meters) {
    var uploads = new ByteBudget(settings.maxBytesInFlight());
    var sockets = new SocketBudget();
    Gauge.builder("stackroll.http.bodies.in.flight", uploads::heldBytes)
        .baseUnit("bytes")
        .description("Request bodies that are being read or worked on")
        .register(meters);
    Gauge.builder("stackroll.live.sockets", sockets::open)
        .description("Open WebSockets")
        .register(meters);
    return new SharedLimits(uploads, new UnsentReplies(), new ConnectionBudget(), sockets);
  }
}
