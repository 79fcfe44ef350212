package dev.stackroll.rollup;

/**
 * Where each kind of row can stand for raw events.
 *
 * @param copies the stacks' rows in the index, which lack the buckets that are still changing
 * @param stacks the stacks' rows in PostgreSQL, which are as new as the last flush
 * @param projects the projects' own rows there
 */
public record Coverages(Coverage copies, Coverage stacks, Coverage projects) {
  public static final Coverages NONE = new Coverages(Coverage.NONE, Coverage.NONE, Coverage.NONE);
}
