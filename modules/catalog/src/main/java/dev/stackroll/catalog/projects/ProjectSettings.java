package dev.stackroll.catalog.projects;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackroll.cluster.CacheInvalidation;
import dev.stackroll.model.Json;
import dev.stackroll.model.SettingsSection;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Stores each project's settings by section. Reads are cached, since every post needs some. */
public final class ProjectSettings {
  private static final int MAX_CACHED = 40_000;

  private static final String READ =
      "SELECT version, settings FROM project_settings WHERE project_id = $1 AND section = $2";
  private static final String WRITE =
      """
      INSERT INTO project_settings AS stored (project_id, section, version, settings)
      VALUES ($1, $2, 1, $3)
      ON CONFLICT (project_id, section)
      DO UPDATE SET version = stored.version + 1, settings = excluded.settings
      RETURNING version, settings
      """;

  /** A section that was never written has no row to lock, so this gives it one. */
  private static final String LOCK =
      """
      INSERT INTO project_settings AS stored (project_id, section, version, settings)
      VALUES ($1, $2, 0, '{}')
      ON CONFLICT (project_id, section) DO UPDATE SET version = stored.version
      RETURNING version, settings
      """;

  /** The version is 0 until the section is first written. */
  public record Versioned<T>(int version, T value) {}

  /** The count of clearings is taken before a read, so that a slow read cannot outlast one. */
  private record Key(long projectId, String section, long clearings) {}

  private final Database database;
  private final CacheInvalidation caches;
  private final AtomicLong clearings = new AtomicLong();
  private final Cache<Key, Versioned<?>> cache =
      Caffeine.newBuilder()
          .maximumSize(MAX_CACHED)
          .expireAfterWrite(CacheInvalidation.MAX_AGE)
          .build();

  public ProjectSettings(Database database) {
    this(database, CacheInvalidation.alone());
  }

  public ProjectSettings(Database database, CacheInvalidation caches) {
    this.database = database;
    this.caches = caches;
    caches.onClear(clearings::incrementAndGet);
  }

  /** Other caches of a project's settings register here, to be cleared along with this one. */
  public CacheInvalidation caches() {
    return caches;
  }

  public <T> Future<T> read(long projectId, SettingsSection<T> section) {
    return readVersioned(projectId, section).map(Versioned::value);
  }

  @SuppressWarnings("unchecked") // A section's name decides its type.
  public <T> Future<Versioned<T>> readVersioned(long projectId, SettingsSection<T> section) {
    Versioned<T> cached =
        (Versioned<T>) cache.getIfPresent(new Key(projectId, section.name(), clearings.get()));
    return cached != null
        ? Future.succeededFuture(cached)
        : fetch(projectId, section, READ, Tuple.of(projectId, section.name()));
  }

  /** The new value holds for every post that is made after this completes. */
  public <T> Future<Versioned<T>> write(long projectId, SettingsSection<T> section, T value) {
    String json = section.write().apply(value).toString();
    return caches.clearOtherNodesAfter(
        fetch(projectId, section, WRITE, Tuple.of(projectId, section.name(), json)));
  }

  /** Writes what the edit makes of the section, which stays locked meanwhile. */
  public <T> Future<Versioned<T>> change(
      long projectId, SettingsSection<T> section, UnaryOperator<T> edit) {
    var key = new Key(projectId, section.name(), clearings.get());
    Function<Row, Versioned<T>> reader = row -> versioned(section, row);
    Future<List<Versioned<T>>> written =
        database.transaction(
            transaction ->
                Sql.query(transaction, LOCK, Tuple.of(projectId, section.name()), reader)
                    .map(locked -> section.write().apply(edit.apply(locked.get(0).value())))
                    .map(json -> Tuple.of(projectId, section.name(), json.toString()))
                    .compose(arguments -> Sql.query(transaction, WRITE, arguments, reader)));
    return caches.clearOtherNodesAfter(written.map(rows -> remember(key, rows.get(0))));
  }

  private static <T> Versioned<T> versioned(SettingsSection<T> section, Row row) {
    return new Versioned<>(row.getInteger(0), section.read().apply(Json.read(row.getString(1))));
  }

  private <T> Future<Versioned<T>> fetch(
      long projectId, SettingsSection<T> section, String sql, Tuple arguments) {
    var key = new Key(projectId, section.name(), clearings.get());
    return database
        .queryFirst(sql, arguments, row -> versioned(section, row))
        .map(
            found -> found.orElseGet(() -> new Versioned<>(0, section.read().apply(Json.object()))))
        .map(found -> remember(key, found));
  }

  /** Keeps the later version, because a read that began before a write can end after it. */
  private <T> Versioned<T> remember(Key key, Versioned<T> found) {
    cache
        .asMap()
        .merge(key, found, (held, fresh) -> held.version() > fresh.version() ? held : fresh);
    return found;
  }
}
