package dev.stackroll.search.field;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.stackroll.filter.Filter;
import dev.stackroll.filter.Match;
import dev.stackroll.filter.regex.TextPattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Replaces a filter's values and wildcards of releases with {@link ReleasePatterns}. The releases
 * of a list share patterns, because a filter may have only so many and each takes time to compile.
 */
public final class ReleaseTerms implements Filter.Visitor<Filter> {
  /** The time to compile a pattern grows faster than its length. */
  private static final int CHARS_PER_PATTERN = 256;

  private final Predicate<Filter.Term> isOfRelease;

  private ReleaseTerms(Predicate<Filter.Term> isOfRelease) {
    this.isOfRelease = isOfRelease;
  }

  public static Filter asPatterns(Filter filter, Predicate<Filter.Term> isOfRelease) {
    return filter.accept(new ReleaseTerms(isOfRelease));
  }

  @Override
  public Filter or(Filter.Or or) {
    Stream<Filter> listed = shareAmong(or.parts().stream().filter(this::isListable));
    Stream<Filter> others = or.parts().stream().filter(part -> !isListable(part));
    return new Filter.Or(Stream.concat(others.map(part -> part.accept(this)), listed).toList());
  }

  @Override
  public Filter and(Filter.And and) {
    Predicate<Filter> isExclusion =
        part -> part instanceof Filter.Not not && isListable(not.inner());
    Stream<Filter> excluded =
        shareAmong(and.parts().stream().filter(isExclusion).map(not -> ((Filter.Not) not).inner()));
    Stream<Filter> others = and.parts().stream().filter(isExclusion.negate());
    return new Filter.And(
        Stream.concat(others.map(part -> part.accept(this)), excluded.map(Filter.Not::new))
            .toList());
  }

  @Override
  public Filter not(Filter.Not not) {
    return new Filter.Not(not.inner().accept(this));
  }

  @Override
  public Filter term(Filter.Term term) {
    if (isListable(term)) {
      return anyOf(List.of(term));
    }
    return term.match() instanceof Match.Wildcard wildcard && isOfRelease.test(term)
        ? matching(term, ReleasePatterns.ofWildcard(wildcard.pattern()))
        : term;
  }

  /** Other wildcards stay apart, since together they could be too complex to run. */
  private boolean isListable(Filter filter) {
    return filter instanceof Filter.Term term
        && isOfRelease.test(term)
        && (term.match() instanceof Match.Value
            || (term.match() instanceof Match.Wildcard wildcard
                && TextMatchBinder.prefixOf(wildcard.pattern()).isPresent()));
  }

  private static Stream<Filter> shareAmong(Stream<Filter> listable) {
    return listable
        .map(Filter.Term.class::cast)
        .collect(
            groupingBy(
                term -> Arrays.asList(term.field(), term.match().getClass()),
                LinkedHashMap::new,
                toList()))
        .values()
        .stream()
        .flatMap(alike -> inPortions(alike).stream())
        .map(ReleaseTerms::anyOf);
  }

  private static List<List<Filter.Term>> inPortions(List<Filter.Term> terms) {
    List<List<Filter.Term>> portions = new ArrayList<>();
    int start = 0;
    int chars = 0;
    for (int end = 1; end <= terms.size(); end++) {
      chars += textOf(terms.get(end - 1).match()).length();
      if (chars >= CHARS_PER_PATTERN || end == terms.size()) {
        portions.add(terms.subList(start, end));
        start = end;
        chars = 0;
      }
    }
    return portions;
  }

  /** The terms name one field, and are either all values or all prefixes. */
  private static Filter anyOf(List<Filter.Term> alike) {
    List<String> texts = alike.stream().map(term -> textOf(term.match())).toList();
    Filter.Term first = alike.get(0);
    return matching(
        first,
        first.match() instanceof Match.Value
            ? ReleasePatterns.ofValues(texts)
            : ReleasePatterns.ofPrefixes(texts));
  }

  private static String textOf(Match listable) {
    return listable instanceof Match.Wildcard wildcard
        ? TextMatchBinder.prefixOf(wildcard.pattern()).orElseThrow()
        : ((Match.Value) listable).text();
  }

  private static Filter matching(Filter.Term typed, TextPattern pattern) {
    return new Filter.Term(
        typed.field(), typed.fieldPosition(), new Match.Regex(pattern, ""), typed.matchPosition());
  }
}
