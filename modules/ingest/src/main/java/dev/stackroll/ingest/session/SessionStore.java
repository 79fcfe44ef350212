package dev.stackroll.ingest.session;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Columns;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import dev.stackroll.ingest.journal.JournalEntry;
import dev.stackroll.model.analytics.Rules;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds a worker's sessions: those that changed since the last checkpoint, a cache of stored ones,
 * and the table behind them. It belongs to the worker's event loop, and takes one batch at a time.
 */
public final class SessionStore {
  /** All workers share this limit of about 50 MB. A cache miss costs part of a statement. */
  private static final int MAX_CACHED = 50_000;

  private static final String READ =
      """
      SELECT n, expires_at, snapshot
      FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY AS wanted (p, v, n),
        LATERAL (SELECT * FROM sessions WHERE project_id = p AND visitor = v LIMIT 1) AS stored
      """;

  private final Database database;
  private final AnalyticsRules rules;
  private final Map<Snapshot.Key, Snapshot> unsaved = new HashMap<>();
  private final Cache<Snapshot.Key, Snapshot> cached;

  public SessionStore(Database database, AnalyticsRules rules, int workers) {
    this.database = database;
    this.rules = rules;
    cached =
        CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MAX_CACHED / workers).build();
  }

  /** Finds each entry's session. A call that fails changes nothing, so it can be repeated. */
  public Future<SessionizedEntries> sessionize(List<JournalEntry> entries) {
    Set<Snapshot.Key> keys = new HashSet<>();
    Map<AnalyticsRules.Key, Future<Rules>> versions = new HashMap<>();
    for (JournalEntry entry : entries) {
      Snapshot.Key key = Snapshot.Key.ofEntry(entry);
      keys.add(key);
      keys.add(key.withVisitor(entry.record().visitor().neighbour()));
      versions.computeIfAbsent(entry.record().rules(), rules::version);
    }
    keys.removeIf(key -> key.visitor() == 0);
    Map<Snapshot.Key, Snapshot> known = new HashMap<>();
    return Future.all(List.copyOf(versions.values()))
        .compose(found -> load(keys, known))
        .compose(loaded -> load(pointedAt(known), known))
        .map(
            loaded -> {
              SessionizedEntries sessionized =
                  SessionizedEntries.of(
                      entries, new Visits(known), Maps.transformValues(versions, Future::result));
              unsaved.putAll(sessionized.changedSessions());
              cached.invalidateAll(sessionized.changedSessions().keySet());
              return sessionized;
            });
  }

  /** Notes that a checkpoint stored these sessions. One that has changed again stays unsaved. */
  public void markSaved(Map<Snapshot.Key, Snapshot> snapshots) {
    snapshots.forEach(
        (key, snapshot) -> {
          if (unsaved.remove(key, snapshot)) {
            cached.put(key, snapshot);
          }
        });
  }

  private static List<Snapshot.Key> pointedAt(Map<Snapshot.Key, Snapshot> known) {
    return known.entrySet().stream()
        .filter(entry -> entry.getValue().pointsAt() != 0)
        .map(entry -> entry.getKey().withVisitor(entry.getValue().pointsAt()))
        .filter(key -> !known.containsKey(key))
        .distinct()
        .toList();
  }

  private Future<Void> load(Collection<Snapshot.Key> keys, Map<Snapshot.Key, Snapshot> known) {
    List<Snapshot.Key> missing = new ArrayList<>();
    for (Snapshot.Key key : keys) {
      Snapshot held = unsaved.containsKey(key) ? unsaved.get(key) : cached.getIfPresent(key);
      if (held == null) {
        missing.add(key);
      }
      known.put(key, held == null ? Snapshot.empty() : held);
    }
    if (missing.isEmpty()) {
      return Future.succeededFuture();
    }
    Tuple wanted =
        Columns.of(missing).bigint(Snapshot.Key::projectId).bigint(Snapshot.Key::visitor).tuple();
    return database
        .query(READ, wanted, row -> Map.entry(missing.get(row.getInteger(0) - 1), read(row)))
        .map(
            found -> {
              found.forEach(entry -> known.put(entry.getKey(), entry.getValue()));
              missing.forEach(key -> cached.put(key, requireNonNull(known.get(key))));
              return found;
            })
        .mapEmpty();
  }

  private static Snapshot read(Row row) {
    return Snapshot.decode(row.getBuffer("snapshot").getBytes(), Sql.instant(row, "expires_at"));
  }
}
