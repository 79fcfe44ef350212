package dev.stackroll.analytics.query.raw;

import dev.stackroll.rollup.sketch.VisitorSketch;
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
  /** This precision gives a group 32 KiB, and a standard error just below that of our sketches. */
  ESTIMATED("COUNT_DISTINCT(%s, " + VisitorSketch.MAX_EXACT + ")");

  final String aggregate;

  VisitorTally(String ofColumn) {
    aggregate = ofColumn.replace("%s", HitColumns.VISITOR.name());
  }
}
