package dev.stackroll.rollup.coverage;

/**
 * The times for which each kind of row can replace the raw events.
 *
 * @param stackRowsInElasticsearch these copies lack the buckets that are still changing
 * @param stackRowsInPostgres these are as new as the last flush
 * @param facets the parts of the stacks' rows, which both stores get when a row is copied
 */
public record CoverageByRowKind(
    RowCoverage stackRowsInElasticsearch,
    RowCoverage stackRowsInPostgres,
    RowCoverage facets,
    RowCoverage projectRows) {
  public static final CoverageByRowKind NONE =
      new CoverageByRowKind(RowCoverage.NONE, RowCoverage.NONE, RowCoverage.NONE, RowCoverage.NONE);

  /** Gives the coverage for a read that can use a stack's rows only by their facets. */
  public CoverageByRowKind byFacets() {
    return new CoverageByRowKind(facets, facets, facets, RowCoverage.NONE);
  }
}
