package dev.stackroll.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackroll.model.Project;
import dev.stackroll.model.Scope;
import dev.stackroll.model.analytics.Rules;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Creates, finds, changes and deletes projects. Single finds are cached, since every post needs
 * one.
 */
public final class Projects {
  private static final String COLUMNS = "id, name, time_zone, key, server_key";
  private static final String CREATE =
      "INSERT INTO projects (name, time_zone, key, server_key) VALUES ($1, $2, $3, $4) RETURNING "
          + COLUMNS;
  private static final String LOCK =
      "SELECT " + COLUMNS + " FROM projects WHERE id = $1 AND NOT deleted FOR NO KEY UPDATE";
  private static final String FURNISH = "SELECT open_rollup_tiers($1), add_first_views($1)";
  private static final String MARK_DELETED =
      """
      WITH marked AS (UPDATE projects SET deleted = true WHERE id = $1)
      UPDATE tokens SET project_ids = array_remove(project_ids, $1) WHERE $1 = ANY(project_ids)
      """;
  private static final Pattern KEY = Pattern.compile("[0-9a-f]{32}");
  private static final int MAX_CACHED = 10_000;

  /** How long a row that was changed behind the server's back can go unnoticed. */
  private static final Duration CACHE_LIFE = Duration.ofMinutes(1);

  private final Database database;
  private final Caches caches;
  private final Cache<Long, Project> byId = newCache();
  private final Cache<String, Project> byKey = newCache();

  /** How often a project has been forgotten. */
  private final AtomicLong changes = new AtomicLong();

  public Projects(Database database) {
    this(database, Caches.alone());
  }

  public Projects(Database database, Caches caches) {
    this.database = database;
    this.caches = caches;
    caches.add(this::forgetAll);
  }

  public Future<Project> create(String name, ZoneId timeZone) {
    Tuple values = Tuple.of(name, timeZone.getId(), Secrets.newKey(), Secrets.newKey());
    return database.transaction(
        transaction ->
            transaction
                .preparedQuery(CREATE)
                .execute(values)
                .map(created -> read(created.iterator().next()))
                .compose(
                    project ->
                        AnalyticsRules.store(transaction, project.id(), Rules.initial(timeZone))
                            .compose(
                                stored ->
                                    transaction
                                        .preparedQuery(FURNISH)
                                        .execute(Tuple.of(project.id())))
                            .map(project)));
  }

  /** Oldest first. */
  public Future<List<Project>> list(Scope scope) {
    List<Long> ids = scope.projectIds();
    return ids == null
        ? select("true", Tuple.tuple())
        : select("id = ANY($1)", Tuple.tuple().addArrayOfLong(ids.toArray(Long[]::new)));
  }

  public Future<Optional<Project>> find(long id) {
    return findCached(byId, id, "id = $1");
  }

  /** The project that has this key or server key. */
  public Future<Optional<Project>> findByKey(String key) {
    return KEY.matcher(key).matches()
        ? findCached(byKey, key, "key = $1 OR server_key = $1")
        : Future.succeededFuture(Optional.empty());
  }

  /** Empty if there is no such project, as for the three below. */
  public Future<Optional<Project>> rename(long id, String name) {
    return set(id, "name", name);
  }

  /** The check sees the project under its lock. If it throws, nothing changes. */
  public Future<Optional<Project>> rename(long id, String name, Consumer<Project> check) {
    Future<List<Project>> renamed =
        database.transaction(
            transaction ->
                Sql.query(transaction, LOCK, Tuple.of(id), Projects::read)
                    .compose(
                        locked -> {
                          locked.forEach(check);
                          return Sql.query(
                              transaction, setting("name"), Tuple.of(id, name), Projects::read);
                        }));
    return changing(id, renamed).map(Sql::first);
  }

  public Future<Optional<Project>> rotateKey(long id) {
    return set(id, "key", Secrets.newKey());
  }

  public Future<Optional<Project>> rotateServerKey(long id) {
    return set(id, "server_key", Secrets.newKey());
  }

  /**
   * Hides the project, refuses its keys and takes it from every token. Its data is still to be
   * removed.
   */
  public Future<Void> markDeleted(long id) {
    return changing(id, database.execute(MARK_DELETED, Tuple.of(id)));
  }

  /** The ids of those whose data is still to be removed. */
  public Future<List<Long>> deleted() {
    return database.query(
        "SELECT id FROM projects WHERE deleted ORDER BY id", Tuple.tuple(), row -> row.getLong(0));
  }

  /** Ends a deletion. */
  public Future<Void> remove(long id) {
    return database.execute("DELETE FROM projects WHERE id = $1 AND deleted", Tuple.of(id));
  }

  public Future<List<AnalyticsRules.Key>> rulesInForce() {
    return database.query(
        "SELECT id, rules_version FROM projects WHERE NOT deleted",
        Tuple.tuple(),
        row -> new AnalyticsRules.Key(row.getLong(0), row.getInteger(1)));
  }

  /** Call after changing a project's row. */
  public Future<Void> changed(long id) {
    forget(id);
    return caches.changed();
  }

  private <T> Future<T> changing(long id, Future<T> change) {
    return caches.announced(change.andThen(outcome -> forget(id)));
  }

  private synchronized void forgetAll() {
    changes.incrementAndGet();
    byId.invalidateAll();
    byKey.invalidateAll();
  }

  /** On this node alone. */
  public synchronized void forget(long id) {
    changes.incrementAndGet();
    byId.invalidate(id);
    byKey.asMap().values().removeIf(project -> project.id() == id);
  }

  private <K> Future<Optional<Project>> findCached(
      Cache<K, Project> cache, K value, String condition) {
    Project cached = cache.getIfPresent(value);
    if (cached != null) {
      return Future.succeededFuture(Optional.of(cached));
    }
    long changesBefore = changes.get();
    return select(condition, Tuple.of(value))
        .map(
            found -> {
              found.forEach(project -> remember(cache, value, project, changesBefore));
              return found.stream().findFirst();
            });
  }

  /** A read that began before a change can end after it, and must not bring a former key back. */
  private synchronized <K> void remember(
      Cache<K, Project> cache, K value, Project project, long changesBefore) {
    if (changes.get() == changesBefore) {
      cache.put(value, project);
    }
  }

  private Future<Optional<Project>> set(long id, String column, String value) {
    return changing(id, database.query(setting(column), Tuple.of(id, value), Projects::read))
        .map(Sql::first);
  }

  private static String setting(String column) {
    return "UPDATE projects SET %s = $2 WHERE id = $1 AND NOT deleted RETURNING %s"
        .formatted(column, COLUMNS);
  }

  private Future<List<Project>> select(String condition, Tuple arguments) {
    String sql =
        "SELECT %s FROM projects WHERE (%s) AND NOT deleted ORDER BY id"
            .formatted(COLUMNS, condition);
    return database.query(sql, arguments, Projects::read);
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
    return Caffeine.newBuilder().maximumSize(MAX_CACHED).expireAfterWrite(CACHE_LIFE).build();
  }
}
