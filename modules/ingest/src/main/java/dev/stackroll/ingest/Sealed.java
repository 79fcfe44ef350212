package dev.stackroll.ingest;

import dev.stackroll.ingest.session.Snapshot;
import dev.stackroll.rollup.Cut;
import java.util.Map;

/** A cut, and the sessions as they stood at its end. They are stored only after its rows. */
record Sealed(Cut cut, Map<Snapshot.Key, Snapshot> sessions) {}
