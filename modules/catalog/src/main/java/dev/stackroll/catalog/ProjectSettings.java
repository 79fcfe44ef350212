package dev.stackroll.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackroll.model.Json;
import dev.stackroll.model.SettingsSection;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The sections of each project's settings. Reads are cached, since every post needs some. */
public final class ProjectSettings {
  private static final int MAX_CACHED = 40_000;

  /** How long a row that was changed behind the server's back can go unnoticed. */
  private static final Duration CACHE_LIFE = Duration.ofMinutes(1);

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

  /**
   * A section as it stands.
   *
   * @param version 0 until it is first written
   */
  public record Versioned<T>(int version, T value) {}

  /** With the number of clearings before the read, so that a slow read cannot outlast one. */
  private record Key(long projectId, String section, long clearings) {}

  private final Database database;
  private final Caches caches;
  private final AtomicLong clearings = new AtomicLong();
  private final Cache<Key, Versioned<?>> cache =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).expireAfterWrite(CACHE_LIFE).build();

  public ProjectSettings(Database database) {
    this(database, Caches.alone());
  }

  public ProjectSettings(Database database, Caches caches) {
    this.database = database;
    this.caches = caches;
    caches.add(clearings::incrementAndGet);
  }

  /** For whoever caches more of what a project has set. */
  public Caches caches() {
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

  /** Holds for every post made after it. */
  public <T> Future<Versioned<T>> write(long projectId, SettingsSection<T> section, T value) {
    String json = section.write().apply(value).toString();
    return caches.announced(
        fetch(projectId, section, WRITE, Tuple.of(projectId, section.name(), json)));
  }

  /** As {@link #write}, of what the edit makes of the section under its lock. */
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
    return caches.announced(written.map(rows -> remember(key, rows.get(0))));
  }

  private static <T> Versioned<T> versioned(SettingsSection<T> section, Row row) {
    return new Versioned<>(row.getInteger(0), section.read().apply(Json.read(row.getString(1))));
  }

  private <T> Future<Versioned<T>> fetch(
      long projectId, SettingsSection<T> section, String sql, Tuple arguments) {
    var key = new Key(projectId, section.name(), clearings.get());
    return database
        .query(sql, arguments, row -> versioned(section, row))
        .map(
            found ->
                found.isEmpty()
                    ? new Versioned<>(0, section.read().apply(Json.object()))
                    : found.get(0))
        .map(found -> remember(key, found));
  }

  /** A read that began before a write can end after it. */
  private <T> Versioned<T> remember(Key key, Versioned<T> found) {
    cache
        .asMap()
        .merge(key, found, (held, fresh) -> held.version() > fresh.version() ? held : fresh);
    return found;
  }
}
