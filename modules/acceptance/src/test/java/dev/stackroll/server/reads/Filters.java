package dev.stackroll.server.reads;

import static dev.stackroll.server.reads.Condition.term;

import com.google.common.collect.Iterables;
import dev.stackroll.server.reads.Field.Kind;
import dev.stackroll.server.reads.Vocabulary.Point;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Generates filters from the values that some events or stacks hold. */
final class Filters {
  private final Dice dice;
  private final TextMatches matches;
  private final List<Facts> population;
  private final List<Field> defaults;

  private Filters(Dice dice, List<Facts> population, List<Field> defaults) {
    this.dice = dice;
    this.matches = new TextMatches(dice);
    this.population = population;
    this.defaults = defaults;
  }

  static Filters ofEvents(World world, Dice dice) {
    return new Filters(dice, world.events(), Field.DEFAULT_OF_EVENTS);
  }

  static Filters ofStoredStacks(World world, Dice dice) {
    return new Filters(dice, world.stacks(), Field.DEFAULT_OF_STORED_STACKS);
  }

  /** A tree over event and stack fields alike. */
  Condition mixed(int depth) {
    return tree(depth, List.of(Field.OF_EVENTS, Field.OF_STACKS));
  }

  /** Each leaf takes one of the lists at random, then a field of it. */
  Condition tree(int depth, List<List<Field>> sides) {
    Condition tree;
    if (depth == 0) {
      tree = dice.pick(dice.percent(8) ? withNoField() : eachForm(dice.pick(dice.pick(sides))));
    } else {
      List<Condition> parts =
          Stream.generate(() -> tree(dice.below(depth), sides)).limit(2 + dice.below(2)).toList();
      tree =
          dice.percent(40)
              ? Condition.all(dice.pick(" ", " AND ", " && "), parts)
              : Condition.any(dice.pick(" OR ", " || "), parts);
    }
    return dice.percent(30) ? tree.not(dice.pick("NOT ", "-", "!")) : tree;
  }

  /** One term for each way in which the field can be matched. */
  List<Condition> eachForm(Field field) {
    String name = dice.pick(field.names());
    String spelt = dice.percent(15) ? name.toUpperCase(Locale.ROOT) : name;
    List<Condition> values =
        switch (field.kind()) {
          case NUMBER -> numbers(field);
          case DATE -> dates(field);
          case FLAG -> flags(field);
          case GEO -> places(field);
          default -> texts(field);
        };
    List<Condition> terms = new ArrayList<>();
    values.forEach(value -> terms.add(term(spelt + ":" + value.text(), value.predicate())));
    terms.add(
        dice.percent(40)
            ? term("_missing_:" + spelt, Predicate.not(field::isPresent))
            : term(dice.pick("_exists_:" + spelt, spelt + ":*"), field::isPresent));
    return terms;
  }

  List<Condition> withNoField() {
    return withNoField(dice.pick(defaults));
  }

  /** Terms made from the values of one of the fields that they search. */
  List<Condition> withNoField(Field source) {
    return textMatches(source).stream()
        // With no field before it, a colon or a leading hyphen would be syntax.
        .map(match -> match.text().matches("-.*|[-\\w.@]*:.*") ? quoted(match) : match)
        .map(this::withNoField)
        .toList();
  }

  Condition withNoField(TextMatch match) {
    List<Predicate<Facts>> tests = defaults.stream().map(field -> on(field, match)).toList();
    return term(match.text(), facts -> Iterables.any(tests, test -> test.test(facts)));
  }

  private static TextMatch quoted(TextMatch plain) {
    return TextMatch.phrase(plain.text());
  }

  private List<Condition> texts(Field field) {
    List<Condition> terms = new ArrayList<>();
    for (TextMatch match : textMatches(field)) {
      // A filter's U+0000 must find the one that an event was sent with.
      terms.add(term(match.text().replace('\uFFFD', '\0'), on(field, match)));
    }
    if (dice.percent(30)) {
      Condition other = dice.pick(terms.subList(1, terms.size()));
      Condition phrase = terms.get(1);
      terms.set(1, (dice.percent(70) ? phrase.or(other) : phrase.and(other.not())).grouped());
    }
    return terms;
  }

  private static Predicate<Facts> on(Field field, TextMatch match) {
    return field.any(String.class, stored -> match.matches().test(field.kind(), stored));
  }

  private List<TextMatch> textMatches(Field field) {
    Predicate<String> usable =
        text -> field.kind() != Kind.WORDS || !TextMatch.words(text).isEmpty();
    List<String> values =
        field.values(holderOf(field.any(String.class, usable)), String.class).stream()
            .filter(usable)
            .toList();
    int at = dice.below(values.size());
    return matches.eachForm(field.kind(), values.get(at), values.get((at + 1) % values.size()));
  }

  private List<Condition> numbers(Field field) {
    double a = sample(field, Number.class).doubleValue();
    double b = sample(field, Number.class).doubleValue() + (dice.percent(20) ? 0.5 : 0);
    return comparisons(Interval.of(Math.min(a, b)), Interval.of(Math.max(a, b))).stream()
        .map(c -> term(c.text(), field.any(Number.class, n -> c.test().test(n.doubleValue()))))
        .toList();
  }

  private List<Condition> dates(Field field) {
    Interval a = Interval.of(Span.periodAround(sample(field, Instant.class), dice));
    Interval b = Interval.of(Span.periodAround(sample(field, Instant.class), dice));
    return (a.min() <= b.min() ? comparisons(a, b) : comparisons(b, a))
        .stream()
            .map(
                c ->
                    term(
                        c.text(),
                        field.any(Instant.class, at -> c.test().test((double) at.toEpochMilli()))))
            .toList();
  }

  /** A number, or the milliseconds of a period, with both ends included. */
  private record Interval(String text, double min, double max) {
    static Interval of(double number) {
      String text = BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
      return new Interval(text, number, number);
    }

    static Interval of(Span period) {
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

  private static List<Condition> flags(Field field) {
    return Stream.of(true, false)
        .map(flag -> term(flag.toString(), field.any(Boolean.class, flag::equals)))
        .toList();
  }

  private List<Condition> places(Field field) {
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

  private <T> T sample(Field field, Class<T> type) {
    return dice.pick(field.values(holderOf(field.any(type, value -> true)), type));
  }

  private Facts holderOf(Predicate<Facts> test) {
    return dice.pick(population.stream().filter(test).toList());
  }
}
