package dev.stackroll.search.copier;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.stackroll.rollup.coverage.UncopiedRollups;
import dev.stackroll.rollup.coverage.UncopiedRollups.ChangedRow;
import dev.stackroll.rollup.rows.OccurrenceTally;
import dev.stackroll.rollup.sketch.UserSketch;
import dev.stackroll.search.schema.Facet;
import dev.stackroll.search.schema.RollupColumns.Document;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One of a stack's rollup rows, with what its events add up to in each facet. */
final class DividedRow {
  /** A row with more stays undivided, so that a flood of values cannot multiply the documents. */
  static final int MAX_FACETS = 200;

  private final ChangedRow row;
  private final Map<Facet, OccurrenceTally> tallies = new HashMap<>();
  private final Map<Facet, UserSketch> users = new HashMap<>();
  private boolean overflowed;

  DividedRow(ChangedRow row) {
    this.row = row;
  }

  ChangedRow row() {
    return row;
  }

  void add(Facet facet, OccurrenceTally tally, LongStream userHashes) {
    if (overflowed) {
      return;
    }
    tallies.merge(facet, tally, OccurrenceTally::plus);
    users.computeIfAbsent(facet, first -> new UserSketch()).addAll(userHashes);
    if (tallies.size() > MAX_FACETS) {
      overflow();
    }
  }

  void overflow() {
    overflowed = true;
    tallies.clear();
    users.clear();
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  Document whole() {
    var everybody = new UserSketch();
    everybody.addAll(List.copyOf(users.values()));
    Facet onlyFacet = tallies.size() == 1 ? Iterables.getOnlyElement(tallies.keySet()) : null;
    return new Document(row, true, onlyFacet, row.tally(), everybody.count());
  }

  /** A row with a single facet needs no parts, because {@link #whole} has that facet. */
  Stream<Document> parts() {
    return tallies.size() == 1 ? Stream.empty() : tallies.keySet().stream().map(this::part);
  }

  UncopiedRollups.CopiedRow copied() {
    Map<Long, UserSketch> byFacetId = new HashMap<>();
    users.forEach(
        (facet, sketch) -> {
          if (!sketch.isEmpty()) {
            byFacetId.put(facet.id(), sketch);
          }
        });
    return new UncopiedRollups.CopiedRow(row, byFacetId);
  }

  private Document part(Facet facet) {
    long count = requireNonNull(users.get(facet)).count();
    return new Document(row, false, facet, requireNonNull(tallies.get(facet)), count);
  }
}
