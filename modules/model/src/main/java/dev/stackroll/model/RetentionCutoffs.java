package dev.stackroll.model;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Says which events with a stack a read must hide, because they have expired or their project is
 * deleted. Most projects share one cutoff, so only the others are named.
 *
 * @param usual the earliest date that is shown for a project that is not named here
 * @param others the projects that differ, by their cutoff
 * @param deleted the projects of which nothing is shown
 */
public record RetentionCutoffs(Instant usual, Map<Instant, List<Long>> others, List<Long> deleted) {
  /** Each costs three of the 1,024 clauses that the smallest Elasticsearch node allows a query. */
  static final int MAX_OTHERS = 200;

  /** Elasticsearch takes 65,536 values in a list. */
  private static final int MAX_NAMED_PROJECTS = 20_000;

  public static RetentionCutoffs of(Map<Instant, List<Long>> projectsByCutoff, List<Long> deleted) {
    Map<Instant, List<Long>> others = new TreeMap<>(projectsByCutoff);
    Instant usual =
        others.entrySet().stream()
            .max(Comparator.comparingInt(group -> group.getValue().size()))
            .map(Map.Entry::getKey)
            .orElse(TimeRange.EARLIEST);
    others.remove(usual);
    int named = deleted.size() + others.values().stream().mapToInt(List::size).sum();
    if (others.size() > MAX_OTHERS || named > MAX_NAMED_PROJECTS) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          ("One read can span %d unusual retentions, in %d projects. Read one project, or use a"
                  + " token for fewer.")
              .formatted(MAX_OTHERS, MAX_NAMED_PROJECTS));
    }
    return new RetentionCutoffs(usual, others, deleted);
  }
}
