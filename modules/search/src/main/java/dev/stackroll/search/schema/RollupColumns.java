package dev.stackroll.search.schema;

import dev.stackroll.rollup.coverage.UncopiedRollups.ChangedRow;
import dev.stackroll.rollup.rows.OccurrenceTally;
import org.jspecify.annotations.Nullable;

/**
 * The columns of the index of stack rollups. A document looks like one event that stands for many,
 * so one statement reads both, and one filter applies to both.
 */
public final class RollupColumns {
  /**
   * A whole row, or the part of it that has one facet. A row with a single facet is one document
   * that serves as both.
   */
  public record Document(
      ChangedRow row, boolean isWhole, @Nullable Facet facet, OccurrenceTally tally, long users) {}

  public static final ColumnTable<Document> TABLE = new ColumnTable<>(Column.Side.EVENT);

  /** Only a whole row has this column. */
  public static final Column GRANULARITY =
      TABLE.addColumn(
          "granularity", Column.Kind.EXACT, doc -> doc.isWhole() ? granularityOf(doc) : null);

  /** Only a document with a facet has this column. */
  public static final Column FACET_GRANULARITY =
      TABLE.addColumn(
          "facet_granularity",
          Column.Kind.EXACT,
          doc -> doc.facet() == null ? null : granularityOf(doc));

  public static final Column FACET_ID =
      TABLE.addColumn(
          "facet_id", Column.Kind.HASH, doc -> doc.facet() == null ? null : doc.facet().id());

  /** A raw event lacks this column, which tells a row from an event. */
  public static final Column LAST_DATE =
      TABLE.addColumn("last_date", Column.Kind.DATE, doc -> doc.tally().last());

  public static final Column USER_COUNT =
      TABLE.addColumn("user_count", Column.Kind.LONG, Document::users);

  static {
    sameAsEvents(EventColumns.PROJECT, doc -> Long.toString(doc.row().projectId()));
    sameAsEvents(EventColumns.STACK, doc -> doc.row().stackId());
    sameAsEvents(EventColumns.DATE, doc -> doc.tally().first());
    sameAsEvents(EventColumns.COUNT, doc -> doc.tally().total());
    // A statement may name only mapped columns, even when its range needs no raw event.
    sameAsEvents(EventColumns.USER_HASH, doc -> null);
    for (Column column : Facet.COLUMNS) {
      TABLE.addRepeatedColumn(
          column.name(),
          column.kind(),
          (doc, values) -> {
            if (doc.facet() != null) {
              doc.facet().valuesOf(column).forEach(values);
            }
          });
    }
  }

  private RollupColumns() {}

  private static String granularityOf(Document doc) {
    return doc.row().bucket().granularity();
  }

  private static void sameAsEvents(Column ofEvents, ColumnTable.SingleValue<Document> source) {
    TABLE.addColumn(ofEvents.name(), ofEvents.kind(), source);
  }
}
