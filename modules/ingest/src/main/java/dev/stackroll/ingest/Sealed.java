package dev.stackroll.ingest;

import dev.stackroll.ingest.session.Snapshot;
import dev.stackroll.rollup.Cut;
import java.util.Map;
import java.util.Set;

/**
 * A cut, and the sessions as they stood at its end. They are stored only after its rows.
 *
 * @param projectIds of its events
 */
record Sealed(Cut cut, Map<Snapshot.Key, Snapshot> sessions, Set<Long> projectIds) {}
