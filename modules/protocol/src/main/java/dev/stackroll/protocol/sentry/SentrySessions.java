package dev.stackroll.protocol.sentry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import dev.stackroll.model.Json;
import dev.stackroll.model.ReleaseSession;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.EventSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Reads the items {@code session}, which is one session's whole state, and {@code sessions}, which
 * is counts.
 */
final class SentrySessions {
  private static final int MAX_AGGREGATES = 100;

  /** Keeps any sum of them within a long. */
  private static final long MAX_COUNT = Integer.MAX_VALUE;

  private SentrySessions() {}

  /** None if it names no release. */
  static List<ReleaseSession> read(JsonNode item, JsonNode header, int index, Instant arrival) {
    String release =
        Text.cut(item.at("/attrs/release").asText("").strip(), EventSchema.RELEASE_CHARS);
    String environment =
        Text.cut(
            item.at("/attrs/environment").asText(SentryEvent.USUAL_ENVIRONMENT).strip(),
            EventSchema.ENVIRONMENT_CHARS);
    // Counts have no id, but an envelope that is sent again has the same time of sending.
    String sending =
        header.hasNonNull("sent_at")
            ? header.path("sent_at") + ":" + index + item
            : UUID.randomUUID().toString();
    Duration drift = Timestamps.drift(header, arrival);
    List<ReleaseSession> all = new ArrayList<>();
    for (JsonNode each :
        release.isEmpty()
            ? List.<JsonNode>of()
            : item.has("aggregates")
                ? item.path("aggregates").valueStream().limit(MAX_AGGREGATES).toList()
                : List.of(item)) {
      JsonNode counts = item.has("aggregates") ? each : countsOf(each);
      String name =
          each.hasNonNull("sid")
              ? Text.lower(each.path("sid").asText()).replace("-", "")
              : sending + all.size();
      Instant started =
          Timestamps.read(each.path("started"))
              .map(time -> time.plus(drift))
              .filter(
                  time ->
                      TimeRange.ALL.contains(time) && time.isBefore(arrival.plus(Hit.MAX_AHEAD)))
              .orElse(arrival);
      long crashed = count(counts, "crashed");
      long abnormal = count(counts, "abnormal");
      long unhandled = count(counts, "unhandled");
      long errored = count(counts, "errored") + crashed + abnormal + unhandled;
      all.add(
          new ReleaseSession(
              UUID.nameUUIDFromBytes(name.getBytes(UTF_8)),
              release,
              environment,
              started,
              count(counts, "exited") + errored,
              errored,
              crashed,
              abnormal,
              unhandled));
    }
    return all;
  }

  private static JsonNode countsOf(JsonNode session) {
    String status = Text.lower(session.path("status").asText());
    boolean failed = Set.of("crashed", "abnormal", "unhandled").contains(status);
    return Json.object()
        .put(failed ? status : session.path("errors").asLong() > 0 ? "errored" : "exited", 1);
  }

  private static long count(JsonNode counts, String name) {
    return Longs.constrainToRange(counts.path(name).asLong(), 0, MAX_COUNT);
  }
}
