package dev.stackroll.server.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Holds what all sessions of one day share, and collects their events up to {@code now}. */
record DayRecorder(
    DemoShop shop,
    List<ShopService> services,
    String release,
    Instant now,
    DemoRandom random,
    DemoDay day) {
  void track(Instant time, ObjectNode event) {
    if (!time.isAfter(now)) {
      day.tracked().add(event.put("date", time.toString()));
    }
  }

  void recordFault(
      ShopService service, DemoFault fault, Instant time, Consumer<ObjectNode> circumstances) {
    ObjectNode event = new FaultEventWriter(service, fault, random).write();
    circumstances.accept(event.put("date", time.toString()).put("release", release));
    if (!time.isAfter(now)) {
      day.occurrences().add(new DemoDay.Occurrence(fault, event));
    }
  }
}
