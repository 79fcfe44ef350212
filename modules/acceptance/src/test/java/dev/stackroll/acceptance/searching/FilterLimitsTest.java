package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.OracleFilter.is;
import static dev.stackroll.acceptance.searching.OracleFilter.term;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.searching.DocumentedField.Kind;
import dev.stackroll.acceptance.support.ApiReply;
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
    IntFunction<OracleFilter> ofEvents = FilterLimitsTest::someEvents;
    IntFunction<OracleFilter> ofStacks = FilterLimitsTest::someStacks;
    IntFunction<OracleFilter> ofBoth = level -> (level % 3 == 0 ? ofStacks : ofEvents).apply(level);
    for (IntFunction<OracleFilter> leaves : List.of(ofEvents, ofStacks, ofBoth)) {
      checkFirstPage(nested(MAX_DEPTH, leaves, false));
      checkEverywhere(nested(MAX_DEPTH, leaves, true));
    }
    checkStacks(nested(MAX_DEPTH, ofStacks, false));
  }

  @Test
  void theMostTermsWorkOnOneSide() {
    checkEverywhere(anyOf("count", MAX_TERMS, i -> number("count", 2 * i)));
    checkFirstPage(anyOf("occurrences", MAX_TERMS, i -> number("occurrences", 2 * i)));
    checkFirstPage(
        anyOf("message", MAX_TERMS, i -> word("message", OracleTextMatch.bare(code(i)))));
    checkFirstPage(anyOf("message", MAX_TERMS, i -> prefix(code(i))));
    checkStacks(anyOf("title", MAX_TERMS, i -> word("title", OracleTextMatch.bare(code(i)))));
  }

  @Test
  void theMostTermsWorkAcrossBothSides() {
    int half = MAX_TERMS / 2;
    checkEverywhere(
        anyOf("count", half, i -> number("count", 3 + i))
            .or(anyOf("occurrences", half, i -> number("occurrences", 3 * i))));
    checkFirstPage(
        anyOf("message", half, i -> word("message", OracleTextMatch.bare(code(i))))
            .or(anyOf("title", half, i -> word("title", OracleTextMatch.bare(code(i))))));
  }

  @Test
  void theMostTermsWithNoFieldWorkOnOneSide() {
    List<OracleFilter> words = IntStream.range(0, MAX_TERMS).mapToObj(this::anywhere).toList();
    checkFirstPage(OracleFilter.any(" OR ", words));
    checkFirstPage(OracleFilter.all(" ", Lists.transform(words, word -> word.not("-"))));
  }

  /** A filter with many parts on stacks is tested row by row, a dozen times for each term. */
  @Test
  void termsWithNoFieldAcrossBothSidesAreRefusedByTheThousandOnlyInManyGroups() {
    List<OracleFilter> words = IntStream.range(1, MAX_TERMS - 8).mapToObj(this::anywhere).toList();
    OracleFilter most = OracleFilter.any(" OR ", words);

    checkFirstPage(most.or(is("status", "fixed")));
    checkEverywhere(OracleFilter.any(" OR ", words.subList(0, 12)).or(mixedGroups(4)));
    assertRefused(most.or(mixedGroups(4)).text(), "1,?100");
  }

  @Test
  void theMostPatternsWorkAndOneMoreIsRefused() {
    IntFunction<OracleFilter> suffix =
        i -> word("message", OracleTextMatch.wildcard("", '*', code(i + 20)));

    checkFirstPage(anyOf("message", MAX_PATTERNS, suffix));
    checkFirstPage(anyOf("message", MAX_PATTERNS, suffix).or(is("status", "fixed")));
    assertRefused(anyOf("message", MAX_PATTERNS + 1, suffix).text(), "128");
  }

  @Test
  void manyGroupsThatEachMixBothSidesWork() {
    List<OracleFilter> groups = new ArrayList<>();
    for (int group = 0; group < 32; group++) {
      int base = group;
      groups.add(
          anyOf("count", 16, i -> number("count", base % 3 + 2 * i))
              .and(anyOf("occurrences", 16, i -> number("occurrences", base + 5 * i))));
    }
    checkFirstPage(OracleFilter.any(" OR ", groups));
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
        ApiReply answer = world.get("stack-rollups", "filter", filter.formatted(pattern));
        cases.check(() -> answer.problem(400, "invalid_filter"), filter, pattern);
      }
    }
  }

  private void assertRefused(String filter, String limit) {
    assertThat(world.get("stack-rollups", "filter", filter).problem(400, "invalid_filter"))
        .containsPattern(limit);
  }

  /** AND and OR in turn. A pair of brackets is a level, and so is a negation. */
  private static OracleFilter nested(int depth, IntFunction<OracleFilter> leaves, boolean negated) {
    OracleFilter filter = leaves.apply(0);
    for (int step = 1, level = 0; level < depth; step++) {
      boolean negate = negated && step % 3 == 0 && level + 2 <= depth;
      OracleFilter inner = negate ? filter.grouped().not() : filter.grouped();
      OracleFilter leaf = leaves.apply(step);
      filter = step % 2 == 0 ? leaf.not().and(inner) : leaf.or(inner);
      level += negate ? 2 : 1;
    }
    return filter;
  }

  /** Different events for each step, so that every level decides some of the answer. */
  private static OracleFilter someEvents(int step) {
    return term(
        "data.serial:[%d TO %d}".formatted(50 * step, 50 * (step + 1)),
        event -> event.number(StackTraffic.SERIAL) / 50 == step);
  }

  private static OracleFilter someStacks(int step) {
    return term("occurrences:" + (step + 1), number("occurrences", step + 1).predicate());
  }

  private static OracleFilter mixedGroups(int groups) {
    return OracleFilter.any(
        " OR ",
        IntStream.range(0, groups).mapToObj(i -> someEvents(i).and(someStacks(i))).toList());
  }

  private static OracleFilter anyOf(String field, int terms, IntFunction<OracleFilter> value) {
    OracleFilter values =
        OracleFilter.any(" OR ", IntStream.range(0, terms).mapToObj(value).toList());
    return term(field + ":" + values.grouped().text(), values.predicate());
  }

  private static OracleFilter number(String field, int value) {
    return term(
        "" + value,
        facts -> holder(facts, field).any(field, Number.class, n -> n.longValue() == value));
  }

  private static OracleFilter word(String field, OracleTextMatch match) {
    return term(
        match.text(),
        facts ->
            holder(facts, field)
                .any(field, String.class, text -> match.matches().test(Kind.WORDS, text)));
  }

  private static OracleFilter prefix(String start) {
    return term(
        start + "*",
        event ->
            event.any(
                "message",
                String.class,
                message ->
                    Iterables.any(OracleTextMatch.words(message), word -> word.startsWith(start))));
  }

  private OracleFilter anywhere(int index) {
    return filters.withNoField(OracleTextMatch.bare(code(index)));
  }

  private static OracleFacts holder(OracleFacts facts, String field) {
    return List.of("title", "occurrences").contains(field) ? facts.stack() : facts;
  }

  /** Distinct and short, so that the most terms fit the longest filter. A few are in the world. */
  private static String code(int index) {
    return Integer.toString(index, Character.MAX_RADIX);
  }

  private void checkFirstPage(OracleFilter filter) {
    checkRanking(filter, OracleTimeRange.ALL, dice.pick(SearchOracle.RANKINGS), 50);
  }

  private void checkEverywhere(OracleFilter filter) {
    checkFirstPage(filter);
    checkIds("events", filter, "-date", sort -> oracle.eventIds(filter, OracleTimeRange.ALL, sort));
    String total = Long.toString(SearchOracle.total(oracle.matching(filter, OracleTimeRange.ALL)));
    ApiReply stats = world.get("stack-rollups/stats", filter, OracleTimeRange.ALL);
    cases.check(
        () -> assertThat(stats.expect(200).text("total_events")).isEqualTo(total),
        "stats",
        filter.text());
  }

  private void checkStacks(OracleFilter filter) {
    checkIds("stacks", filter, "-last_occurrence", sort -> oracle.stackIds(filter, sort));
  }

  private void checkIds(
      String route, OracleFilter filter, String sort, Function<String, List<String>> expected) {
    PageChecker<String> paging = PageChecker.ofIds(world.api(), expected.apply(sort));
    cases.check(
        () -> paging.assertFirstPage(list(route, filter, OracleTimeRange.ALL, sort, 50), 50),
        route,
        filter.text());
  }
}
