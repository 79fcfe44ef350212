package dev.stackroll.api.projects;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.releases.SourceMapFiles;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.protocol.schema.EventSchema;
import dev.stackroll.protocol.sourcemaps.SourceMap;
import dev.stackroll.protocol.sourcemaps.SourceMapLookup;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores, lists and deletes a project's source maps. */
@Doc(tag = "grouping")
public record SourceMapOperations(
    Vertx vertx, SourceMapFiles files, WritePath writePath, Clock clock) {
  /** The file's name must fit in an entry of the primary key, together with the release. */
  private static final int MAX_FILE_LENGTH = 500;

  @InQuery
  public record ReleaseParameter(@Property(required = true) String release) {
    public ReleaseParameter {
      release = release.strip();
      if (release.isEmpty() || release.length() > EventSchema.RELEASE_CHARS) {
        throw Refusal.ofField(
            "release",
            "Name the release as its events do, in at most %d characters, as in ?release=1.4.0."
                .formatted(EventSchema.RELEASE_CHARS));
      }
    }
  }

  @InQuery
  public record RequiredFile(@Property(required = true) String file) {}

  @InQuery
  public record OptionalFile(@Nullable String file) {}

  @Schema(name = "SourceMap", optional = true)
  public record SourceMapReply(
      String release, String file, @Nullable Integer bytes, @Nullable Instant uploadedUtc) {}

  @Schema(optional = true)
  public record DeletionReply(int deleted) {}

  @Route(at = "PUT /api/v2/projects/{project}/source-maps", needs = Need.MANAGE)
  @Doc(
      summary = "Store the map of one built file",
      body = @Doc.Content(value = ObjectNode.class, note = "It may be gzipped."),
      reply = "It holds for every later event.")
  public Future<SourceMapReply> putSourceMap(Call call, ReleaseParameter of, RequiredFile named) {
    if (named.file().isEmpty()) {
      throw Refusal.ofField(
          "file", "Name the built file that the map belongs to, as in ?file=assets/app.js.");
    }
    String file = storedName(named.file());
    // Maps are checked one at a time, since parsing takes several times their size in memory.
    return call.file(SourceMap.MAX_JSON_BYTES)
        .compose(map -> vertx.executeBlocking(() -> SourceMap.parse(map)).map(map))
        .compose(map -> files.put(call.projectId(), of.release(), file, map, clock.instant()))
        .eventually(writePath::sourceMapsChanged)
        .map(new SourceMapReply(of.release(), file, null, null));
  }

  @Route(at = "GET /api/v2/projects/{project}/source-maps", needs = Need.READ)
  @Doc(summary = "List a release's maps", reply = "In order of file.")
  public Future<List<SourceMapReply>> listSourceMaps(Call call, ReleaseParameter of) {
    Function<SourceMapFiles.StoredMap, SourceMapReply> reply =
        map -> new SourceMapReply(of.release(), map.file(), map.bytes(), map.uploadedAt());
    return files.list(call.projectId(), of.release()).map(all -> all.stream().map(reply).toList());
  }

  @Route(at = "DELETE /api/v2/projects/{project}/source-maps", needs = Need.MANAGE)
  @Doc(summary = "Delete one map, or all of a release's", reply = "How many there were.")
  public Future<DeletionReply> deleteSourceMaps(
      Call call, ReleaseParameter of, OptionalFile named) {
    String file = named.file() == null ? null : storedName(named.file());
    return files
        .delete(call.projectId(), of.release(), file)
        .eventually(writePath::sourceMapsChanged)
        .map(DeletionReply::new);
  }

  private static String storedName(String sent) {
    String path = sent.strip().replaceFirst("^(?:~|\\./|\\w+://[^/]*)", "");
    List<String> names =
        sent.length() > MAX_FILE_LENGTH ? List.of() : SourceMapLookup.candidateNames(path);
    if (names.isEmpty()) {
      throw Refusal.ofField(
          "file",
          "The file must be a path of at most %d characters, such as assets/app.js."
              .formatted(MAX_FILE_LENGTH));
    }
    return names.get(0);
  }
}
