package dev.stackroll.analytics.query;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.base.Splitter;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the documents of one group add up to: how the engine is asked for it, and how its answer is
 * read.
 */
final class GroupTotals {
  static final String TIMES = "times";
  static final String FIRST = "earliest";
  static final String LAST = "latest";
  static final String VISITORS = "visitors";

  private static final String SESSIONS = "session_ids";
  private static final Splitter ID_LIST = Splitter.on(',');

  private record Aggregate(String column, String expression, LongBinaryOperator merge) {}

  /**
   * The numbers are by their columns. Ids are listed only if the pass needs them, and may repeat.
   */
  record Found(Map<String, Long> numbers, LongArrayList visitors, LongArrayList sessions) {
    long number(String column) {
      return numbers.getOrDefault(column, 0L);
    }
  }

  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Map<String, Column> lists = new LinkedHashMap<>();
  private final @Nullable Members members;

  GroupTotals(Pass pass, @Nullable Members members) {
    this.members = members;
    pass.sums()
        .forEach(
            (sum, expression) ->
                aggregates.add(new Aggregate(sum.column(), expression, Long::sum)));
    if (pass.visitors() == SubQuery.Visitors.CEILING) {
      aggregates.add(
          new Aggregate(VISITORS, "COUNT(%s)".formatted(HitColumns.VISITOR.name()), Long::sum));
    }
    Sampled sampled = pass.sampled();
    if (pass.visitors() == SubQuery.Visitors.MERGED || Sampled.VISITORS.equals(sampled)) {
      lists.put(VISITORS, HitColumns.VISITOR);
    }
    if (sampled != null && sampled.kind() == Sampled.Kind.SESSION) {
      lists.put(SESSIONS, HitColumns.SESSION);
    }
    if (sampled != null && !sampled.isId()) {
      aggregates.add(new Aggregate(TIMES, "COUNT(*)", Long::sum));
      aggregates.add(
          new Aggregate(FIRST, "MIN(TO_LONG(%s))".formatted(pass.time().name()), Math::min));
      aggregates.add(
          new Aggregate(LAST, "MAX(TO_LONG(%s))".formatted(pass.time().name()), Math::max));
    }
  }

  /** Turns a statement's documents into one row for each group. */
  void write(Statement statement, List<String> groups) {
    List<String> all =
        new ArrayList<>(
            aggregates.stream().map(each -> each.column() + " = " + each.expression()).toList());
    if (members == null) {
      lists.forEach((column, ids) -> all.add("%s = VALUES(%s)".formatted(column, ids.name())));
      statement.pipe("STATS %s%s", String.join(", ", all), Lines.by(groups));
      // As one text, which is then parsed off the event loop.
      lists
          .keySet()
          .forEach(
              column -> statement.pipe("EVAL %1$s = MV_CONCAT(TO_STRING(%1$s), \",\")", column));
      return;
    }
    // The engine does not know the members, so it gives everyone's share of the group.
    List<String> owner =
        bySession()
            ? List.of(HitColumns.VISITOR.name(), HitColumns.SESSION.name())
            : List.of(HitColumns.VISITOR.name());
    statement.pipe(
        "STATS %s%s",
        String.join(", ", all), Lines.by(Stream.concat(owner.stream(), groups.stream()).toList()));
    Lines.write(
        statement,
        Stream.concat(owner.stream(), aggregates.stream().map(Aggregate::column)).toList(),
        groups);
  }

  /** Empty if no member has a share. */
  Optional<Found> read(dev.stackroll.search.query.Row row) {
    if (members != null) {
      return ofMembers(members, row);
    }
    return Optional.of(
        new Found(
            aggregates.stream()
                .collect(Collectors.toMap(Aggregate::column, each -> row.number(each.column()))),
            ids(row, VISITORS),
            ids(row, SESSIONS)));
  }

  private LongArrayList ids(dev.stackroll.search.query.Row row, String column) {
    return lists.containsKey(column) && row.has(column)
        ? LongArrayList.from(
            ID_LIST.splitToStream(row.text(column)).mapToLong(Long::parseLong).toArray())
        : new LongArrayList();
  }

  private Optional<Found> ofMembers(Members admitted, dev.stackroll.search.query.Row row) {
    var found = new Found(new HashMap<>(), new LongArrayList(), new LongArrayList());
    boolean bySession = bySession();
    Lines.in(row)
        .forEach(
            line -> {
              long visitor = line.number();
              long session = bySession ? line.number() : 0;
              if (admitted.admit(visitor, session)) {
                aggregates.forEach(
                    each ->
                        found
                            .numbers()
                            .merge(each.column(), line.number(), each.merge()::applyAsLong));
                found.visitors().add(visitor);
                found.sessions().add(session);
              }
            });
    return found.visitors().isEmpty() ? Optional.empty() : Optional.of(found);
  }

  private boolean bySession() {
    return lists.containsKey(SESSIONS) || (members != null && members.needSessions());
  }
}
