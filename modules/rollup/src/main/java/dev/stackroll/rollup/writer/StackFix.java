package dev.stackroll.rollup.writer;

import dev.stackroll.model.formats.ReleaseOrder;
import dev.stackroll.rollup.rows.StackCountersRow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user's claim that a stack is fixed. Only an event that arrived after it can refute it, so a
 * backlog never regresses a stack.
 */
record StackFix(Instant at, @Nullable String release) {
  /** Lists the releases whose sightings {@link #isRefutedBy} may look up. */
  List<String> releasesToOrder(StackCountersRow delta) {
    List<String> arrived = delta.releasesArrivedAfter(at);
    return release == null || arrived.isEmpty()
        ? List.of()
        : Stream.concat(Stream.of(release), arrived.stream()).toList();
  }

  /** The sightings give the order in which the stack's project first saw each release. */
  boolean isRefutedBy(StackCountersRow delta, Map<String, Long> sightings) {
    String fixedIn = release;
    return fixedIn == null
        ? delta.recurredAfter(at)
        : delta.releasesArrivedAfter(at).stream()
            .anyMatch(seenIn -> isSameOrLater(seenIn, fixedIn, sightings));
  }

  private static boolean isSameOrLater(String seenIn, String fixedIn, Map<String, Long> sightings) {
    OptionalInt byVersion = ReleaseOrder.compare(seenIn, fixedIn);
    if (byVersion.isPresent()) {
      return byVersion.getAsInt() >= 0;
    }
    // A release that no event has named yet is still to come.
    return seenIn.equals(fixedIn)
        || sightings.getOrDefault(seenIn, 0L) >= sightings.getOrDefault(fixedIn, Long.MAX_VALUE);
  }
}
