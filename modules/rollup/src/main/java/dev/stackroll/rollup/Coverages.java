package dev.stackroll.rollup;

/**
 * The times for which each kind of row can replace the raw events.
 *
 * @param copies for the stacks' rows in Elasticsearch, which lack the buckets still changing
 * @param stacks for the stacks' rows in PostgreSQL, which are as new as the last flush
 * @param projects for the projects' own rows in PostgreSQL
 */
public record Coverages(Coverage copies, Coverage stacks, Coverage projects) {
  public static final Coverages NONE = new Coverages(Coverage.NONE, Coverage.NONE, Coverage.NONE);
}
