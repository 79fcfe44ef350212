package dev.stackroll.catalog.projects;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackroll.catalog.Secrets;
import dev.stackroll.cluster.CacheInvalidation;
import dev.stackroll.model.Project;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Stores projects. Finding one by id or key is cached, since every post needs that. */
public final class Projects {
  private static final String COLUMNS = "id, name, time_zone, key, server_key";
  private static final String CREATE =
      "INSERT INTO projects (name, time_zone, key, server_key) VALUES ($1, $2, $3, $4) RETURNING "
          + COLUMNS;
  private static final String LOCK =
      "SELECT " + COLUMNS + " FROM projects WHERE id = $1 AND NOT deleted FOR NO KEY UPDATE";
  private static final String ADD_VIEWS = "SELECT add_first_views($1)";
  private static final String MARK_DELETED =
      """
      WITH marked AS (UPDATE projects SET deleted = true WHERE id = $1)
      UPDATE tokens SET project_ids = array_remove(project_ids, $1) WHERE $1 = ANY(project_ids)
      """;
  private static final String DELETE_EMPTY_TOKENS =
      "DELETE FROM tokens WHERE role <> 'admin' AND project_ids = '{}'";
  private static final Pattern KEY = Pattern.compile("[0-9a-f]{32}");
  private static final int MAX_CACHED = 10_000;

  private final Database database;
  private final CacheInvalidation caches;
  private final Cache<Long, Project> byId = newCache();
  private final Cache<String, Project> byKey = newCache();

  private final AtomicLong invalidations = new AtomicLong();

  public Projects(Database database) {
    this(database, CacheInvalidation.alone());
  }

  public Projects(Database database, CacheInvalidation caches) {
    this.database = database;
    this.caches = caches;
    caches.onClear(this::invalidateAll);
  }

  public Future<Project> create(String name, ZoneId timeZone) {
    return database.transaction(transaction -> insert(transaction, name, timeZone));
  }

  /** Gives the oldest project of this name, or else a new one. All nodes get the same. */
  public Future<Project> findOrCreate(String name, ZoneId timeZone) {
    String find = selectWhere("name = $1");
    Function<SqlConnection, Future<Project>> createUnlessFound =
        transaction ->
            Sql.query(transaction, find, Tuple.of(name), Projects::read)
                .compose(found -> firstOr(found, () -> insert(transaction, name, timeZone)));
    return database
        .query(find, Tuple.of(name), Projects::read)
        .compose(
            found -> firstOr(found, () -> database.exclusively("projects", createUnlessFound)));
  }

  private static Future<Project> firstOr(List<Project> found, Supplier<Future<Project>> otherwise) {
    return found.isEmpty() ? otherwise.get() : Future.succeededFuture(found.get(0));
  }

  private static Future<Project> insert(SqlConnection transaction, String name, ZoneId timeZone) {
    Tuple values = Tuple.of(name, timeZone.getId(), Secrets.newKey(), Secrets.newKey());
    return Sql.query(transaction, CREATE, values, Projects::read)
        .compose(
            created -> {
              long id = created.get(0).id();
              return AnalyticsRulesStore.store(transaction, id, AnalyticsRules.initial(timeZone))
                  .compose(stored -> Sql.execute(transaction, ADD_VIEWS, Tuple.of(id)))
                  .map(created.get(0));
            });
  }

  /** Lists the oldest first. */
  public Future<List<Project>> list(ProjectScope scope) {
    List<Long> ids = scope.projectIds();
    return ids == null
        ? database.query(selectWhere("true"), Tuple.tuple(), Projects::read)
        : database.query(
            selectWhere("id = ANY($1)"),
            ColumnArrays.of(ids).bigint(id -> id).tuple(),
            Projects::read);
  }

  public Future<Optional<Project>> find(long id) {
    return findCached(byId, id, "id = $1");
  }

  /** Finds a project by its public key or its server key. */
  public Future<Optional<Project>> findByKey(String key) {
    return KEY.matcher(key).matches()
        ? findCached(byKey, key, "key = $1 OR server_key = $1")
        : Future.succeededFuture(Optional.empty());
  }

  /** This and the other changes give nothing if there is no such project. */
  public Future<Optional<Project>> rename(long id, String name) {
    return set(id, "name", name);
  }

  /** The check sees the project under its lock. If it throws, nothing changes. */
  public Future<Optional<Project>> rename(long id, String name, Consumer<Project> check) {
    return invalidatingAfter(
        id, database.transaction(transaction -> checkAndRename(transaction, id, name, check)));
  }

