package dev.stackroll.acceptance.agreement;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import dev.stackroll.acceptance.agreement.AnalyticsOracle.Counted;
import dev.stackroll.acceptance.agreement.OracleQuery.Group;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The conversion rates of one question. It tries every value of a dimension that events lack. */
final class OracleConversions {
  private static final List<String> GOALS = List.of("signup", "purchase");

  private final OracleQuery question;
  private final List<Counted> inRange;
  private final Set<String> lackedByAudience;
  private final Map<String, Set<String>> lackedByGoal = new HashMap<>();
  private final Set<String> unknownGoals;
  private final SetMultimap<Group, String> audience = HashMultimap.create();
  private final SetMultimap<List<Object>, String> converted = HashMultimap.create();

  OracleConversions(OracleQuery question, List<Counted> events) {
    this.question = question;
    inRange = events.stream().filter(each -> question.spans(each.event().time())).toList();
    lackedByAudience = lackedBy(question.event());
    GOALS.forEach(goal -> lackedByGoal.put(goal, lackedBy(goal)));
    unknownGoals = GOALS.stream().filter(this::mayBeKeptOut).collect(Collectors.toSet());
    for (Counted each : inRange.stream().filter(each -> each.visitor() != null).toList()) {
      Group group = question.groupOf(each.event().time(), each.dimensions());
      if (each.event().name().equals(question.event())
          && couldPass(each.dimensions(), lackedByAudience)) {
        audience.put(group, each.visitor());
      }
      if (question.filter().holds().test(each.dimensions())) {
        converted.put(List.of(each.event().name(), group), each.visitor());
      }
    }
  }

  Map<String, Double> of(Group group) {
    double all = audience.get(without(lackedByAudience, group)).size();
    Map<String, Double> figures = new HashMap<>(Map.of("audience", all));
    for (String goal : GOALS) {
      boolean known =
          all > 0
              && !unknownGoals.contains(goal)
              && without(lackedByGoal.get(goal), group).equals(group);
      double rate = Math.min(1, converted.get(List.of(goal, group)).size() / all);
      figures.put("conversion_rate:" + goal, known ? rate : Double.NaN);
    }
    return figures;
  }

  private Set<String> lackedBy(String event) {
    List<Counted> named =
        inRange.stream().filter(each -> each.event().name().equals(event)).toList();
    return SessionTraffic.VALUES.keySet().stream()
        .filter(name -> !named.isEmpty() && !OracleSession.DIMENSIONS.contains(name))
        .filter(name -> named.stream().noneMatch(each -> each.dimensions().containsKey(name)))
        .collect(Collectors.toSet());
  }

  /** Says whether some event would fail the filter only for want of what the goal lacks. */
  private boolean mayBeKeptOut(String goal) {
    Set<String> lacked = lackedByGoal.get(goal);
    return inRange.stream()
        .map(each -> Maps.filterKeys(each.dimensions(), name -> !lacked.contains(name)))
        .anyMatch(known -> !question.filter().holds().test(known) && couldPass(known, lacked));
  }

  private boolean couldPass(Map<String, String> dimensions, Set<String> lacked) {
    Stream<Map<String, String>> guesses = Stream.of(dimensions);
    for (String name : lacked) {
      guesses =
          guesses.flatMap(guess -> Stream.concat(Stream.of(guess), withEachValue(guess, name)));
    }
    return guesses.anyMatch(question.filter().holds());
  }

  private static Stream<Map<String, String>> withEachValue(Map<String, String> known, String name) {
    return SessionTraffic.VALUES.get(name).stream()
        .map(
            value ->
                ImmutableMap.<String, String>builder()
                    .putAll(known)
                    .put(name, value)
                    .buildOrThrow());
  }

  private Group without(Set<String> lacked, Group group) {
    return new Group(
        group.bucket(),
        IntStream.range(0, group.values().size())
            .mapToObj(
                i -> lacked.contains(question.groupBy().get(i)) ? null : group.values().get(i))
            .toList());
  }
}
