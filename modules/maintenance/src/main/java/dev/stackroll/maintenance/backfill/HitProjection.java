package dev.stackroll.maintenance.backfill;

import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionStep;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads as much of each raw event as the rows of some dimensions depend on. Those few columns cost
 * an eighth of what the whole document does.
 */
final class HitProjection {
  private static final Column FORMER_PAGE = HitColumns.ofFormerExit(Dimensions.PAGE);
  private static final Column FORMER_HOSTNAME = HitColumns.ofFormerExit(Dimensions.HOSTNAME);

  private static final List<Column> STORED_COLUMNS =
      List.of(
          EventColumns.ID,
          HitColumns.NAME,
          HitColumns.RULES,
          HitColumns.VISITOR,
          HitColumns.WEIGHT,
          HitColumns.VALUES,
          HitColumns.SESSION_CUSTOM,
          HitColumns.OPENED,
          HitColumns.BOUNCES,
          HitColumns.GREW_MILLIS,
          HitColumns.EXIT,
          FORMER_PAGE,
          FORMER_HOSTNAME);

  private final long projectId;
  private final Instant now;
  private final Map<String, String> columnByDimension = new LinkedHashMap<>();

  /** Each event is read as if it arrived now, since the arrival decides which tiers keep it. */
  HitProjection(long projectId, Stream<String> dimensions, Instant now) {
    this.projectId = projectId;
    this.now = now;
    // An exit has a page, and a value has a currency, whatever the rows are grouped by.
    Stream.concat(dimensions, Stream.of(Dimensions.PAGE, EventCurrency.DIMENSION))
        .forEach(
            name -> columnByDimension.putIfAbsent(name, "dimension" + columnByDimension.size()));
  }

  EsqlStatement select(EsqlStatement statement) {
    columnByDimension.forEach(
        (dimension, column) -> {
          if (Dimensions.isCustom(dimension)) {
            HitColumns.extract(statement, HitColumns.CUSTOM, dimension, column);
          } else {
            statement.pipe("EVAL %s = %s", column, HitColumns.dimension(dimension).name());
          }
        });
    return statement
        .pipe(
            "EVAL time = TO_LONG(%s), session_start = TO_LONG(%s), former_time = TO_LONG(%s)",
            EventColumns.DATE.name(),
            HitColumns.SESSION_START.name(),
            HitColumns.FORMER_EXIT_DATE.name())
        .pipe(
            "KEEP time, session_start, former_time, %s, %s",
            String.join(", ", STORED_COLUMNS.stream().map(Column::name).toList()),
            String.join(", ", columnByDimension.values()));
  }

  /** The session's id, and whether the event is interactive, count in no row and are made up. */
  SessionizedHit read(EsqlRow row) {
    Map<String, String> dimensions = new HashMap<>();
    columnByDimension.forEach(
        (dimension, column) -> {
          if (row.has(column)) {
            dimensions.put(dimension, row.text(column));
          }
        });
    var hit =
        new Hit(
            row.text(HitColumns.NAME.name()),
            row.date("time"),
            true,
            (int) row.number(HitColumns.WEIGHT.name()),
            dimensions,
            HitDocument.valuesIn(row.texts(HitColumns.VALUES.name())));
    return new SessionizedHit(
        row.text(EventColumns.ID.name()),
        projectId,
        now,
        (int) row.number(HitColumns.RULES.name()),
        row.number(HitColumns.VISITOR.name()),
        hit,
        row.has("session_start") ? stepOf(row) : null);
  }

  private static SessionStep stepOf(EsqlRow row) {
    return new SessionStep(
        0,
        row.date("session_start"),
        row.texts(HitColumns.SESSION_CUSTOM.name()).toList(),
        row.has(HitColumns.OPENED.name()),
        (int) row.number(HitColumns.BOUNCES.name()),
        row.number(HitColumns.GREW_MILLIS.name()),
        row.has(HitColumns.EXIT.name()),
        formerExitOf(row));
  }

  private static SessionStep.@Nullable Exit formerExitOf(EsqlRow row) {
    if (!row.has("former_time")) {
      return null;
    }
    String hostname = row.has(FORMER_HOSTNAME.name()) ? row.text(FORMER_HOSTNAME.name()) : null;
    return new SessionStep.Exit(row.date("former_time"), row.text(FORMER_PAGE.name()), hostname);
  }
}
