package dev.stackroll.filter;

import static dev.stackroll.filter.scanner.FilterScanner.error;

import dev.stackroll.filter.scanner.FilterScanner;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the Lucene-style filter language.
 *
 * <pre>
 * anyOf  = allOf { ("OR" | "||") allOf }
 * allOf  = clause { ["AND" | "&amp;&amp;"] clause }
 * clause = ("NOT" | "!" | "-") clause | ["+"] [field ":"] ("(" anyOf ")" | match)
 * </pre>
 */
public final class FilterParser {
  /** Exceptionless clients put this hint before some filters. It changes no result. */
  private static final String IGNORED_HINT = "@!";

  private static final String EXISTS = "_exists_";
  private static final String MISSING = "_missing_";
  private static final Pattern SIGNED_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

  private record FieldName(String name, int position) {}

  private final FilterScanner in;
  private final FilterLimits limits;
  private int depth;
  private int terms;

  private FilterParser(String text, FilterLimits limits) {
    this.in = new FilterScanner(text, 0);
    this.limits = limits;
  }

  /**
   * Gives {@link Filter#ALL} for blank text.
   *
   * @throws Problem with {@code INVALID_FILTER} and a position, for bad syntax or a passed limit
   */
  public static Filter parse(String text, FilterLimits limits) {
    if (text.length() > limits.maxLength()) {
      throw error(
          limits.maxLength(),
          "The filter is longer than the limit of %s characters. Shorten it",
          limits.maxLength());
    }
    // Making text storable keeps its length, so positions are still those of the user's text.
    return new FilterParser(Text.storable(text), limits).readFilter();
  }

  private Filter readFilter() {
    in.skipSpace();
    in.take(IGNORED_HINT);
    in.skipSpace();
    if (in.atEnd()) {
      return Filter.ALL;
    }
    Filter filter = readAnyOf(null);
    if (!in.atEnd()) {
      throw unopenedParenthesis();
    }
    return filter;
  }

  /** {@code groupField} is the field of an enclosing {@code field:(...)}. */
  private Filter readAnyOf(@Nullable FieldName groupField) {
    List<Filter> parts = new ArrayList<>();
    do {
      parts.add(readAllOf(groupField));
    } while (takeOperator("OR") || takeOperator("||"));
    return parts.size() == 1 ? parts.get(0) : new Filter.Or(List.copyOf(parts));
  }

  private Filter readAllOf(@Nullable FieldName groupField) {
    List<Filter> parts = new ArrayList<>();
    do {
      parts.add(readClause(groupField));
      in.skipSpace();
    } while (takeOperator("AND") || takeOperator("&&") || atClause());
    return parts.size() == 1 ? parts.get(0) : new Filter.And(List.copyOf(parts));
  }

  private Filter readClause(@Nullable FieldName groupField) {
    int start = in.position();
    if (!atClause()) {
      throw in.at(")")
          ? unopenedParenthesis()
          : error(start, "This operator has nothing before it. Add a term, or remove it");
    }
    boolean minusIsSign = groupField != null && atSignedNumber();
    if (takeOperator("NOT") || takePrefix("!") || (!minusIsSign && takePrefix("-"))) {
      enterNesting(start);
      Filter inner = readClause(groupField);
      depth--;
      return new Filter.Not(inner);
    }
    // This is Lucene's mark for "required". AND is the default, so it adds nothing.
    takePrefix("+");
    FieldName field = groupField != null ? groupField : readField();
    return in.at("(") ? readParenthesized(field) : readTerm(field);
  }

  private Filter readParenthesized(@Nullable FieldName groupField) {
    int start = in.position();
    enterNesting(start);
    in.next();
    in.skipSpace();
    if (in.at(")")) {
      throw error(
          start, "These parentheses are empty. Remove them, or put the whole value in quotes");
    }
    Filter inner = in.atEnd() ? Filter.ALL : readAnyOf(groupField);
    if (!in.take(")")) {
      throw error(start, "This parenthesis is never closed. Add ) after the group");
    }
    depth--;
    return inner;
  }

