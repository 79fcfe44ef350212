package dev.stackroll.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Which project claims each domain. All are held in memory, since anybody may ask for any. */
public final class Domains {
  private static final int MAX_A_PROJECT = 100;

  /** How long a row that was changed behind the server's back can go unnoticed. */
  private static final Duration CACHE_LIFE = Duration.ofMinutes(1);

  private static final String READ =
      "SELECT domain, project_id FROM project_domains JOIN projects ON id = project_id WHERE NOT"
          + " deleted";

  /** A deleted project's claims last until its data is gone, but hold nobody back. */
  private static final String CLAIM =
      """
      INSERT INTO project_domains AS held (domain, project_id) VALUES ($1, $2)
      ON CONFLICT (domain) DO UPDATE SET project_id = $2
      WHERE held.project_id = $2 OR (SELECT deleted FROM projects WHERE id = held.project_id)
      RETURNING domain
      """;

  private static final String RELEASE =
      "DELETE FROM project_domains WHERE domain = $1 AND project_id = $2 RETURNING domain";

  private final Database database;
  private final Caches caches;
  private final AtomicLong changes = new AtomicLong();

  /** By the number of changes before the read, so that a slow read cannot hide a later claim. */
  private final Cache<Long, Map<String, Long>> cache =
      Caffeine.newBuilder().expireAfterWrite(CACHE_LIFE).build();

  public Domains(Database database, Caches caches) {
    this.database = database;
    this.caches = caches;
    caches.add(this::forget);
  }

  /** Project ids by domain. */
  public Future<Map<String, Long>> owners() {
    long version = changes.get();
    Map<String, Long> cached = cache.getIfPresent(version);
    if (cached != null) {
      return Future.succeededFuture(cached);
    }
    return database
        .query(READ, Tuple.tuple(), row -> Map.entry(row.getString(0), row.getLong(1)))
        .<Map<String, Long>>map(ImmutableMap::copyOf)
        .onSuccess(owners -> cache.put(version, owners));
  }

  /** In order of name. */
  public Future<List<String>> of(long projectId) {
    return owners()
        .map(
            owners ->
                Maps.filterValues(owners, owner -> owner == projectId).keySet().stream()
                    .sorted()
                    .toList());
  }

  /** Claiming a domain again changes nothing. */
  public Future<Void> claim(long projectId, String domain) {
    return of(projectId)
        .compose(
            own -> {
              if (own.size() >= MAX_A_PROJECT && !own.contains(domain)) {
                throw new Problem(
                    Problem.Code.UNPROCESSABLE,
                    "A project claims at most %d domains. Release one first."
                        .formatted(MAX_A_PROJECT));
              }
              return change(
                  CLAIM,
                  projectId,
                  domain,
                  new Problem(
                      Problem.Code.CONFLICT,
                      "Another project claims the domain %s. Release it there first."
                          .formatted(Text.quoted(domain))));
            });
  }

  public Future<Void> release(long projectId, String domain) {
    return change(
        RELEASE,
        projectId,
        domain,
        new Problem(
            Problem.Code.NOT_FOUND,
            "The project does not claim the domain %s.".formatted(Text.quoted(domain))));
  }

  private void forget() {
    cache.invalidate(changes.getAndIncrement());
  }

  private Future<Void> change(String sql, long projectId, String domain, Problem ifNoRow) {
    return caches
        .announced(
            database
                .query(sql, Tuple.of(domain, projectId), row -> row)
                // A statement that failed may have been committed all the same.
                .andThen(outcome -> forget()))
        .compose(rows -> rows.isEmpty() ? Future.failedFuture(ifNoRow) : Future.succeededFuture());
  }
}
