package dev.stackroll.analytics.query.raw;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.base.Splitter;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;

/** Writes the ES|QL that adds up each group's documents, and reads the totals from its reply. */
final class RawGroupTotals {
  static final String TIMES = "times";
  static final String FIRST = "earliest";
  static final String LAST = "latest";
  static final String VISITORS = "visitors";

  private static final String SESSIONS = "session_ids";
  private static final Splitter ID_LIST = Splitter.on(',');

  private record Aggregate(String column, String expression, LongBinaryOperator merge) {}

  /** Numbers are keyed by column. Ids are listed only if the scan needs them, and may repeat. */
  record Totals(Map<String, Long> numbers, LongArrayList visitors, LongArrayList sessions) {
    long number(String column) {
      return numbers.getOrDefault(column, 0L);
    }
  }

  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Map<String, Column> idLists = new LinkedHashMap<>();
  private final SegmentMembers members;

  RawGroupTotals(RawScan scan, SegmentMembers members) {
    this.members = members;
    scan.sums()
        .forEach((sum, esql) -> aggregates.add(new Aggregate(sum.column(), esql, Long::sum)));
    if (scan.visitors() == VisitorAccuracy.CEILING) {
      aggregates.add(
          new Aggregate(VISITORS, "COUNT(%s)".formatted(HitColumns.VISITOR.name()), Long::sum));
    }
    SampleSource source = scan.sampleSource();
    if (scan.visitors() == VisitorAccuracy.MERGED || SampleSource.VISITORS.equals(source)) {
      idLists.put(VISITORS, HitColumns.VISITOR);
    }
    if (source != null && source.kind() == SampleSource.Kind.SESSION) {
      idLists.put(SESSIONS, HitColumns.SESSION);
    }
    if (source != null && !source.isId()) {
      aggregates.add(new Aggregate(TIMES, "COUNT(*)", Long::sum));
      String millis = "TO_LONG(%s)".formatted(scan.time().name());
      aggregates.add(new Aggregate(FIRST, "MIN(%s)".formatted(millis), Math::min));
      aggregates.add(new Aggregate(LAST, "MAX(%s)".formatted(millis), Math::max));
    }
  }

  /** Turns a statement's documents into one row for each group. */
  void write(EsqlStatement statement, List<String> groups) {
    List<String> stats = new ArrayList<>();
    aggregates.forEach(each -> stats.add(each.column() + " = " + each.expression()));
    if (members.areEveryone()) {
      idLists.forEach((column, ids) -> stats.add("%s = VALUES(%s)".formatted(column, ids.name())));
      statement.pipe("STATS %s%s", String.join(", ", stats), PackedLine.byClause(groups));
      // The ids come as one text, which is then parsed off the event loop.
      for (String column : idLists.keySet()) {
        statement.pipe("EVAL %1$s = MV_CONCAT(TO_STRING(%1$s), \",\")", column);
      }
      return;
    }
    // Elasticsearch does not know the members, so it gives everyone's share of the group.
    List<String> owner =
        bySession()
            ? List.of(HitColumns.VISITOR.name(), HitColumns.SESSION.name())
            : List.of(HitColumns.VISITOR.name());
    List<String> shares = Stream.concat(owner.stream(), groups.stream()).toList();
    statement.pipe("STATS %s%s", String.join(", ", stats), PackedLine.byClause(shares));
    Stream<String> columns = aggregates.stream().map(Aggregate::column);
    PackedLine.write(statement, Stream.concat(owner.stream(), columns).toList(), groups);
  }

  /** The result is empty if no member of the segments has a share in the group. */
  Optional<Totals> read(EsqlRow row) {
    if (!members.areEveryone()) {
      return sumMembersShares(row);
    }
    Map<String, Long> numbers = new HashMap<>();
    aggregates.forEach(each -> numbers.put(each.column(), row.number(each.column())));
    return Optional.of(new Totals(numbers, ids(row, VISITORS), ids(row, SESSIONS)));
  }

  private LongArrayList ids(EsqlRow row, String column) {
    return idLists.containsKey(column) && row.has(column)
        ? LongArrayList.from(
            ID_LIST.splitToStream(row.text(column)).mapToLong(Long::parseLong).toArray())
        : new LongArrayList();
  }

  private Optional<Totals> sumMembersShares(EsqlRow row) {
    Map<String, Long> numbers = new HashMap<>();
    var totals = new Totals(numbers, new LongArrayList(), new LongArrayList());
    boolean bySession = bySession();
    PackedLine.allIn(row)
        .forEach(
            line -> {
              long visitor = line.nextNumber();
              long session = bySession ? line.nextNumber() : 0;
              if (members.admit(visitor, session)) {
                for (Aggregate each : aggregates) {
                  numbers.merge(each.column(), line.nextNumber(), each.merge()::applyAsLong);
                }
                totals.visitors().add(visitor);
                totals.sessions().add(session);
              }
            });
    return totals.visitors().isEmpty() ? Optional.empty() : Optional.of(totals);
  }

  private boolean bySession() {
    return idLists.containsKey(SESSIONS) || members.needSessions();
  }
}
