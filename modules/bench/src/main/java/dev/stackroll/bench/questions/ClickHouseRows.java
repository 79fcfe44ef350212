package dev.stackroll.bench.questions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.stackroll.bench.reports.ReportsDataSet.Visit;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.TrackedEvent;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Writes the events that Stackroll gets to files, and then loads those into ClickHouse. */
final class ClickHouseRows implements AutoCloseable {
  private static final Joiner TABS = Joiner.on('\t');
  private static final List<String> DIMENSIONS =
      List.of("page", "source", "channel", "country", "browser", "os", "device", "dimensions.plan");

  private final Path folder;
  private final PrintWriter errors;
  private final PrintWriter hits;
  private long sessions;

  ClickHouseRows(Path folder) throws IOException {
    this.folder = folder;
    errors = new PrintWriter(folder.resolve("errors.tsv").toFile(), UTF_8);
    hits = new PrintWriter(folder.resolve("hits.tsv").toFile(), UTF_8);
  }

  void add(ErrorHistory.Occurrence error) {
    errors.println(
        TABS.join(
            error.date().toEpochMilli(),
            ErrorHistory.titleOf(error.stack()),
            ErrorHistory.isIgnored(error.stack()),
            error.environment(),
            error.level(),
            error.release(),
            error.user(),
            String.join(",", error.tags()),
            error.plan(),
            error.message()));
  }

  void add(Visit visit) {
    sessions++;
    visit.events().forEach(event -> addHit(event, event.hit().name(), event.hit().time(), ""));
    if (visit.error() != null) {
      addHit(visit.error().after(), Hit.ERROR, visit.error().time(), visit.error().title());
    }
  }

  private void addHit(TrackedEvent event, String name, Instant time, String stack) {
    Hit hit = event.hit();
    Stream<Object> own =
        Stream.of(
            time.toEpochMilli(),
            name,
            requireNonNull(event.visitor().id()),
            sessions,
            stack,
            hit.values().getOrDefault("amount", 0.0));
    Stream<Object> dimensions = DIMENSIONS.stream().map(d -> hit.dimensions().getOrDefault(d, ""));
    hits.println(TABS.join(Stream.concat(own, dimensions).toList()));
  }

  void loadInto(ClickHouse clickHouse) throws IOException {
    close();
    String script = Resources.toString(Resources.getResource(getClass(), "tables.sql"), UTF_8);
    Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .split(script.replace("$FOLDER", folder.toString()))
        .forEach(clickHouse::run);
  }

  @Override
  public void close() {
    errors.close();
    hits.close();
  }
}
