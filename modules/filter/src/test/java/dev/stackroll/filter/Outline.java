package dev.stackroll.filter;

import static java.util.stream.Collectors.joining;

import dev.stackroll.filter.regex.JavaRegex;
import java.util.List;

/** A filter's tree on one line, without positions: {@code and(level=error, not(<any>="a b"))}. */
final class Outline implements Filter.Visitor<String>, Match.Visitor<String> {
  static String of(Filter filter) {
    return filter.accept(new Outline());
  }

  static String of(String filter) {
    return of(FilterParser.parse(filter, FilterLimits.DEFAULT));
  }

  @Override
  public String and(Filter.And and) {
    return call("and", and.parts());
  }

  @Override
  public String or(Filter.Or or) {
    return call("or", or.parts());
  }

  @Override
  public String not(Filter.Not not) {
    return call("not", List.of(not.inner()));
  }

  @Override
  public String term(Filter.Term term) {
    return (term.field() == null ? "<any>" : term.field()) + term.match().accept(this);
  }

  @Override
  public String value(Match.Value value) {
    return value.quoted() ? "=\"" + value.text() + "\"" : "=" + value.text();
  }

  @Override
  public String wildcard(Match.Wildcard wildcard) {
    return " like " + JavaRegex.render(wildcard.pattern());
  }

  @Override
  public String regex(Match.Regex regex) {
    return " matches " + JavaRegex.render(regex.pattern());
  }

  @Override
  public String range(Match.Range range) {
    return bound(" >", range.lower()) + bound(" <", range.upper());
  }

  @Override
  public String exists(Match.Exists exists) {
    return " exists";
  }

  private static String bound(String sign, Match.Bound bound) {
    return bound == null ? "" : sign + (bound.included() ? "= " : " ") + bound.text();
  }

  private static String call(String name, List<Filter> parts) {
    return parts.stream().map(Outline::of).collect(joining(", ", name + "(", ")"));
  }
}
