package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.OracleFilter.term;

import com.google.common.collect.Iterables;
import dev.stackroll.acceptance.searching.DocumentedField.Kind;
import dev.stackroll.acceptance.searching.Vocabulary.Point;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Generates filters from the values that some events or stacks hold. */
final class FilterGenerator {
  private final SeededChoices dice;
  private final TextMatchGenerator matches;
  private final List<OracleFacts> population;
  private final List<DocumentedField> defaults;

  private FilterGenerator(
      SeededChoices dice, List<OracleFacts> population, List<DocumentedField> defaults) {
    this.dice = dice;
    this.matches = new TextMatchGenerator(dice);
    this.population = population;
    this.defaults = defaults;
  }

  static FilterGenerator ofEvents(GeneratedProject world, SeededChoices dice) {
    return new FilterGenerator(dice, world.events(), DocumentedField.DEFAULT_OF_EVENTS);
  }

  static FilterGenerator ofStoredStacks(GeneratedProject world, SeededChoices dice) {
    return new FilterGenerator(dice, world.stacks(), DocumentedField.DEFAULT_OF_STORED_STACKS);
  }

  /** A tree over event and stack fields alike. */
  OracleFilter mixed(int depth) {
    return tree(depth, List.of(DocumentedField.OF_EVENTS, DocumentedField.OF_STACKS));
  }

  /** A tree over the event fields that rollup rows are divided by, and perhaps stack fields. */
  OracleFilter ofFacets(int depth) {
    List<DocumentedField> facets =
        Stream.of("environment", "level", "release", "type").map(DocumentedField::named).toList();
    return tree(
        depth, dice.percent(30) ? List.of(facets, DocumentedField.OF_STACKS) : List.of(facets));
  }

  /** A test of how stacks began, within one or two environments. */
  OracleFilter ofStartsInEnvironments() {
    List<DocumentedField> starts =
        Stream.of("first_occurrence", "first_release").map(DocumentedField::named).toList();
    OracleFilter named = OracleFilter.is("environment", dice.pick("production", "staging"));
    return (dice.percent(30) ? named.or(OracleFilter.is("environment", "production-eu")) : named)
        .and(tree(dice.below(2), List.of(starts)));
  }

  /** Each leaf takes one of the lists at random, then a field of it. */
  OracleFilter tree(int depth, List<List<DocumentedField>> sides) {
    OracleFilter tree;
    if (depth == 0) {
      tree = dice.pick(dice.percent(8) ? withNoField() : eachForm(dice.pick(dice.pick(sides))));
    } else {
      List<OracleFilter> parts =
          Stream.generate(() -> tree(dice.below(depth), sides)).limit(2 + dice.below(2)).toList();
      tree =
          dice.percent(40)
              ? OracleFilter.all(dice.pick(" ", " AND ", " && "), parts)
              : OracleFilter.any(dice.pick(" OR ", " || "), parts);
    }
    return dice.percent(30) ? tree.not(dice.pick("NOT ", "-", "!")) : tree;
  }

  /** One term for each way in which the field can be matched. */
  List<OracleFilter> eachForm(DocumentedField field) {
    String name = dice.pick(field.names());
    String spelt = dice.percent(15) ? name.toUpperCase(Locale.ROOT) : name;
    List<OracleFilter> values =
        switch (field.kind()) {
          case NUMBER -> numbers(field);
          case DATE -> dates(field);
          case FLAG -> flags(field);
          case GEO -> places(field);
          default -> texts(field);
        };
    List<OracleFilter> terms = new ArrayList<>();
    values.forEach(value -> terms.add(value.spelt(spelt + ":" + value.text())));
    terms.add(
        dice.percent(40)
            ? term("_missing_:" + spelt, Predicate.not(field::isPresent))
            : term(dice.pick("_exists_:" + spelt, spelt + ":*"), field::isPresent));
    return terms;
  }

  List<OracleFilter> withNoField() {
    return withNoField(dice.pick(defaults));
  }

  /** Terms made from the values of one of the fields that they search. */
  List<OracleFilter> withNoField(DocumentedField source) {
    return textMatches(source).stream()
        // With no field before it, a colon or a leading hyphen would be syntax.
        .map(match -> match.text().matches("-.*|[-\\w.@]*:.*") ? quoted(match) : match)
        .map(this::withNoField)
        .toList();
  }

  OracleFilter withNoField(OracleTextMatch match) {
    List<Predicate<OracleFacts>> tests = defaults.stream().map(field -> on(field, match)).toList();
    return term(match.text(), facts -> Iterables.any(tests, test -> test.test(facts)));
  }

  private static OracleTextMatch quoted(OracleTextMatch plain) {
    return OracleTextMatch.phrase(plain.text());
  }

  private List<OracleFilter> texts(DocumentedField field) {
    List<OracleFilter> terms = new ArrayList<>();
    for (OracleTextMatch match : textMatches(field)) {
      // A filter's U+0000 must find the one that an event was sent with.
      String text = match.text().replace('\uFFFD', '\0');
      boolean isPattern = terms.size() >= TextMatchGenerator.LITERAL_FORMS;
      terms.add(
          isPattern
              ? term(text, on(field, match))
              : OracleFilter.literal(field, text, on(field, match)));
    }
    if (dice.percent(30)) {
      OracleFilter other = dice.pick(terms.subList(1, terms.size()));
      OracleFilter phrase = terms.get(1);
      terms.set(1, (dice.percent(70) ? phrase.or(other) : phrase.and(other.not())).grouped());
    }
    return terms;
  }

