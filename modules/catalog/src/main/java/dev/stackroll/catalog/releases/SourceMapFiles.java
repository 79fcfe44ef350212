package dev.stackroll.catalog.releases;

import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores source maps, each under its release and the path of its built file. */
public record SourceMapFiles(Database database) {
  /** The names of a release's maps are held in memory together. */
  private static final int MAX_PER_RELEASE = 5_000;

  private static final String PUT =
      """
      INSERT INTO source_maps (project_id, release, file, uploaded_at, content)
      SELECT $1, $2, $3, $4, $5
      WHERE (SELECT count(*) FROM source_maps WHERE (project_id, release) = ($1, $2) AND file <> $3) < $6
      ON CONFLICT (project_id, release, file) DO UPDATE SET
        revision = excluded.revision, uploaded_at = excluded.uploaded_at, content = excluded.content
      """;
  private static final String LIST =
      "SELECT file, revision, uploaded_at, octet_length(content) FROM source_maps WHERE project_id"
          + " = $1 AND release = $2 ORDER BY file";
  private static final String DELETE =
      "DELETE FROM source_maps WHERE project_id = $1 AND release = $2 AND ($3::text IS NULL OR file"
          + " = $3)";

  /** New content gets a new revision, so a cache can use the revision as its key. */
  public record StoredMap(String file, long revision, Instant uploadedAt, int bytes) {}

  public Future<Void> put(long projectId, String release, String file, byte[] map, Instant now) {
    Tuple values =
        Tuple.of(projectId, release, file, Sql.time(now), Buffer.buffer(map), MAX_PER_RELEASE);
    String full = "A release has at most %d source maps. Delete some first.";
    var refusal = new Problem(Problem.Code.CONFLICT, full.formatted(MAX_PER_RELEASE));
    return database.count(PUT, values).expecting(Sql.require(rows -> rows > 0, refusal)).mapEmpty();
  }

  public Future<List<StoredMap>> list(long projectId, String release) {
    return database.query(LIST, Tuple.of(projectId, release), SourceMapFiles::read);
  }

  private static StoredMap read(Row row) {
    return new StoredMap(
        row.getString(0), row.getLong(1), Sql.instant(row, "uploaded_at"), row.getInteger(3));
  }

  /** Deletes one map, or all of the release if the file is null, and gives their number. */
  public Future<Integer> delete(long projectId, String release, @Nullable String file) {
    return database.count(DELETE, Tuple.of(projectId, release, file));
  }

  /** Gives nothing if the map has been replaced or deleted. */
  public Future<Optional<byte[]>> content(long revision) {
    String sql = "SELECT content FROM source_maps WHERE revision = $1";
    return database.queryFirst(sql, Tuple.of(revision), row -> row.getBuffer(0).getBytes());
  }
}
