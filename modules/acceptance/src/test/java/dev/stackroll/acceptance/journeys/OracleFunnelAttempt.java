package dev.stackroll.acceptance.journeys;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The naive answer to a funnel, for one visitor. */
record OracleFunnelAttempt(List<KnownEvent> taken) {
  KnownEvent start() {
    return taken.get(0);
  }

  int steps() {
    return taken.size();
  }

  /**
   * Tries every start of every visitor by itself, but only the first and last of a run of equal
   * ones.
   */
  static List<OracleFunnelAttempt> furthest(
      JourneyProject shop, List<EventMatcher> steps, Integer window, Predicate<KnownEvent> kept) {
    List<OracleFunnelAttempt> attempts = new ArrayList<>();
    for (List<KnownEvent> all : shop.inOrderBy(KnownEvent::visitor)) {
      List<KnownEvent> deeds = all.stream().filter(kept).toList();
      OracleFunnelAttempt best = null;
      for (int first = 0; first < deeds.size(); first++) {
        KnownEvent start = deeds.get(first);
        if (!steps.get(0).test().test(start) || (first > 0 && deeds.get(first - 1).equals(start))) {
          continue;
        }
        List<KnownEvent> taken = new ArrayList<>(List.of(start));
        for (KnownEvent next : deeds.subList(first + 1, deeds.size())) {
          boolean inTime =
              window == null
                  ? next.visit() == start.visit()
                  : !next.time().isAfter(start.time().plusSeconds(60L * window));
          if (taken.size() < steps.size() && inTime && steps.get(taken.size()).test().test(next)) {
            taken.add(next);
          }
        }
        best = best == null || taken.size() >= best.steps() ? new OracleFunnelAttempt(taken) : best;
      }
      Optional.ofNullable(best).ifPresent(attempts::add);
    }
    return attempts;
  }

  static List<Long> reached(List<OracleFunnelAttempt> attempts, int steps) {
    return IntStream.rangeClosed(1, steps)
        .mapToObj(step -> attempts.stream().filter(each -> each.steps() >= step).count())
        .toList();
  }
}
