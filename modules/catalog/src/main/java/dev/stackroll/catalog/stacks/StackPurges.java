package dev.stackroll.catalog.stacks;

/** Tells the copier that a deleted stack may have documents in Elasticsearch once more. */
public final class StackPurges {
  /**
   * Whoever has written documents of some stacks runs this with their ids, since a stack may have
   * been deleted and purged meanwhile.
   */
  public static final String PURGE_AGAIN =
      """
      UPDATE stacks SET version = version + 1, dirty = true, purge_due = true
      WHERE id = ANY(ARRAY(
        SELECT id FROM stacks WHERE id = ANY($1) AND deleted ORDER BY id FOR NO KEY UPDATE))
      """;

  private StackPurges() {}
}
