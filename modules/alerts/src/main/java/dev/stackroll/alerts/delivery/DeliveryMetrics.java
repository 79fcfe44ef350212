package dev.stackroll.alerts.delivery;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Counts what becomes of alerts. A failed attempt that leaves one pending counts as retried. */
public final class DeliveryMetrics {
  private final Map<Delivery.State, Counter> counters = new EnumMap<>(Delivery.State.class);

  public DeliveryMetrics(MeterRegistry meters) {
    for (Delivery.State state : Delivery.State.values()) {
      String outcome = state == Delivery.State.PENDING ? "retried" : state.key();
      counters.put(state, meters.counter("stackroll.alerts.deliveries", "outcome", outcome));
    }
  }

  public void count(Delivery.State state, long deliveries) {
    Objects.requireNonNull(counters.get(state)).increment((double) deliveries);
  }
}
