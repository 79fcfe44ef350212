package dev.stackroll.filter;

/**
 * Bounds on the work that one filter can ask of the parser and of Elasticsearch.
 *
 * @param maxDepth levels of parentheses and negations inside each other
 */
public record FilterLimits(int maxLength, int maxDepth, int maxTerms) {
  public static final FilterLimits DEFAULT = new FilterLimits(8192, 32, 1024);

  /** The parser and every visitor recurse once per level, and must fit any thread's stack. */
  public static final int DEEPEST_ALLOWED = 256;

  public FilterLimits {
    if (maxLength < 1 || maxDepth < 1 || maxTerms < 1) {
      throw new IllegalArgumentException("Each filter limit must be at least 1");
    }
    if (maxDepth > DEEPEST_ALLOWED) {
      throw new IllegalArgumentException("A filter's depth limit is at most " + DEEPEST_ALLOWED);
    }
  }
}
