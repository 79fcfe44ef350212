package dev.stackroll.rollup.coverage;

/**
 * The times for which each kind of row can replace the raw events.
 *
 * @param stackRowsInElasticsearch these copies lack the buckets that are still changing
 * @param stackRowsInPostgres these are as new as the last flush
 */
public record CoverageByRowKind(
    RowCoverage stackRowsInElasticsearch,
    RowCoverage stackRowsInPostgres,
    RowCoverage projectRows) {
  public static final CoverageByRowKind NONE =
      new CoverageByRowKind(RowCoverage.NONE, RowCoverage.NONE, RowCoverage.NONE);
}
