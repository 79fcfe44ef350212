package dev.stackroll.rollup.coverage;

/**
 * The times for which each kind of row can replace the raw events.
 *
 * @param copies for the stacks' rows in Elasticsearch, which lack the buckets still changing
 * @param stacks for the stacks' rows in PostgreSQL, which are as new as the last flush
 * @param projects for the projects' own rows in PostgreSQL
 */
public record CoverageByRowKind(RowCoverage copies, RowCoverage stacks, RowCoverage projects) {
  public static final CoverageByRowKind NONE =
      new CoverageByRowKind(RowCoverage.NONE, RowCoverage.NONE, RowCoverage.NONE);
}
