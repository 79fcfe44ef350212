package dev.stackroll.server.reads;

import static dev.stackroll.server.reads.Condition.is;
import static dev.stackroll.server.reads.Condition.term;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.stackroll.server.Answer;
import dev.stackroll.server.reads.Field.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the limits on a filter allow, the stores must be able to run. */
@Tag("stores")
class FilterLimitsTest extends AgainstOracle {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_TERMS = 1_024;
  private static final int MAX_LENGTH = 8_192;
  private static final int MAX_PATTERNS = 128;

  @Test
  void theDeepestFilterWorksOnEitherSideAndAcrossBoth() {
    IntFunction<Condition> ofEvents = FilterLimitsTest::someEvents;
    IntFunction<Condition> ofStacks = FilterLimitsTest::someStacks;
    IntFunction<Condition> ofBoth = level -> (level % 3 == 0 ? ofStacks : ofEvents).apply(level);
    for (IntFunction<Condition> leaves : List.of(ofEvents, ofStacks, ofBoth)) {
      checkFirstPage(nested(MAX_DEPTH, leaves, false));
      checkEverywhere(nested(MAX_DEPTH, leaves, true));
    }
    checkStacks(nested(MAX_DEPTH, ofStacks, false));
  }

  @Test
  void theMostTermsWorkOnOneSide() {
    checkEverywhere(anyOf("count", MAX_TERMS, i -> number("count", 2 * i)));
    checkFirstPage(anyOf("occurrences", MAX_TERMS, i -> number("occurrences", 2 * i)));
    checkFirstPage(anyOf("message", MAX_TERMS, i -> word("message", TextMatch.bare(code(i)))));
    checkFirstPage(anyOf("message", MAX_TERMS, i -> prefix(code(i))));
    checkStacks(anyOf("title", MAX_TERMS, i -> word("title", TextMatch.bare(code(i)))));
  }

  @Test
  void theMostTermsWorkAcrossBothSides() {
    int half = MAX_TERMS / 2;
    checkEverywhere(
        anyOf("count", half, i -> number("count", 3 + i))
            .or(anyOf("occurrences", half, i -> number("occurrences", 3 * i))));
    checkFirstPage(
        anyOf("message", half, i -> word("message", TextMatch.bare(code(i))))
            .or(anyOf("title", half, i -> word("title", TextMatch.bare(code(i))))));
  }

  @Test
  void theMostTermsWithNoFieldWorkOnOneSide() {
    List<Condition> words = IntStream.range(0, MAX_TERMS).mapToObj(this::anywhere).toList();
    checkFirstPage(Condition.any(" OR ", words));
    checkFirstPage(Condition.all(" ", Lists.transform(words, word -> word.not("-"))));
  }

  /** Each is a dozen tests of every row there, so fewer fit than the limit on terms. */
  @Test
  void termsWithNoFieldAcrossBothSidesWorkByTheDozenAndAreRefusedByTheThousand() {
    List<Condition> words = IntStream.range(1, MAX_TERMS).mapToObj(this::anywhere).toList();
    Condition fixed = is("status", "fixed");

    checkFirstPage(Condition.any(" OR ", words.subList(0, 12)).or(fixed));
    assertRefused(Condition.any(" OR ", words).or(fixed).text(), "1,?100");
  }

  @Test
  void theMostPatternsWorkAndOneMoreIsRefused() {
    IntFunction<Condition> suffix = i -> word("message", TextMatch.wildcard("", '*', code(i + 20)));

    checkFirstPage(anyOf("message", MAX_PATTERNS, suffix));
    checkFirstPage(anyOf("message", MAX_PATTERNS, suffix).or(is("status", "fixed")));
    assertRefused(anyOf("message", MAX_PATTERNS + 1, suffix).text(), "128");
  }

  @Test
  void manyGroupsThatEachMixBothSidesWork() {
    List<Condition> groups = new ArrayList<>();
    for (int group = 0; group < 32; group++) {
      int base = group;
      groups.add(
          anyOf("count", 16, i -> number("count", base % 3 + 2 * i))
              .and(anyOf("occurrences", 16, i -> number("occurrences", base + 5 * i))));
    }
    checkFirstPage(Condition.any(" OR ", groups));
  }

  @Test
  void aFilterJustPastALimitIsRefusedByItsNumber() {
    assertRefused(nested(MAX_DEPTH + 1, FilterLimitsTest::someEvents, false).text(), "32");
    assertRefused("a ".repeat(MAX_TERMS + 1), "1,?024");
    assertRefused("a".repeat(MAX_LENGTH + 1), "8,?192");
  }

