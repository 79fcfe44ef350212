package dev.stackroll.analytics.query.parse;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.filter.Filter;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.filter.Match;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.search.field.ReleaseTerms;
import dev.stackroll.search.schema.DataTerms;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a filter's syntax its meaning for dimensions, or refuses it at the term at fault. */
public final class DimensionFilterParser implements Filter.Visitor<DimensionFilter> {
  private final StoredSpellings spellings;

  /** The limit counts a pattern once, in however many spellings it is tried. */
  private int typedPatterns;

  private DimensionFilterParser(StoredSpellings spellings) {
    this.spellings = spellings;
  }

  public static DimensionFilter parse(String text, FilterRules rules) {
    var parser = new DimensionFilterParser(new StoredSpellings(rules));
    DimensionFilter filter =
        ReleaseTerms.asPatterns(
                FilterParser.parse(text, rules.limits()), DimensionFilterParser::isOfRelease)
            .accept(parser);
    QueryCostLimit.PATTERNS.check(parser.typedPatterns);
    return filter;
  }

  @Override
  public DimensionFilter and(Filter.And and) {
    return new DimensionFilter.All(
        and.parts().stream().flatMap(part -> part.accept(this).conjuncts().stream()).toList());
  }

  /** Values of one dimension become one list, which a rollup index can look up. */
  @Override
  public DimensionFilter or(Filter.Or or) {
    Map<String, Set<String>> values = new LinkedHashMap<>();
    List<DimensionFilter> parts = new ArrayList<>();
    for (Filter each : or.parts()) {
      DimensionFilter part = each.accept(this);
      if (part instanceof DimensionFilter.OneOf oneOf && !oneOf.orMissing()) {
        values.computeIfAbsent(oneOf.dimension(), first -> new HashSet<>()).addAll(oneOf.values());
      } else {
        parts.add(part);
      }
    }
    values.forEach(
        (dimension, all) ->
            parts.add(new DimensionFilter.OneOf(dimension, Set.copyOf(all), false)));
    return parts.size() == 1 ? parts.get(0) : new DimensionFilter.Any(List.copyOf(parts));
  }

  @Override
  public DimensionFilter not(Filter.Not not) {
    return new DimensionFilter.Not(not.inner().accept(this));
  }

  @Override
  public DimensionFilter term(Filter.Term term) {
    String field = term.field();
    if (field == null) {
      throw faultAt(
          term.fieldPosition(),
          "Each term needs a dimension, as in country:DE. Put quotes around a value that holds a"
              + " space");
    }
    String dimension =
        DimensionNames.find(field)
            .orElseThrow(() -> faultAt(term.fieldPosition(), DimensionNames.unknown(field)));
    if (term.match() instanceof Match.Wildcard || term.match() instanceof Match.Regex) {
      typedPatterns++;
    }
    return term.match().accept(new MatchParser(dimension, spellings));
  }

  /** A report's row links to its release in quotes, which must find that row alone. */
  private static boolean isOfRelease(Filter.Term term) {
    String field = term.field();
    return field != null
        && DimensionNames.find(field).filter(Dimensions::holdsReleases).isPresent()
        && !(term.match() instanceof Match.Value value && value.quoted());
  }

  private static Problem faultAt(int position, String message) {
    return Problem.at(Problem.Code.INVALID_FILTER, position, message);
  }

  private record MatchParser(String dimension, StoredSpellings spellings)
      implements Match.Visitor<DimensionFilter> {
    @Override
    public DimensionFilter value(Match.Value value) {
      return new DimensionFilter.OneOf(
          dimension, spellings.ofValue(dimension, Text.storable(value.text())), false);
    }

    @Override
    public DimensionFilter wildcard(Match.Wildcard wildcard) {
      return like(wildcard.pattern(), true);
    }

    /** Somebody who types {@code page:/cart/} means the path, which no such pattern matches. */
    @Override
    public DimensionFilter regex(Match.Regex regex) {
      DimensionFilter like = like(regex.pattern(), false);
      return StoredSpellings.isPath(dimension)
          ? new DimensionFilter.Any(List.of(like, value(new Match.Value(regex.typed(), false))))
          : like;
    }

    @Override
    public DimensionFilter range(Match.Range range) {
      return new DimensionFilter.Between(
          dimension, inside(range.lower(), 1).and(inside(range.upper(), -1)));
    }

    @Override
    public DimensionFilter exists(Match.Exists exists) {
      return new DimensionFilter.Not(DimensionFilter.missing(dimension));
    }

    private DimensionFilter like(TextPattern typed, boolean isWildcard) {
      List<DimensionFilter> likes =
          spellings.ofPattern(dimension, typed).stream()
              .<DimensionFilter>map(
                  pattern ->
                      new DimensionFilter.Like(
                          dimension, pattern, isWildcard, Re2Patterns.compile(pattern)))
              .toList();
      return likes.size() == 1 ? likes.get(0) : new DimensionFilter.Any(likes);
    }

    /** The side is 1 for a lower bound, and -1 for an upper bound. */
    private Predicate<BigDecimal> inside(Match.@Nullable Bound bound, int side) {
      if (bound == null) {
        return number -> true;
      }
      BigDecimal end = DataTerms.number(bound.text()).orElse(null);
      if (end == null) {
        throw faultAt(
            bound.position(),
            "A range on %s takes numbers, not %s"
                .formatted(Text.quoted(dimension), Text.quoted(bound.text())));
      }
      return number -> number.compareTo(end) * side >= (bound.included() ? 0 : 1);
    }
  }
}
