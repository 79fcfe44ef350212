package dev.stackroll.ingest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Makes random posts, and keeps the totals that they should add up to. */
final class RandomTraffic {
  private final Random random;
  private final Map<String, Long> totals = new HashMap<>();

  RandomTraffic(Random random) {
    this.random = random;
  }

  List<ObjectNode> post(int events) {
    return Stream.generate(this::next).limit(events).toList();
  }

  /** By the title of the stack. */
  Map<String, Long> totals() {
    return totals;
  }

  private ObjectNode next() {
    String source = "source" + random.nextInt(1 + random.nextInt(12));
    int count = 1 + random.nextInt(3);
    totals.merge(source, (long) count, Long::sum);
    Instant date = Instant.parse("2020-03-01T00:00:00Z").plusSeconds(random.nextInt(200_000));
    ObjectNode event = WritePathRig.event(source).put("count", count).put("date", date.toString());
    return switch (random.nextInt(3)) {
      case 0 -> event;
      case 1 ->
          event.put("reference_id", new UUID(random.nextLong(), random.nextLong()).toString());
      default -> WritePathRig.byUser(event, "user" + random.nextInt(300));
    };
  }
}
