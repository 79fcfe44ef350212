package dev.stackroll.search.condition;

import static dev.stackroll.search.schema.Terms.VALUE_SEPARATOR;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.Terms;
import dev.stackroll.search.schema.Words;
import java.util.List;

/**
 * Writes a pattern in Lucene's dialect, to match text as a column holds it. No result can match the
 * separator of joined values, so it means the same in Lucene and in ES|QL.
 */
public final class LuceneRegex implements TextPattern.Visitor<String> {
  private static final String ANY_TEXT = "[^" + VALUE_SEPARATOR + "]*";

  /** A wider span is a complement, such as {@code \W}, and has no letter case to ignore. */
  private static final int MAX_CASE_FOLDED_SPAN = 256;

  private static final String MATCH_NOTHING = "#";

  private final Column column;
  private final String excludedCharacters;

  private LuceneRegex(Column column, String excludedCharacters) {
    this.column = column;
    this.excludedCharacters = excludedCharacters;
  }

  public static String of(TextPattern pattern, Column column) {
    return pattern.accept(new LuceneRegex(column, "" + VALUE_SEPARATOR));
  }

  public static String withinWord(TextPattern pattern, Column column) {
    return pattern.accept(new LuceneRegex(column, VALUE_SEPARATOR + " "));
  }

  /** Matches a run of whole words anywhere in a value. */
  public static String amongWords(TextPattern pattern, Column column) {
    String words = of(pattern, column).replaceAll("^ | $", "");
    return "(%1$s )?(%2$s)( %1$s)?".formatted(ANY_TEXT, words.isEmpty() ? MATCH_NOTHING : words);
  }

  /** Matches exactly this text. */
  public static String quote(String text) {
    return text.codePoints().mapToObj(LuceneRegex::escape).collect(joining());
  }

  @Override
  public String literal(TextPattern.Literal literal) {
    int codePoint = literal.codePoint();
    if (column.kind() != Column.Kind.WORDS) {
      return escape(ignoresCase() ? Terms.fold(codePoint) : codePoint);
    }
    String letter = escape(Terms.fold(codePoint));
    if (Words.standsAlone(codePoint)) {
      return "( ?" + letter + " ?)";
    }
    // Only words are indexed, so punctuation can only mean the gap between two of them.
    return Words.isWordPart(codePoint) ? letter : " ";
  }

  @Override
  public String anyOf(TextPattern.AnyOf anyOf) {
    RangeSet<Integer> members = members(anyOf.spans());
    if (anyOf.negated()) {
      return "[^" + spans(members) + excludedCharacters + "]";
    }
    return members.isEmpty() ? MATCH_NOTHING : "[" + spans(members) + "]";
  }

  @Override
  public String sequence(TextPattern.Sequence sequence) {
    StringBuilder regex = new StringBuilder();
    String previous = "";
    for (TextPattern part : sequence.parts()) {
      String next = part.accept(this);
      if (!(next.equals(" ") && previous.equals(" "))) {
        regex.append(next);
      }
      previous = next;
    }
    return regex.isEmpty() ? "()" : regex.toString();
  }

  @Override
  public String choice(TextPattern.Choice choice) {
    return choice.options().stream()
        .map(option -> option.accept(this))
        .collect(joining("|", "(", ")"));
  }

  @Override
  public String repeat(TextPattern.Repeat repeat) {
    String max = repeat.max() == null ? "" : repeat.max().toString();
    return "(%s){%d,%s}".formatted(repeat.inner().accept(this), repeat.min(), max);
  }

  private RangeSet<Integer> members(List<TextPattern.Span> spans) {
    RangeSet<Integer> members = TreeRangeSet.create();
    for (TextPattern.Span span : spans) {
      members.add(Range.closedOpen(span.first(), span.last() + 1));
      if (ignoresCase() && span.last() - span.first() < MAX_CASE_FOLDED_SPAN) {
        for (int codePoint = span.first(); codePoint <= span.last(); codePoint++) {
          members.add(only(Terms.fold(codePoint)));
        }
      }
    }
    members.remove(Range.closedOpen((int) Character.MIN_SURROGATE, Character.MAX_SURROGATE + 1));
    excludedCharacters.chars().forEach(codePoint -> members.remove(only(codePoint)));
    return members;
  }

  private boolean ignoresCase() {
    return column.kind() == Column.Kind.CASELESS || column.kind() == Column.Kind.WORDS;
  }

  private static Range<Integer> only(int codePoint) {
    return Range.closedOpen(codePoint, codePoint + 1);
  }

  private static String spans(RangeSet<Integer> members) {
    return members.asRanges().stream()
        .map(range -> escape(range.lowerEndpoint()) + "-" + escape(range.upperEndpoint() - 1))
        .collect(joining());
  }

  /** A backslash before a letter would name a class, and only ASCII has operators. */
  private static String escape(int codePoint) {
    boolean plain = codePoint >= 0x80 || Character.isLetterOrDigit(codePoint);
    return (plain ? "" : "\\") + Character.toString(codePoint);
  }
}
