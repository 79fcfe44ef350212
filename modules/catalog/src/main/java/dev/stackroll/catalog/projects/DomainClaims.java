package dev.stackroll.catalog.projects;

import static dev.stackroll.model.Problem.Code.CONFLICT;
import static dev.stackroll.model.Problem.Code.NOT_FOUND;
import static dev.stackroll.model.Problem.Code.UNPROCESSABLE;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.stackroll.cluster.CacheInvalidation;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Stores which project claims each domain. All claims are cached, because anybody may post to any
 * domain, and an unknown one must not cost a query.
 */
public final class DomainClaims {
  private static final int MAX_PER_PROJECT = 100;

  private static final String READ =
      "SELECT domain, project_id FROM project_domains JOIN projects ON id = project_id WHERE NOT"
          + " deleted";

  /** A deleted project's claims last until its data is gone, but others may take them over. */
  private static final String CLAIM =
      """
      INSERT INTO project_domains AS held (domain, project_id) VALUES ($1, $2)
      ON CONFLICT (domain) DO UPDATE SET project_id = $2
      WHERE held.project_id = $2 OR (SELECT deleted FROM projects WHERE id = held.project_id)
      """;

  private static final String RELEASE =
      "DELETE FROM project_domains WHERE domain = $1 AND project_id = $2";

  private final Database database;
  private final CacheInvalidation caches;
  private final AtomicLong changes = new AtomicLong();

  /** The key is the count of changes before the read, so a slow read cannot hide a later claim. */
  private final Cache<Long, Map<String, Long>> cache =
      Caffeine.newBuilder().expireAfterWrite(CacheInvalidation.MAX_AGE).build();

  public DomainClaims(Database database, CacheInvalidation caches) {
    this.database = database;
    this.caches = caches;
    caches.onClear(this::invalidateCache);
  }

  /** Gives the id of each domain's project. */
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

  /** Gives the project's domains in alphabetical order. */
  public Future<List<String>> of(long projectId) {
    return owners()
        .map(owners -> Maps.filterValues(owners, owner -> owner == projectId))
        .map(own -> own.keySet().stream().sorted().toList());
  }

  /** Claiming a domain again changes nothing. */
  public Future<Void> claim(long projectId, String domain) {
    String full = "A project claims at most %d domains. Release one first.";
    String taken = "Another project claims the domain %s. Release it there first.";
    var refusal = new Problem(UNPROCESSABLE, full.formatted(MAX_PER_PROJECT));
    return of(projectId)
        .expecting(
            Sql.require(own -> own.size() < MAX_PER_PROJECT || own.contains(domain), refusal))
        .compose(own -> change(CLAIM, projectId, domain, CONFLICT, taken));
  }

  public Future<Void> release(long projectId, String domain) {
    return change(
        RELEASE, projectId, domain, NOT_FOUND, "The project does not claim the domain %s.");
  }

  private void invalidateCache() {
    cache.invalidate(changes.getAndIncrement());
  }

  private Future<Void> change(
      String sql, long projectId, String domain, Problem.Code codeIfNoRow, String messageIfNoRow) {
    var refusal = new Problem(codeIfNoRow, messageIfNoRow.formatted(Text.quoted(domain)));
    // A statement that failed may have been committed all the same.
    Future<Integer> change =
        database.count(sql, Tuple.of(domain, projectId)).andThen(outcome -> invalidateCache());
    return caches
        .clearOtherNodesAfter(change)
        .expecting(Sql.require(rows -> rows > 0, refusal))
        .mapEmpty();
  }
}