  private static Future<Optional<Project>> checkAndRename(
      SqlConnection transaction, long id, String name, Consumer<Project> check) {
    return Sql.query(transaction, LOCK, Tuple.of(id), Projects::read)
        .compose(
            locked -> {
              locked.forEach(check);
              return Sql.queryFirst(
                  transaction, updateOf("name"), Tuple.of(id, name), Projects::read);
            });
  }

  public Future<Optional<Project>> rotateKey(long id) {
    return set(id, "key", Secrets.newKey());
  }

  public Future<Optional<Project>> rotateServerKey(long id) {
    return set(id, "server_key", Secrets.newKey());
  }

  /**
   * Hides the project, refuses its keys and takes it from every token. A token that had no other
   * project is deleted. A maintenance job removes the project's data later.
   */
  public Future<Void> markDeleted(long id) {
    return invalidatingAfter(
        id,
        database.transaction(
            transaction ->
                Sql.execute(transaction, MARK_DELETED, Tuple.of(id))
                    .compose(
                        marked -> Sql.execute(transaction, DELETE_EMPTY_TOKENS, Tuple.tuple()))));
  }

  /** Gives the ids of the deleted projects whose data has yet to be removed. */
  public Future<List<Long>> deletedIds() {
    return database.query(
        "SELECT id FROM projects WHERE deleted ORDER BY id", Tuple.tuple(), row -> row.getLong(0));
  }

  /** Removes the row of a deleted project, once all its data has gone. */
  public Future<Void> remove(long id) {
    return database.execute("DELETE FROM projects WHERE id = $1 AND deleted", Tuple.of(id));
  }

  public Future<List<AnalyticsRulesStore.VersionKey>> rulesInForce() {
    return database.query(
        "SELECT id, rules_version FROM projects WHERE NOT deleted",
        Tuple.tuple(),
        row -> new AnalyticsRulesStore.VersionKey(row.getLong(0), row.getInteger(1)));
  }

  /** Call this after changing a project's row from outside this class. */
  public Future<Void> invalidateEverywhere(long id) {
    invalidate(id);
    return caches.clearOtherNodes();
  }

  private <T> Future<T> invalidatingAfter(long id, Future<T> change) {
    return caches.clearOtherNodesAfter(change.andThen(outcome -> invalidate(id)));
  }

  private synchronized void invalidateAll() {
    invalidations.incrementAndGet();
    byId.invalidateAll();
    byKey.invalidateAll();
  }

  private synchronized void invalidate(long id) {
    invalidations.incrementAndGet();
    byId.invalidate(id);
    byKey.asMap().values().removeIf(project -> project.id() == id);
  }

  private <K> Future<Optional<Project>> findCached(
      Cache<K, Project> cache, K value, String condition) {
    Project cached = cache.getIfPresent(value);
    if (cached != null) {
      return Future.succeededFuture(Optional.of(cached));
    }
    long invalidationsBefore = invalidations.get();
    return database
        .queryFirst(selectWhere(condition), Tuple.of(value), Projects::read)
        .map(
            found -> {
              found.ifPresent(project -> remember(cache, value, project, invalidationsBefore));
              return found;
            });
  }

  /** A read that began before a change can end after it, and must not bring a former key back. */
  private synchronized <K> void remember(
      Cache<K, Project> cache, K value, Project project, long invalidationsBefore) {
    if (invalidations.get() == invalidationsBefore) {
      cache.put(value, project);
    }
  }

  private Future<Optional<Project>> set(long id, String column, String value) {
    return invalidatingAfter(
        id, database.queryFirst(updateOf(column), Tuple.of(id, value), Projects::read));
  }

  private static String updateOf(String column) {
    return "UPDATE projects SET %s = $2 WHERE id = $1 AND NOT deleted RETURNING %s"
        .formatted(column, COLUMNS);
  }

  private static String selectWhere(String condition) {
    return "SELECT %s FROM projects WHERE (%s) AND NOT deleted ORDER BY id"
        .formatted(COLUMNS, condition);
  }

  private static Project read(Row row) {
    return new Project(
        row.getLong("id"),
        row.getString("name"),
        ZoneId.of(row.getString("time_zone")),
        row.getString("key"),
        row.getString("server_key"));
  }

  private static <K> Cache<K, Project> newCache() {
    return Caffeine.newBuilder()
        .maximumSize(MAX_CACHED)
        .expireAfterWrite(CacheInvalidation.MAX_AGE)
        .build();
  }
}
