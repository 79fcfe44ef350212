package dev.stackroll.ingest;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.catalog.SourceMapFiles;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.ProjectRules;
import dev.stackroll.protocol.Scrubber;
import dev.stackroll.protocol.sourcemaps.SourceMap;
import dev.stackroll.protocol.sourcemaps.SourceMaps;
import dev.stackroll.protocol.stacking.GroupingRules;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gives each project a reader that scrubs, maps and stacks by its rules. Thread-safe. */
final class ProjectReaders {
  private static final int MAX_CACHED_MAP_BYTES = 96 << 20;
  private static final int MAX_CACHED_NAMES = 50_000;

  /** How long a row that was changed behind the server's back can go unnoticed. */
  private static final Duration NAMES_LIFE = Duration.ofMinutes(1);

  /** With the number of changes before the read, so that a slow read cannot hide a later upload. */
  private record Release(long projectId, String name, long changes) {}

  private final EventReader reader;
  private final ProjectSettings settings;
  private final SourceMapFiles files;
  private final AtomicLong changes = new AtomicLong();
  private final com.github.benmanes.caffeine.cache.LoadingCache<
          Release, Map<String, SourceMapFiles.Stored>>
      names;
  private final com.github.benmanes.caffeine.cache.LoadingCache<Long, Optional<SourceMap>> maps;

  ProjectReaders(Wiring wiring, ProjectSettings settings, EventReader reader) {
    this.reader = reader;
    this.settings = settings;
    settings.caches().add(changes::incrementAndGet);
    files = new SourceMapFiles(wiring.resources().edge());
    names =
        Caffeine.newBuilder()
            .expireAfterWrite(NAMES_LIFE)
            .maximumWeight(MAX_CACHED_NAMES)
            .<Release, Map<String, SourceMapFiles.Stored>>weigher(
                (release, stored) -> 1 + stored.size())
            .build(this::loadNames);
    maps =
        Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_MAP_BYTES)
            .<Long, Optional<SourceMap>>weigher(
                (revision, map) -> map.map(SourceMap::bytes).orElse(1))
            .build(this::loadMap);
  }

  /** The reader runs on a parser's thread, and may block there. */
  Future<EventReader> of(long projectId) {
    return settings
        .read(projectId, GroupingRules.SECTION)
        .compose(
            grouping ->
                settings
                    .read(projectId, Scrubber.SECTION)
                    .map(
                        scrubber ->
                            reader.with(
                                new ProjectRules(
                                    grouping,
                                    scrubber,
                                    (release, url) -> find(projectId, release, url)))));
  }

  Future<Void> sourceMapsChanged() {
    changes.incrementAndGet();
    return settings.caches().changed();
  }

  private @Nullable SourceMap find(long projectId, String release, String url) {
    Map<String, SourceMapFiles.Stored> stored =
        names.get(new Release(projectId, release, changes.get()));
    return stored.isEmpty()
        ? null
        : SourceMaps.namesOf(url).stream()
            .map(stored::get)
            .filter(Objects::nonNull)
            .findFirst()
            .flatMap(file -> maps.get(file.revision()))
            .orElse(null);
  }

  private Map<String, SourceMapFiles.Stored> loadNames(Release release) {
    return Maps.uniqueIndex(
        Blocking.get(files.list(release.projectId(), release.name())), SourceMapFiles.Stored::file);
  }

  private Optional<SourceMap> loadMap(long revision) {
    return Blocking.get(files.content(revision)).map(SourceMap::parse);
  }
}
