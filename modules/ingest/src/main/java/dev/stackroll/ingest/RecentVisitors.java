package dev.stackroll.ingest;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import dev.stackroll.model.analytics.Visitor;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When visitors were last tracked. It only helps an event with a stack to choose between two
 * visitors, so it may forget. Thread-safe.
 */
final class RecentVisitors {
  static final Instant NEVER = Instant.EPOCH;

  /** The usual session timeout. */
  static final Duration LATELY = Duration.ofMinutes(30);

  /** In each of the two caches: about 7 MB. */
  private static final int MAX_CACHED = 50_000;

  /**
   * How long an answer of the table is used again, so that a flood of errors costs no statements.
   */
  private static final Duration ANSWER_LIFE = Duration.ofMinutes(1);

  private static final String OF_VISITOR =
      "SELECT expires_at FROM sessions WHERE project_id = $1 AND visitor = ANY($2)";
  private static final String OF_PROJECT =
      "SELECT FROM sessions WHERE project_id = $1 ORDER BY visitor LIMIT 1";

  private final Database database;

  /** By hash, which already differs from project to project. */
  private final Cache<Long, Instant> tracked =
      CacheBuilder.newBuilder().maximumSize(MAX_CACHED).build();

  private final Cache<Long, Instant> stored =
      CacheBuilder.newBuilder().maximumSize(MAX_CACHED).expireAfterWrite(ANSWER_LIFE).build();
  private final Cache<Long, Boolean> projects =
      CacheBuilder.newBuilder().maximumSize(MAX_CACHED).expireAfterWrite(ANSWER_LIFE).build();

  RecentVisitors(Database database) {
    this.database = database;
  }

  void sawProject(long projectId) {
    projects.put(projectId, true);
  }

  void saw(Visitor visitor, Instant now) {
    tracked.put(visitor.hash(), now);
  }

  /** False for a project that only reports errors. May block. */
  boolean hasVisits(long projectId) {
    Boolean known = projects.getIfPresent(projectId);
    if (known != null) {
      return known;
    }
    boolean found =
        !Blocking.get(database.query(OF_PROJECT, Tuple.of(projectId), row -> row)).isEmpty();
    return projects.asMap().merge(projectId, found, Boolean::logicalOr);
  }

  /** Null if only the table can say. */
  @Nullable Instant remembered(Visitor visitor) {
    return Stream.of(
            tracked.getIfPresent(visitor.hash()),
            tracked.getIfPresent(visitor.neighbour()),
            stored.getIfPresent(visitor.hash()))
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  /** Blocks. */
  Instant lookUp(long projectId, Visitor visitor) {
    Tuple arguments =
        Tuple.of(projectId).addArrayOfLong(new Long[] {visitor.hash(), visitor.neighbour()});
    // A snapshot expires two timeouts after its last event.
    Instant seen =
        Blocking.get(
                database.query(
                    OF_VISITOR,
                    arguments,
                    row -> Sql.instant(row, "expires_at").minus(LATELY.multipliedBy(2))))
            .stream()
            .max(Comparator.naturalOrder())
            .orElse(NEVER);
    stored.put(visitor.hash(), seen);
    return seen;
  }
}
