package dev.stackroll.ingest;

import dev.stackroll.ingest.session.Snapshot;
import dev.stackroll.rollup.RowBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The batches since the last cut, summed. */
final class Folded {
  /** A session takes about as much heap as this many plain rows. */
  private static final int SESSION_WEIGHT = 4;

  private final RowBuffer rows = new RowBuffer();
  private final Map<Integer, Long> positions = new HashMap<>();
  private final Map<Snapshot.Key, Snapshot> sessions = new HashMap<>();
  private final Set<Long> projectIds = new HashSet<>();
  private long rawBytes;

  void add(Batch batch) {
    rows.take(batch.rows());
    positions.putAll(batch.positions());
    sessions.putAll(batch.sessions());
    projectIds.addAll(batch.projectIds());
    rawBytes += batch.rawBytes();
  }

  boolean isEmpty() {
    return positions.isEmpty();
  }

  int weight() {
    return rows.weight() + SESSION_WEIGHT * sessions.size();
  }

  long rawBytes() {
    return rawBytes;
  }

  /** Nothing may be added afterwards. */
  Sealed seal() {
    return new Sealed(rows.seal(positions), sessions, projectIds);
  }
}
