package dev.stackroll.analytics.query.raw;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.Column;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the ES|QL that groups a scan's documents, and reads each group from its reply. */
final class RawGroupStatement {
  private static final String PART = "part";
  private static final String SAMPLE = "sampled";
  private static final String CURRENCY = "currency";
  private static final String IDS = "ids";
  private static final String FITS = "fits";
  private static final int MAX_CHARACTERS = 8_000_000;
  private static final Splitter ID_LIST = Splitter.on(',');

  private final SubQuery query;
  private final RawScan scan;
  private final List<Instant> partStarts;
  private final boolean isFilteredExactly;
  private final List<String> dimensions;

  /** It is null unless each different sample makes a group. */
  private final @Nullable SampleSource groupedSample;

  private final Map<String, String> aggregatesByColumn = new LinkedHashMap<>();
  private final @Nullable String idList;

  /** The documents are also grouped by the latest of the starts that is not after their time. */
  RawGroupStatement(SubQuery query, RawScan scan, VisitorTally tally, List<Instant> partStarts) {
    this.query = query;
    this.scan = scan;
    this.partStarts = partStarts;
    isFilteredExactly = isFilteredExactly(query);
    dimensions = query.dimensionsToRead(isFilteredExactly);
    SampleSource source = scan.sampleSource();
    groupedSample = source == null || source.isId() ? null : source;

    scan.sums().forEach((sum, esql) -> aggregatesByColumn.put(sum.column(), esql));
    if (groupedSample != null) {
      aggregatesByColumn.put(RawGroup.TIMES, "COUNT(*)");
    }
    if (groupedSample != null && query.sampleSource() != null) {
      String millis = "TO_LONG(%s)".formatted(scan.time().name());
      aggregatesByColumn.put(RawGroup.FIRST, "MIN(%s)".formatted(millis));
      aggregatesByColumn.put(RawGroup.LAST, "MAX(%s)".formatted(millis));
    }
    if (source != null && source.isId()) {
      boolean ofVisitors = source.kind() == SampleSource.Kind.VISITOR;
      idList =
          "VALUES(%s)".formatted((ofVisitors ? HitColumns.VISITOR : HitColumns.SESSION).name());
    } else {
      idList = tally == VisitorTally.LISTED ? tally.aggregate : null;
    }
    if (tally != VisitorTally.NONE && tally != VisitorTally.LISTED) {
      aggregatesByColumn.put(RawGroup.VISITORS, tally.aggregate);
    }
  }

  static boolean isFilteredExactly(SubQuery query) {
    return query.filter().tests().allMatch(RawEventFilter::canExpress);
  }

  /** Says whether the reply grows with the documents, and not only with the groups. */
  boolean listsIds() {
    return idList != null || !query.members().areEveryone();
  }

  /** Ends a statement whose rows are documents, so that it gives a line for each group. */
  EsqlStatement write(EsqlStatement statement, int maxGroups) {
    List<String> groups = writeGroupColumns(statement);
    Map<String, String> aggregates = new LinkedHashMap<>(aggregatesByColumn);
    if (idList != null) {
      aggregates.put(IDS, "MV_CONCAT(TO_STRING(%s), \",\")".formatted(idList));
    }
    List<String> stats =
        aggregates.entrySet().stream()
            .map(each -> each.getKey() + " = " + each.getValue())
            .toList();
    statement.pipe("STATS %s%s", String.join(", ", stats), PackedLine.byClause(groups));

    List<String> fields = new ArrayList<>(groups);
    fields.addAll(aggregates.keySet());
    PackedLine.write(statement.pipe("LIMIT %d", maxGroups + 1), fields, List.of());
    return statement
        .pipe("EVAL characters = LENGTH(MV_CONCAT(lines, \"\"))")
        .pipe(
            "EVAL %s = lines IS NULL OR (MV_COUNT(lines) <= %d AND characters <= %d)",
            FITS, maxGroups, MAX_CHARACTERS)
        .pipe("EVAL lines = CASE(%s, lines)", FITS);
  }

