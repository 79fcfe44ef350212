package dev.stackroll.filter.regex;

import static dev.stackroll.filter.scanner.FilterScanner.error;

import java.util.List;

/** Bounds on one pattern, which a matcher turns into an automaton with every repeat written out. */
public final class PatternLimits {
  /** This is Elasticsearch's own default limit for a regular expression. */
  private static final int MAX_LENGTH = 1000;

  /** Parsing and rendering recurse once for each group inside another. */
  private static final int MAX_NESTING = 16;

  /** Repeats may not make a pattern larger than one that could have been typed. */
  private static final int MAX_EXPANDED_SIZE = MAX_LENGTH;

  private PatternLimits() {}

  public static void checkLength(int length, int position) {
    if (length > MAX_LENGTH) {
      throw error(
          position,
          "The pattern is longer than the limit of %s characters. Shorten it",
          MAX_LENGTH);
    }
  }

  static void checkNesting(int nesting, int position) {
    if (nesting > MAX_NESTING) {
      throw error(
          position, "The pattern nests deeper than the limit of %s groups. Use fewer", MAX_NESTING);
    }
  }

  /** The parser checks each repeat from the inside out, so a size cannot overflow. */
  static void checkExpandedSize(TextPattern pattern, int position) {
    if (pattern.accept(new ExpandedSize()) > MAX_EXPANDED_SIZE) {
      throw error(
          position,
          "The pattern's repeats expand past the limit of %s characters. Use smaller counts, or *",
          MAX_EXPANDED_SIZE);
    }
  }

  private static final class ExpandedSize implements TextPattern.Visitor<Long> {
    @Override
    public Long literal(TextPattern.Literal literal) {
      return 1L;
    }

    @Override
    public Long anyOf(TextPattern.AnyOf anyOf) {
      return 1L;
    }

    @Override
    public Long sequence(TextPattern.Sequence sequence) {
      return sum(sequence.parts());
    }

    @Override
    public Long choice(TextPattern.Choice choice) {
      return sum(choice.options());
    }

    @Override
    public Long repeat(TextPattern.Repeat repeat) {
      long copies = repeat.max() == null ? repeat.min() + 1L : Math.max(1, repeat.max());
      return copies * repeat.inner().accept(this);
    }

    /** The sum is at least 1, since repeating an empty group is work too. */
    private long sum(List<TextPattern> patterns) {
      return Math.max(1, patterns.stream().mapToLong(pattern -> pattern.accept(this)).sum());
    }
  }
}