  @Test
  void aPatternTooComplexToRunIsTheCallersFault() {
    List<String> patterns =
        List.of(
            "/.*a.{40}/",
            "/(a|b)*a(a|b){30}/",
            "/((a{100}){100}){100}/",
            "/" + "a".repeat(1_001) + "/",
            "*a" + "?".repeat(40));
    for (String pattern : patterns) {
      for (String filter : List.of("tag:%s", "title:%s", "message:%s OR status:fixed")) {
        Answer answer = world.get("stack-rollups", "filter", filter.formatted(pattern));
        cases.check(() -> answer.problem(400, "invalid_filter"), filter, pattern);
      }
    }
  }

  private void assertRefused(String filter, String limit) {
    assertThat(world.get("stack-rollups", "filter", filter).problem(400, "invalid_filter"))
        .containsPattern(limit);
  }

  /** AND and OR in turn. A pair of brackets is a level, and so is a negation. */
  private static Condition nested(int depth, IntFunction<Condition> leaves, boolean negated) {
    Condition filter = leaves.apply(0);
    for (int step = 1, level = 0; level < depth; step++) {
      boolean negate = negated && step % 3 == 0 && level + 2 <= depth;
      Condition inner = negate ? filter.grouped().not() : filter.grouped();
      Condition leaf = leaves.apply(step);
      filter = step % 2 == 0 ? leaf.not().and(inner) : leaf.or(inner);
      level += negate ? 2 : 1;
    }
    return filter;
  }

  /** Different events for each step, so that every level decides some of the answer. */
  private static Condition someEvents(int step) {
    return term(
        "data.serial:[%d TO %d}".formatted(50 * step, 50 * (step + 1)),
        event -> event.number(Traffic.SERIAL) / 50 == step);
  }

  private static Condition someStacks(int step) {
    return term("occurrences:" + (step + 1), number("occurrences", step + 1).predicate());
  }

  private static Condition anyOf(String field, int terms, IntFunction<Condition> value) {
    Condition values = Condition.any(" OR ", IntStream.range(0, terms).mapToObj(value).toList());
    return term(field + ":" + values.grouped().text(), values.predicate());
  }

  private static Condition number(String field, int value) {
    return term(
        "" + value,
        facts -> holder(facts, field).any(field, Number.class, n -> n.longValue() == value));
  }

  private static Condition word(String field, TextMatch match) {
    return term(
        match.text(),
        facts ->
            holder(facts, field)
                .any(field, String.class, text -> match.matches().test(Kind.WORDS, text)));
  }

  private static Condition prefix(String start) {
    return term(
        start + "*",
        event ->
            event.any(
                "message",
                String.class,
                message ->
                    Iterables.any(TextMatch.words(message), word -> word.startsWith(start))));
  }

  private Condition anywhere(int index) {
    return filters.withNoField(TextMatch.bare(code(index)));
  }

  private static Facts holder(Facts facts, String field) {
    return List.of("title", "occurrences").contains(field) ? facts.stack() : facts;
  }

  /** Distinct and short, so that the most terms fit the longest filter. A few are in the world. */
  private static String code(int index) {
    return Integer.toString(index, Character.MAX_RADIX);
  }

  private void checkFirstPage(Condition filter) {
    checkRanking(filter, Span.ALL, dice.pick(Oracle.RANKINGS), 50);
  }

  private void checkEverywhere(Condition filter) {
    checkFirstPage(filter);
    checkIds("events", filter, "-date", sort -> oracle.eventIds(filter, Span.ALL, sort));
    String total = Long.toString(Oracle.total(oracle.matching(filter, Span.ALL)));
    Answer stats = world.get("stack-rollups/stats", filter, Span.ALL);
    cases.check(
        () -> assertThat(stats.expect(200).text("total_events")).isEqualTo(total),
        "stats",
        filter.text());
  }

  private void checkStacks(Condition filter) {
    checkIds("stacks", filter, "-last_occurrence", sort -> oracle.stackIds(filter, sort));
  }

  private void checkIds(
      String route, Condition filter, String sort, Function<String, List<String>> expected) {
    Paging<String> paging = Paging.ofIds(world.api(), expected.apply(sort));
    cases.check(
        () -> paging.assertFirstPage(list(route, filter, Span.ALL, sort, 50), 50),
        route,
        filter.text());
  }
}
