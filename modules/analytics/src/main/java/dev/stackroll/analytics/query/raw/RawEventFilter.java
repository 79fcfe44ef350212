package dev.stackroll.analytics.query.raw;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.LuceneRegex;
import dev.stackroll.search.condition.ValueCheck;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.Column;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Turns a filter into a condition on the documents that a scan reads.
 *
 * @param undecidedPasses the outcome of a test that Elasticsearch cannot make. It flips under a
 *     NOT, so that such a test never loses a document.
 */
public record RawEventFilter(RawScan scan, boolean undecidedPasses)
    implements DimensionFilter.Visitor<Condition> {
  /** Lucene refuses a range whose ends have more than 1,000 bytes. */
  private static final int MAX_BOUND_LENGTH = 128;

  public static Condition of(DimensionFilter filter, RawScan scan) {
    return filter.accept(new RawEventFilter(scan, true));
  }

  /** Unlike {@link Condition#within}, it always leaves out the documents that lack the column. */
  public static Condition during(Column time, TimeRange range) {
    return Condition.between(time, range.start().toEpochMilli(), range.end().toEpochMilli() - 1);
  }

  public static boolean canExpress(DimensionFilter.Test test) {
    if (test instanceof DimensionFilter.Within within) {
      return Math.max(within.first().length(), within.last().length()) <= MAX_BOUND_LENGTH;
    }
    return DimensionNames.isStored(test.dimension()) && !(test instanceof DimensionFilter.Between);
  }

  @Override
  public Condition all(DimensionFilter.All all) {
    return Condition.all(each(all.parts()));
  }

  @Override
  public Condition any(DimensionFilter.Any any) {
    return Condition.any(each(any.parts()));
  }

  @Override
  public Condition not(DimensionFilter.Not not) {
    return Condition.not(not.inner().accept(new RawEventFilter(scan, !undecidedPasses)));
  }

  @Override
  public Condition oneOf(DimensionFilter.OneOf oneOf) {
    if (!canExpress(oneOf)) {
      return undecided();
    }
    Condition listed =
        onColumn(
            oneOf,
            (column, prefix) ->
                Condition.oneOf(column, oneOf.values().stream().map(prefix::concat).toList()));
    Condition present = onColumn(oneOf, RawEventFilter::isPresent);
    return oneOf.orMissing() ? Condition.any(listed, Condition.not(present)) : listed;
  }

  @Override
  public Condition like(DimensionFilter.Like like) {
    if (!canExpress(like)) {
      return undecided();
    }
    return onColumn(
        like,
        (column, prefix) ->
            Condition.like(
                column, LuceneRegex.quote(prefix) + LuceneRegex.of(like.pattern(), column)));
  }

  @Override
  public Condition between(DimensionFilter.Between between) {
    return undecided();
  }

  @Override
  public Condition within(DimensionFilter.Within within) {
    if (canExpress(within)) {
      return onColumn(
          within,
          (column, prefix) -> range(column, prefix + within.first(), prefix + within.last()));
    }
    String first = Text.truncate(within.first(), MAX_BOUND_LENGTH);
    String last = Text.truncate(within.last(), MAX_BOUND_LENGTH);
    BiFunction<Column, String, Condition> wider =
        (column, prefix) ->
            Condition.any(
                range(column, prefix + first, prefix + last),
                Condition.startsWith(column, prefix + last));
    return undecidedPasses ? onColumn(within, wider) : undecided();
  }

  private static Condition range(Column column, String first, String last) {
    return new Condition.Test(column, new ValueCheck.Between(first, last));
  }

  /** The check is given the dimension's column, and the prefix that its values have there. */
  private Condition onColumn(
      DimensionFilter.Test test, BiFunction<Column, String, Condition> check) {
    String dimension = test.dimension();
    if (!Dimensions.isCustom(dimension)) {
      return check.apply(scan.columnOf(dimension), "");
    }
    Condition entry =
        Condition.any(
            Text.accentForms(dimension).stream()
                .map(name -> check.apply(HitColumns.CUSTOM, name + HitDocument.SEPARATOR))
                .toList());
    return scan.readsSessionStamp()
        ? Condition.all(Condition.is(HitColumns.SESSION_CUSTOM, dimension), entry)
        : entry;
  }

  private static Condition isPresent(Column column, String prefix) {
    return prefix.isEmpty() ? Condition.exists(column) : Condition.startsWith(column, prefix);
  }

  private Condition undecided() {
    return undecidedPasses ? Condition.always() : Condition.never();
  }

  private List<Condition> each(List<DimensionFilter> parts) {
    return parts.stream().map(part -> part.accept(this)).toList();
  }
}
