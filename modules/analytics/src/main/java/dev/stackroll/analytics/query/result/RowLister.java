package dev.stackroll.analytics.query.result;

import static dev.stackroll.model.query.AnalyticsQuery.Option.HAVING_IN_EITHER_RANGE;
import static dev.stackroll.model.query.AnalyticsQuery.Option.OMIT_MISSING;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.TableRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rows a result has, and in what order. In a comparison, a group or a bucket that
 * either range has gets a row, so that the rows of both ranges add up to their totals.
 *
 * @param compared holds every group of the compared range; null without a comparison
 */
public record RowLister(ResolvedQuery query, QueryBudget budget, @Nullable ResultTable compared) {
  /**
   * Rows in the query's order.
   *
   * @param total the length of the whole list, of which the rows may be only a part
   */
  public record Listing(List<TableRow> rows, int total, ResultTable table) {
    public Listing withRows(List<TableRow> others) {
      return new Listing(others, total, table);
    }
  }

  public Listing list(ResultTable table, Predicate<GroupKey> wanted) {
    List<TableRow> rows = unorderedRows(table, wanted);
    rows.sort(query.order().among(rows));
    List<TableRow> kept = limitPerBucket(rows);
    return new Listing(kept, kept.size(), table);
  }

  /** Gives the rows before any limit for each bucket, since that depends on their order. */
  public List<TableRow> unorderedRows(ResultTable table, Predicate<GroupKey> wanted) {
    List<ResultTable> ranges =
        Stream.concat(Stream.of(table), Stream.ofNullable(compared)).toList();
    List<TableRow> rows = new ArrayList<>();
    for (GroupKey group : groupsOf(ranges, wanted)) {
      int[] positions =
          ranges.stream()
              .flatMapToInt(range -> Arrays.stream(range.positionsOf(group)))
              .sorted()
              .distinct()
              .toArray();
      table.rowsOf(group, positions, budget).stream()
          .filter(row -> hasRequiredEvent(row, ranges) && isKeptByHaving(row))
          .forEach(rows::add);
    }
    return rows;
  }

  private Set<GroupKey> groupsOf(List<ResultTable> ranges, Predicate<GroupKey> wanted) {
    Set<GroupKey> groups = new HashSet<>();
    ranges.forEach(range -> groups.addAll(range.groups()));
    for (ResultTable range : ranges) {
      QueryCostLimit.FILLED_ROWS.check(
          range.isFilled() ? (long) groups.size() * range.timeline().positions() : 0);
    }
    groups.removeIf(wanted.negate());
    if (query.request().has(OMIT_MISSING)) {
      groups.removeIf(GroupKey::hasMissing);
    }
    return groups;
  }

  private boolean hasRequiredEvent(TableRow row, List<ResultTable> ranges) {
    MetricSubject required = query.requiredSubject();
    return required == null || ranges.stream().anyMatch(range -> range.hasEvents(required, row));
  }

  private boolean isKeptByHaving(TableRow row) {
    return meetsHaving(row)
        || (compared != null
            && query.request().has(HAVING_IN_EITHER_RANGE)
            && meetsHaving(
                compared.rowsOf(row.group(), new int[] {row.position()}, budget).get(0)));
  }

  private boolean meetsHaving(TableRow row) {
    return query.having().stream().allMatch(having -> row.passes(having.column(), having.test()));
  }

  private List<TableRow> limitPerBucket(List<TableRow> rows) {
    Integer limit = query.request().limitPerBucket();
    if (limit == null) {
      return rows;
    }
    Multiset<Integer> taken = HashMultiset.create();
    return rows.stream().filter(row -> taken.add(row.position(), 1) < limit).toList();
  }
}
