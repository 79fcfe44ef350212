package dev.stackroll.ingest.visitor;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.stackroll.ingest.support.BlockingWait;
import dev.stackroll.model.analytics.VisitorHashes;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Remembers when visitors were last tracked. This only helps an event with a stack to choose
 * between two visitors, so forgetting one is harmless. It is thread-safe.
 */
final class RecentVisitors {
  /** This is the usual session timeout. */
  static final Duration RECENT = Duration.ofMinutes(30);

  /** A full cache of visitors takes about 7 MB. */
  private static final int MAX_CACHED = 50_000;

  /** An answer from PostgreSQL is reused, so that a flood of errors costs no statements. */
  private static final Duration LOOKUP_CACHE_TIME = Duration.ofMinutes(1);

  private static final String OF_VISITOR =
      "SELECT expires_at FROM sessions WHERE project_id = $1 AND visitor = ANY($2)";
  private static final String OF_PROJECT =
      "SELECT FROM sessions WHERE project_id = $1 ORDER BY visitor LIMIT 1";

  private final Database database;

  /** The key is the visitor's hash, which already differs from project to project. */
  private final Cache<Long, Instant> tracked =
      CacheBuilder.newBuilder().maximumSize(MAX_CACHED).build();

  private final Cache<Long, Instant> stored =
      CacheBuilder.newBuilder().maximumSize(MAX_CACHED).expireAfterWrite(LOOKUP_CACHE_TIME).build();
  private final Cache<Long, Boolean> projects =
      CacheBuilder.newBuilder().maximumSize(MAX_CACHED).expireAfterWrite(LOOKUP_CACHE_TIME).build();

  RecentVisitors(Database database) {
    this.database = database;
  }

  void sawProject(long projectId) {
    projects.put(projectId, true);
  }

  void saw(VisitorHashes visitor, Instant now) {
    tracked.put(visitor.hash(), now);
  }

  /** Returns false for a project that only reports errors. It may block. */
  boolean hasSessions(long projectId) {
    Boolean known = projects.getIfPresent(projectId);
    if (known != null) {
      return known;
    }
    boolean found = BlockingWait.get(database.count(OF_PROJECT, Tuple.of(projectId))) > 0;
    return projects.asMap().merge(projectId, found, Boolean::logicalOr);
  }

  /** Returns the epoch for a visitor who has no session. It may block. */
  Instant lastSeen(long projectId, VisitorHashes visitor) {
    return Stream.of(
            tracked.getIfPresent(visitor.hash()),
            tracked.getIfPresent(visitor.neighbour()),
            stored.getIfPresent(visitor.hash()))
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElseGet(() -> lookUp(projectId, visitor));
  }

  private Instant lookUp(long projectId, VisitorHashes visitor) {
    Tuple arguments =
        Tuple.of(projectId).addArrayOfLong(new Long[] {visitor.hash(), visitor.neighbour()});
    var expiries = database.query(OF_VISITOR, arguments, row -> Sql.instant(row, "expires_at"));
    // A snapshot expires two timeouts after its last event.
    Instant seen =
        BlockingWait.get(expiries).stream()
            .max(Comparator.naturalOrder())
            .map(expiry -> expiry.minus(RECENT.multipliedBy(2)))
            .orElse(Instant.EPOCH);
    stored.put(visitor.hash(), seen);
    return seen;
  }
}
