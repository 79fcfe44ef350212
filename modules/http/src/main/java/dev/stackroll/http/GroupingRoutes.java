package dev.stackroll.http;

import dev.stackroll.catalog.SourceMapFiles;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.EventSchema;
import dev.stackroll.protocol.Scrubber;
import dev.stackroll.protocol.sourcemaps.SourceMap;
import dev.stackroll.protocol.sourcemaps.SourceMaps;
import dev.stackroll.protocol.stacking.GroupingRules;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Manages what decides how a project's events are read: grouping, scrubbing and source maps. */
final class GroupingRoutes {
  private static final String MAPS = Route.PROJECT_API + "/source-maps";

  /** With the release, it must fit in an entry of the primary key. */
  private static final int MAX_FILE_LENGTH = 500;

  private final Vertx vertx;
  private final Backend backend;
  private final SourceMapFiles files;

  GroupingRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.backend = backend;
    files = new SourceMapFiles(backend.database());
  }

  List<Route> routes() {
    return Stream.of(
            new SettingsRoutes<>(backend, GroupingRules.SECTION).routes(),
            new SettingsRoutes<>(backend, Scrubber.SECTION).routes(),
            List.of(
                Route.put(MAPS, Route.Need.MANAGE, this::upload).taking("release", "file"),
                Route.get(MAPS, Route.Need.READ, this::list).taking("release"),
                Route.delete(MAPS, Route.Need.MANAGE, this::delete).taking("release", "file")))
        .flatMap(List::stream)
        .toList();
  }

  /** Maps are checked one at a time, since parsing takes several times their size. */
  private Future<Reply> upload(Call call) {
    String release = release(call);
    String file =
        file(call)
            .orElseThrow(
                () ->
                    Refusal.ofField(
                        "file",
                        "Name the built file that the map belongs to, as in ?file=assets/app.js."));
    return call.body(SourceMap.MAX_BYTES)
        .compose(map -> vertx.executeBlocking(() -> SourceMap.parse(map)).map(map))
        .compose(map -> files.put(call.projectId(), release, file, map, backend.clock().instant()))
        .eventually(backend.writePath()::sourceMapsChanged)
        .map(Reply.ok(Json.object().put("release", release).put("file", file)));
  }

  private Future<Reply> list(Call call) {
    String release = release(call);
    return files
        .list(call.projectId(), release)
        .map(
            all ->
                Reply.list(
                    all,
                    map ->
                        Json.object()
                            .put("release", release)
                            .put("file", map.file())
                            .put("bytes", map.bytes())
                            .put("uploaded_utc", map.uploadedAt().toString())));
  }

  private Future<Reply> delete(Call call) {
    return files
        .delete(call.projectId(), release(call), file(call).orElse(null))
        .eventually(backend.writePath()::sourceMapsChanged)
        .map(deleted -> Reply.ok(Json.object().put("deleted", deleted)));
  }

  private static String release(Call call) {
    return call.parameters()
        .find("release")
        .map(String::strip)
        .filter(name -> name.length() <= EventSchema.RELEASE_CHARS)
        .orElseThrow(
            () ->
                Refusal.ofField(
                    "release",
                    "Name the release as its events do, in at most %d characters, as in ?release=1.4.0."
                        .formatted(EventSchema.RELEASE_CHARS)));
  }

  private static Optional<String> file(Call call) {
    return call.parameters()
        .find("file")
        .map(
            sent -> {
              List<String> names =
                  sent.length() > MAX_FILE_LENGTH
                      ? List.of()
                      : SourceMaps.namesOf(
                          sent.strip().replaceFirst("^(?:~|\\./|\\w+://[^/]*)", ""));
              if (names.isEmpty()) {
                throw Refusal.ofField(
                    "file",
                    "The file must be a path of at most %d characters, such as assets/app.js."
                        .formatted(MAX_FILE_LENGTH));
              }
              return names.get(0);
            });
  }
}
