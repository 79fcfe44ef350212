package dev.stackroll.ingest.session;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.ingest.journal.JournalEntry;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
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
  private final AnalyticsRulesStore rules;
  private final Map<SessionSnapshot.Key, SessionSnapshot> unsaved = new HashMap<>();
  private final Cache<SessionSnapshot.Key, SessionSnapshot> cached;

  public SessionStore(Database database, AnalyticsRulesStore rules, int workers) {
    this.database = database;
    this.rules = rules;
    cached =
        CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MAX_CACHED / workers).build();
  }

  /** Finds each entry's session. A call that fails changes nothing, so it can be repeated. */
  public Future<SessionizedEntries> sessionize(List<JournalEntry> entries) {
    Set<SessionSnapshot.Key> keys = new HashSet<>();
    Map<AnalyticsRulesStore.VersionKey, Future<AnalyticsRules>> versions = new HashMap<>();
    for (JournalEntry entry : entries) {
      SessionSnapshot.Key key = SessionSnapshot.Key.ofEntry(entry);
      keys.add(key);
      keys.add(key.withVisitor(entry.record().visitor().neighbour()));
      versions.computeIfAbsent(entry.record().rules(), rules::version);
    }
    keys.removeIf(key -> key.visitor() == 0);
    Map<SessionSnapshot.Key, SessionSnapshot> known = new HashMap<>();
    return Future.all(List.copyOf(versions.values()))
        .compose(found -> load(keys, known))
        .compose(loaded -> load(pointedAt(known), known))
        .map(
            loaded -> {
              var rulesByVersion = Maps.transformValues(versions, Future::result);
              var sessionized =
                  SessionizedEntries.of(entries, new Sessionizer(known), rulesByVersion);
              unsaved.putAll(sessionized.changedSessions());
              cached.invalidateAll(sessionized.changedSessions().keySet());
              return sessionized;
            });
  }

  /** Notes that a checkpoint stored these sessions. One that has changed again stays unsaved. */
  public void markSaved(Map<SessionSnapshot.Key, SessionSnapshot> snapshots) {
    snapshots.forEach(
        (key, snapshot) -> {
          if (unsaved.remove(key, snapshot)) {
            cached.put(key, snapshot);
          }
        });
  }

  private static List<SessionSnapshot.Key> pointedAt(
      Map<SessionSnapshot.Key, SessionSnapshot> known) {
    return known.entrySet().stream()
        .filter(entry -> entry.getValue().pointsAt() != 0)
        .map(entry -> entry.getKey().withVisitor(entry.getValue().pointsAt()))
        .filter(key -> !known.containsKey(key))
        .distinct()
        .toList();
  }

  private Future<Void> load(
      Collection<SessionSnapshot.Key> keys, Map<SessionSnapshot.Key, SessionSnapshot> known) {
    List<SessionSnapshot.Key> missing = new ArrayList<>();
    for (SessionSnapshot.Key key : keys) {
      SessionSnapshot held = unsaved.containsKey(key) ? unsaved.get(key) : cached.getIfPresent(key);
      if (held == null) {
        missing.add(key);
      }
      known.put(key, held == null ? SessionSnapshot.empty() : held);
    }
    if (missing.isEmpty()) {
      return Future.succeededFuture();
    }
    Tuple wanted =
        ColumnArrays.of(missing)
            .bigint(SessionSnapshot.Key::projectId)
            .bigint(SessionSnapshot.Key::visitor)
            .tuple();
    return database
        .query(READ, wanted, row -> Map.entry(missing.get(row.getInteger(0) - 1), read(row)))
        .map(
            found -> {
              found.forEach(entry -> known.put(entry.getKey(), entry.getValue()));
              missing.forEach(key -> cached.put(key, requireNonNull(known.get(key))));
              return null;
            });
  }

  private static SessionSnapshot read(Row row) {
    return SessionSnapshot.decode(
        row.getBuffer("snapshot").getBytes(), Sql.instant(row, "expires_at"));
  }
}
