package dev.stackroll.analytics.query.raw;

import dev.stackroll.search.hits.HitColumns;

/** What a statement finds out about the visitors of each group. */
enum VisitorTally {
  NONE(""),
  /** A group has no more visitors than documents. */
  CEILING("COUNT(*)"),
  /** The ids themselves are needed where the visitors are merged with others. */
  LISTED("VALUES(%s)"),
  /** Elasticsearch collects the ids, and gives only their number. */
  EXACT("MV_COUNT(VALUES(%s))"),
  /**
   * This precision gives a group 128 KiB, and keeps the standard error within that of our sketches.
   * Elasticsearch's estimates are biased just after it stops counting empty registers: with a
   * quarter of the room, they are 1.5% too low at 30,000.
   */
  ESTIMATED("COUNT_DISTINCT(%s, 20000)");

  final String aggregate;

  VisitorTally(String ofColumn) {
    aggregate = ofColumn.replace("%s", HitColumns.VISITOR.name());
  }
}
