package dev.stackroll.maintenance.automatic;

import dev.stackroll.maintenance.automatic.RollupEstimator.Estimate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The disk space of one project's automatic rollups.
 *
 * @param bytesByRollup what each takes, or is expected to take once it is built
 */
record RollupBudget(long maxBytes, Map<Integer, Long> bytesByRollup) {
  /** Each adds two rows to the work of an event, which has some eighty without them. */
  private static final int MAX_ROLLUPS = 12;

  /** Some room is left, so that an estimate that is a little low wastes no build. */
  private static final double SHARE_FOR_NEW_ROLLUPS = 0.9;

  /** Picks the smallest candidates, since they are the quickest to build and to read. */
  List<Estimate> affordable(List<Estimate> candidates) {
    double room = SHARE_FOR_NEW_ROLLUPS * maxBytes - sum(bytesByRollup);
    List<Estimate> picked = new ArrayList<>();
    for (Estimate each :
        candidates.stream().sorted(Comparator.comparingLong(Estimate::bytes)).toList()) {
      room -= each.bytes();
      if (room >= 0 && bytesByRollup.size() + picked.size() < MAX_ROLLUPS) {
        picked.add(each);
      }
    }
    return picked;
  }

  /** Lists the largest rollups, as many as must go for the others to fit. */
  List<Integer> excess() {
    Map<Integer, Long> kept = new HashMap<>(bytesByRollup);
    List<Integer> excess = new ArrayList<>();
    while (sum(kept) > maxBytes) {
      Integer largest = Collections.max(kept.entrySet(), Map.Entry.comparingByValue()).getKey();
      kept.remove(largest);
      excess.add(largest);
    }
    return excess;
  }

  private static long sum(Map<Integer, Long> bytes) {
    return bytes.values().stream().mapToLong(each -> each).sum();
  }
}