  /** A reply has no lines if they would be too many or too long. */
  static boolean fittedIn(EsqlRow reply) {
    return reply.isTrue(FITS);
  }

  private List<String> writeGroupColumns(EsqlStatement statement) {
    List<String> columns = new ArrayList<>();
    for (String dimension : dimensions) {
      if (Dimensions.isCustom(dimension)) {
        String column = "dimension" + columns.size();
        scan.extract(statement, dimension, column);
        columns.add(column);
      } else {
        // ES|QL groups a field by the numbers of its terms, four times as fast as a copy of it.
        columns.add(scan.columnOf(dimension).name());
      }
    }
    if (partStarts.size() > 1) {
      String starts =
          partStarts.stream()
              .map(start -> Long.toString(start.toEpochMilli()))
              .collect(Collectors.joining(", "));
      statement.pipe("EVAL %s = ROUND_TO(TO_LONG(%s), %s)", PART, scan.time().name(), starts);
      columns.add(PART);
    }
    if (groupedSample != null) {
      writeSample(statement, groupedSample);
      columns.add(SAMPLE);
    }
    if (readsCurrency()) {
      scan.extract(statement, EventCurrency.DIMENSION, CURRENCY);
      columns.add(CURRENCY);
    }
    ownerColumns().forEach(column -> columns.add(column.name()));
    return columns;
  }

  /** Elasticsearch's sums of doubles are not exact, so it only counts each different number. */
  private void writeSample(EsqlStatement statement, SampleSource source) {
    if (source.kind() == SampleSource.Kind.VALUE) {
      HitColumns.extract(statement, HitColumns.VALUES, source.name(), SAMPLE);
    } else if (source.kind() == SampleSource.Kind.EXIT) {
      statement.pipe("EVAL %s = %s", SAMPLE, HitColumns.SESSION.name());
    } else {
      scan.extract(statement, source.name(), SAMPLE);
    }
    statement.pipe("WHERE %s IS NOT NULL", SAMPLE);
  }

  private boolean readsCurrency() {
    return groupedSample != null && groupedSample.isMoney();
  }

  /** Elasticsearch does not know a segment's members, so it gives everyone's share of a group. */
  private List<Column> ownerColumns() {
    return query.members().areEveryone()
        ? List.of()
        : List.of(HitColumns.VISITOR, HitColumns.SESSION);
  }

  /** The result is empty if the group fails a test that Elasticsearch could not make. */
  Optional<RawGroup> read(PackedLine line) {
    Map<String, String> values = new HashMap<>(2 * dimensions.size());
    for (String dimension : dimensions) {
      String value = line.nextText();
      if (value != null) {
        values.put(dimension, value);
      }
    }
    Instant time =
        partStarts.size() > 1 ? Instant.ofEpochMilli(line.nextNumber()) : partStarts.get(0);
    String sample = groupedSample == null ? "" : requireNonNull(line.nextText());
    String currency = EventCurrency.of(readsCurrency() ? line.nextText() : null);

    var key = new RawGroup.Key(time, values);
    boolean isAdmitted =
        ownerColumns().isEmpty() || query.members().admit(line.nextNumber(), line.nextNumber());
    if (!isAdmitted || (!isFilteredExactly && !query.filter().holds(key.on(query.timeline())))) {
      return Optional.empty();
    }
    Map<String, Long> numbers = new HashMap<>(2 * aggregatesByColumn.size());
    aggregatesByColumn.keySet().forEach(column -> numbers.put(column, line.nextNumber()));
    long[] ids = parseIds(idList == null ? null : line.nextText());
    return Optional.of(new RawGroup(key, sample, currency, numbers, ids));
  }

  private static long[] parseIds(@Nullable String list) {
    return list == null
        ? new long[0]
        : ID_LIST.splitToStream(list).mapToLong(Long::parseLong).toArray();
  }
}
