package dev.stackroll.model.analytics;

/**
 * The visitor whom an event came from, as keyed hashes.
 *
 * @param hash 0 for nobody: the event counts, but has no session and adds no visitor
 * @param neighbour near UTC midnight, an anonymous visitor's hash on the other side of it; else 0
 */
public record VisitorHashes(long hash, long neighbour) {
  public static final VisitorHashes NOBODY = new VisitorHashes(0, 0);
}