  private static Predicate<OracleFacts> on(DocumentedField field, OracleTextMatch match) {
    return field.any(String.class, stored -> match.matches().test(field.kind(), stored));
  }

  private List<OracleTextMatch> textMatches(DocumentedField field) {
    Predicate<String> usable =
        text -> field.kind() != Kind.WORDS || !OracleTextMatch.words(text).isEmpty();
    List<String> values =
        field.values(holderOf(field.any(String.class, usable)), String.class).stream()
            .filter(usable)
            .toList();
    int at = dice.below(values.size());
    return matches.eachForm(field.kind(), values.get(at), values.get((at + 1) % values.size()));
  }

  private List<OracleFilter> numbers(DocumentedField field) {
    double a = sample(field, Number.class).doubleValue();
    double b = sample(field, Number.class).doubleValue() + (dice.percent(20) ? 0.5 : 0);
    return comparisons(Interval.of(Math.min(a, b)), Interval.of(Math.max(a, b))).stream()
        .map(c -> term(c.text(), field.any(Number.class, n -> c.test().test(n.doubleValue()))))
        .toList();
  }

  private List<OracleFilter> dates(DocumentedField field) {
    Interval a = periodOf(field);
    Interval b = periodOf(field);
    return (a.min() <= b.min() ? comparisons(a, b) : comparisons(b, a))
        .stream()
            .map(
                c ->
                    term(
                        c.text(),
                        field.any(Instant.class, at -> c.test().test((double) at.toEpochMilli()))))
            .toList();
  }

  /** A key in {@code data} has no type, so only a whole ISO date is surely a date there. */
  private Interval periodOf(DocumentedField field) {
    Instant moment = sample(field, Instant.class);
    return Stream.generate(() -> OracleTimeRange.periodAround(moment, dice))
        .filter(
            period ->
                !field.key().startsWith("data.")
                    || period.text().matches("\\d+-\\d+-\\d+(T.+:.+)?"))
        .map(Interval::of)
        .findFirst()
        .orElseThrow();
  }

  /** A number, or the milliseconds of a period, with both ends included. */
  private record Interval(String text, double min, double max) {
    static Interval of(double number) {
      String text = BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
      return new Interval(text, number, number);
    }

    static Interval of(OracleTimeRange period) {
      return new Interval(
          period.text(),
          (double) period.start().toEpochMilli(),
          (double) (period.end().toEpochMilli() - 1));
    }
  }

  private record Comparison(String text, Predicate<Double> test) {}

  /** A value, a lower bound, an upper bound and a range. */
  private List<Comparison> comparisons(Interval low, Interval high) {
    var from = new Comparison("[" + low.text(), x -> x >= low.min());
    var after = new Comparison("{" + low.text(), x -> x > low.max());
    var upTo = new Comparison(high.text() + "]", x -> x <= high.max());
    var before = new Comparison(high.text() + "}", x -> x < high.min());
    boolean apart = low.max() + 1 < high.min();
    Comparison start = apart ? dice.pick(List.of(from, after)) : from;
    Comparison end = apart ? dice.pick(List.of(upTo, before)) : upTo;
    return List.of(
        new Comparison(low.text(), x -> x >= low.min() && x <= low.max()),
        dice.pick(
            List.of(
                new Comparison(">=" + low.text(), from.test()),
                new Comparison(">" + low.text(), after.test()),
                new Comparison(start.text() + " TO *]", start.test()))),
        dice.pick(
            List.of(
                new Comparison("<=" + high.text(), upTo.test()),
                new Comparison("<" + high.text(), before.test()),
                new Comparison("[* TO " + end.text(), end.test()))),
        new Comparison(start.text() + " TO " + end.text(), start.test().and(end.test())));
  }

  private static List<OracleFilter> flags(DocumentedField field) {
    return Stream.of(true, false)
        .map(flag -> term(flag.toString(), field.any(Boolean.class, flag::equals)))
        .toList();
  }

  private List<OracleFilter> places(DocumentedField field) {
    Point at = sample(field, Point.class);
    double reach = dice.pick(List.of(0.125, 0.625, 2.0));
    var northWest = new Point(at.latitude() + reach, at.longitude() - reach);
    var southEast = new Point(at.latitude() - reach, at.longitude() + reach);
    Predicate<Point> inBox =
        point ->
            Math.abs(point.latitude() - at.latitude()) <= reach
                && Math.abs(point.longitude() - at.longitude()) <= reach;
    return List.of(
        term(at.text(), field.any(Point.class, at::equals)),
        term(
            "[%s TO %s]".formatted(northWest.text(), southEast.text()),
            field.any(Point.class, inBox)));
  }

  private <T> T sample(DocumentedField field, Class<T> type) {
    return dice.pick(field.values(holderOf(field.any(type, value -> true)), type));
  }

  private OracleFacts holderOf(Predicate<OracleFacts> test) {
    return dice.pick(population.stream().filter(test).toList());
  }
}
