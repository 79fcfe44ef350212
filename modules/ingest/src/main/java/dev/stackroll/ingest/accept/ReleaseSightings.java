package dev.stackroll.ingest.accept;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;

/** Numbers each project's releases in the order that they are first posted. It is thread-safe. */
final class ReleaseSightings {
  /** Far fewer are live at once. A forgotten release costs a statement, and keeps its number. */
  private static final int MAX_REMEMBERED = 10_000;

  /** Releases are numbered as given but inserted by name, so that two posts cannot deadlock. */
  private static final String RECORD =
      """
      INSERT INTO releases (project_id, name, sighting)
      SELECT $2, name, sighting
      FROM (SELECT name, nextval('release_sightings') AS sighting
            FROM unnest($1::text[]) AS name) AS numbered
      ORDER BY name
      ON CONFLICT DO NOTHING
      """;

  private record Sighted(long projectId, String release) {}

  private final Database database;
  private final Cache<Sighted, Boolean> recorded =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

  ReleaseSightings(Database database) {
    this.database = database;
  }

  Future<Void> record(long projectId, Collection<String> releases) {
    List<Sighted> unknown =
        releases.stream()
            .map(release -> new Sighted(projectId, release))
            .filter(sighted -> recorded.getIfPresent(sighted) == null)
            .toList();
    if (unknown.isEmpty()) {
      return Future.succeededFuture();
    }
    return database
        .execute(RECORD, ColumnArrays.of(unknown).text(Sighted::release).tuple().addLong(projectId))
        .onSuccess(stored -> unknown.forEach(sighted -> recorded.put(sighted, true)));
  }
}