  /** Reads {@code name:} if it comes next. Later colons belong to the value. */
  private @Nullable FieldName readField() {
    if (in.atAnyOf("\"/[{<>")) {
      return null;
    }
    int start = in.position();
    String name = FilterScanner.unescape(in.readRawUntil(() -> in.at(":") || in.atWordEnd()));
    if (!in.take(":")) {
      in.moveTo(start);
      return null;
    }
    if (name.isEmpty()) {
      throw error(start, "This colon has no field before it. Write field:value, or use quotes");
    }
    if (in.atWordEnd() && !in.at("(")) {
      throw error(
          in.position(),
          "%s has no value. Write one straight after the colon, or put the text in quotes",
          Text.quoted(name + ":"));
    }
    return new FieldName(name, start);
  }

  private Filter readTerm(@Nullable FieldName field) {
    int start = in.position();
    if (++terms > limits.maxTerms()) {
      throw error(
          field == null ? start : field.position(),
          "The filter has more than the limit of %s terms. Use fewer",
          limits.maxTerms());
    }
    if (field == null && in.atAnyOf("[{<>")) {
      throw error(
          start, "A range needs a field, as in value:>5. To search for this text, use quotes");
    }
    Match match = MatchParser.read(in);
    if (match instanceof Match.Exists && (field == null || field.name().equals("*"))) {
      return Filter.ALL;
    }
    if (field == null) {
      return new Filter.Term(null, start, match, start);
    }
    return switch (Text.lower(field.name())) {
      case EXISTS -> existsTerm(field, match, start);
      case MISSING -> new Filter.Not(existsTerm(field, match, start));
      default -> new Filter.Term(field.name(), field.position(), match, start);
    };
  }

  private static Filter existsTerm(FieldName keyword, Match operand, int operandPosition) {
    if (operand instanceof Match.Value name && !name.text().isEmpty()) {
      return new Filter.Term(name.text(), operandPosition, new Match.Exists(), keyword.position());
    }
    throw error(operandPosition, "%1$s takes a field's name, as in %1$s:user", keyword.name());
  }

  private void enterNesting(int position) {
    if (++depth > limits.maxDepth()) {
      throw error(
          position,
          "The filter nests deeper than the limit of %s levels. Use fewer parentheses and negations",
          limits.maxDepth());
    }
  }

  private boolean atClause() {
    return !(in.atEnd()
        || in.at(")")
        || atOperator("AND")
        || atOperator("OR")
        || atOperator("&&")
        || atOperator("||"));
  }

  private boolean atOperator(String operator) {
    FilterScanner ahead = in.lookAhead();
    boolean isWord = Character.isLetter(operator.charAt(0));
    return ahead.take(operator) && (!isWord || ahead.atWordEnd() || ahead.at("\""));
  }

  private boolean atSignedNumber() {
    FilterScanner ahead = in.lookAhead();
    while (ahead.atAnyOf("-.0123456789")) {
      ahead.next();
    }
    return ahead.atWordEnd() && SIGNED_NUMBER.matcher(ahead.textSince(in.position())).matches();
  }

  private boolean takeOperator(String operator) {
    if (!atOperator(operator)) {
      return false;
    }
    int start = in.position();
    in.take(operator);
    in.skipSpace();
    if (!atClause()) {
      throw error(start, "%s has nothing after it. Add a term, or remove it", operator);
    }
    return true;
  }

  /** A prefix must touch its term, or the dash in "timeout - retrying" would negate a word. */
  private boolean takePrefix(String prefix) {
    int start = in.position();
    if (!in.take(prefix)) {
      return false;
    }
    if (in.atSpace() || !atClause()) {
      throw error(
          start, "Write %1$s straight before a term, or \\%1$s to mean the character", prefix);
    }
    return true;
  }

  private Problem unopenedParenthesis() {
    return error(in.position(), "This parenthesis was never opened. Remove it, or write \\)");
  }
}
