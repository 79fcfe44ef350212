package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A request that is safe to send again: its events have ids, or else it has a key. */
public record RepeatablePost(List<Ledger.Entry> entries, String body, Map<String, String> headers) {
  private static final int MAX_EVENTS = 100;
  private static final int MAX_COUNT = 5;
  private static final int SOURCES = 120;
  private static final int USERS = 500;
  private static final Duration HISTORY = Duration.ofDays(3);

  /** The name must be unique, since it becomes the key or a part of the ids. */
  static RepeatablePost random(String name, Instant latest, Random random) {
    boolean keyed = random.nextBoolean();
    List<Ledger.Entry> entries = new ArrayList<>();
    ArrayNode body = Json.array();
    for (int left = 1 + random.nextInt(MAX_EVENTS); left > 0; left--) {
      Instant date = latest.minusMillis(random.nextLong(HISTORY.toMillis()));
      var entry =
          new Ledger.Entry(
              source(random), date.truncatedTo(ChronoUnit.MILLIS), 1 + random.nextInt(MAX_COUNT));
      entries.add(entry);
      ObjectNode event = body.addObject().put("type", "log").put("source", entry.source());
      event.put("date", entry.date().toString()).put("count", entry.count());
      if (!keyed) {
        event.put("reference_id", name + "-" + left);
      }
      // With no user and no id, a retry takes another lane than the first attempt.
      if (random.nextBoolean()) {
        event.withObject("/data/@user").put("identity", "user-" + random.nextInt(USERS));
      }
    }
    return new RepeatablePost(
        entries, body.toString(), keyed ? Map.of("Idempotency-Key", name) : Map.of());
  }

  /** The draw is skewed, so that all workers share a few rows. */
  static String source(Random random) {
    return "source-" + (int) (SOURCES * Math.pow(random.nextDouble(), 2));
  }
}
