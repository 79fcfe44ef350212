package dev.stackroll.search.query.stats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Comparator.nullsLast;

import com.google.common.primitives.UnsignedBytes;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.EventSelection.Grouping;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the events of one live stack by the value of a field, exactly. If there are too many
 * values to group at once, it divides them by their hashes, and groups one share at a time.
 *
 * @param maxValues about how many values one statement may group
 */
record ValueCounter(EsqlRunner esql, EventSelection events, BreakdownField field, int maxValues) {
  /** More values are kept than shown, since each row's filter must keep the other rows out. */
  private static final int MAX_KEPT = 1_000;

  /** A share is a range of the hashes' first four hex digits. */
  private static final int HASH_PREFIXES = 0x10000;

  private static final String DISTINCT = "distinct";

  /** This is Elasticsearch's order too, so the shares cannot change which values are kept. */
  private static final Comparator<ValueCount> LARGEST_FIRST =
      comparingLong(ValueCount::events)
          .reversed()
          .thenComparing(
              ValueCount::key,
              nullsLast(
                  comparing(
                      (String key) -> key.getBytes(UTF_8),
                      UnsignedBytes.lexicographicalComparator())));

  /**
   * @param key null for the events that have no value
   * @param latest the date of the last event, in epoch milliseconds
   */
  record ValueCount(@Nullable String key, long events, long latest) {}

  /** The totals of all values, and the largest of them in order. */
  record Counts(long events, long values, List<ValueCount> largest) {
    private Counts plus(Counts others) {
      Stream<ValueCount> both = Stream.concat(largest.stream(), others.largest.stream());
      return new Counts(
          events + others.events,
          values + others.values,
          both.sorted(LARGEST_FIRST).limit(MAX_KEPT).toList());
    }
  }

  Future<Counts> count() {
    return estimateValues()
        .compose(values -> addShares(new Counts(0, 0, List.of()), 0, 1 + values / maxValues));
  }

  private Future<Long> estimateValues() {
    return esql.search(
            search ->
                Searches.counting(
                        search, esql.names().events(), events.fromCandidates().luceneFilter())
                    .aggregations(
                        DISTINCT, kind -> kind.cardinality(of -> of.field(field.column().name()))))
        .map(
            found -> {
              long terms = Searches.aggregateOf(found, DISTINCT).cardinality().value();
              return Math.min(field.mostKeysOf(terms), Searches.totalOf(found));
            });
  }

  private Future<Counts> addShares(Counts counted, long share, long shares) {
    return share == shares
        ? Future.succeededFuture(counted)
        : esql.run(countShare(share, shares))
            .compose(rows -> addShares(counted.plus(toCounts(rows)), share + 1, shares));
  }

  /** Each value is counted twice: in a row of its own, and in a first row for the whole share. */
  private EsqlStatement countShare(long share, long shares) {
    return groupShare(share, shares)
        .pipe("EVAL whole = [true, false]")
        .pipe("MV_EXPAND whole")
        .pipe("EVAL facet = CASE(whole, null, facet)")
        .pipe("STATS events = SUM(events), latest = MAX(latest), keys = COUNT(*) BY whole, facet")
        .pipe("SORT whole DESC, events DESC, facet NULLS LAST")
        .pipe("LIMIT %d", 1 + MAX_KEPT);
  }

  private EsqlStatement groupShare(long share, long shares) {
    Grouping byStoredKey =
        (from, keys) -> {
          from.pipe("EVAL stored = %s", field.storedKey(from));
          if (shares > 1) {
            from.pipe("EVAL hash = SHA1(COALESCE(%s, \"\"))", field.keyOf("stored", from))
                .pipe(
                    "WHERE hash >= %s AND hash < %s",
                    from.bind(firstHashOf(share, shares)),
                    from.bind(firstHashOf(share + 1, shares)));
          }
          from.pipe(
              "STATS events = SUM(count), latest = MAX(date) BY %s",
              keys.isEmpty() ? "stored" : keys + ", stored");
        };
    EsqlStatement groups;
    if (events.hasStackFilter()) {
      groups = events.fromJoinedGroups(byStoredKey);
    } else {
      groups = events.fromCandidates();
      byStoredKey.append(groups, "");
    }
    return groups.pipe(
        "STATS events = SUM(events), latest = MAX(latest) BY facet = %s",
        field.keyOf("stored", groups));
  }

  private static String firstHashOf(long share, long shares) {
    return share == shares ? "g" : "%04x".formatted(HASH_PREFIXES * share / shares);
  }

  private static Counts toCounts(List<EsqlRow> rows) {
    if (rows.isEmpty()) {
      return new Counts(0, 0, List.of());
    }
    return new Counts(
        rows.get(0).number("events"),
        rows.get(0).number("keys"),
        rows.stream().skip(1).map(ValueCounter::toValueCount).toList());
  }

  private static ValueCount toValueCount(EsqlRow row) {
    return new ValueCount(
        row.has("facet") ? row.text("facet") : null, row.number("events"), row.number("latest"));
  }
}
