package dev.stackroll.rollup.rows;

import static dev.stackroll.rollup.rows.SampleOccurrences.NOON;
import static dev.stackroll.rollup.rows.SampleOccurrences.STACK;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowDeltasTest {
  private static final List<String> RELEASES_IN_ORDER = List.of("abc", "def", "1.9.0", "1.10.0");

  @Test
  void countersMatchANaiveSumInWhateverOrderAndGroupsTheyAreMerged() {
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(seed);
      List<StackOccurrence> all =
          Stream.generate(() -> randomOccurrence(random)).limit(1 + random.nextInt(120)).toList();

      StackCountersRow sum = mergeAtRandom(all, random).ofKind(StackCountersRow.class).get(0);

      List<Instant> dates = all.stream().map(StackOccurrence::date).sorted().toList();
      List<String> releases =
          all.stream()
              .filter(each -> each.release() != null)
              .sorted(
                  Comparator.comparing(StackOccurrence::date)
                      .thenComparing(each -> RELEASES_IN_ORDER.indexOf(each.release())))
              .map(StackOccurrence::release)
              .toList();
      long total = all.stream().mapToLong(StackOccurrence::count).sum();
      assertThat(sum.tally())
          .as("seed %d", seed)
          .isEqualTo(new OccurrenceTally(total, dates.get(0), dates.get(dates.size() - 1)));
      assertThat(sum.tags()).as("seed %d", seed).isEqualTo(firstHundredTags(all));
      assertThat(Stream.of(sum.firstRelease(), sum.lastRelease()).filter(Objects::nonNull))
          .as("seed %d", seed)
          .extracting(StackCountersRow.DatedRelease::name)
          .isEqualTo(
              releases.isEmpty()
                  ? List.of()
                  : List.of(releases.get(0), releases.get(releases.size() - 1)));
      Instant moment = NOON.plusSeconds(random.nextInt(8));
      assertThat(sum.recurredAfter(moment))
          .as("seed %d", seed)
          .isEqualTo(
              all.stream().anyMatch(o -> o.arrival().isAfter(moment) && o.date().isAfter(moment)));
    }
  }

  @Test
  void mergingLeavesTheDeltasAsTheyWere() {
    var delta = StackCountersRow.of(SampleOccurrences.of(STACK, 3));
    var rows = new RowDeltas();

    rows.add(delta);
    rows.add(delta);

    assertThat(delta.tally().total()).isEqualTo(3);
    assertThat(rows.ofKind(StackCountersRow.class).get(0).tally().total()).isEqualTo(6);
  }

  @Test
  void aBufferWeighsItsRowsTagsAndReleasesOnceEach() {
    var buffer = new RowBuffer();

    buffer.add(SampleOccurrences.of(STACK, NOON, NOON, 1, "1.0", List.of("a", "b")));
    buffer.add(SampleOccurrences.of(STACK, NOON, NOON, 1, "1.0", List.of("B", "c")));

    assertThat(buffer.weight()).isEqualTo(3 + 3 + 1);
    assertThat(buffer.seal(Map.of(0, 2L)).rowCount()).isEqualTo(3);
    assertThat(buffer.weight()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"00, 0", "3f, 63", "40, 0", "a7, 39", "ff, 63"})
  void aStacksPartitionIsPinned(String firstByte, int partition) {
    assertThat(WriteRouting.partitionOfStack(firstByte + "e".repeat(22))).isEqualTo(partition);
  }

  private static StackOccurrence randomOccurrence(Random random) {
    List<String> tags =
        Stream.generate(() -> (random.nextBoolean() ? "tag" : "Tag") + random.nextInt(150))
            .limit(random.nextInt(6))
            .toList();
    return SampleOccurrences.of(
        STACK,
        NOON.plusSeconds(random.nextInt(8)),
        NOON.plusSeconds(random.nextInt(8)),
        1 + random.nextInt(Integer.MAX_VALUE),
        random.nextBoolean() ? null : RELEASES_IN_ORDER.get(random.nextInt(4)),
        tags);
  }

  private static RowDeltas mergeAtRandom(List<StackOccurrence> all, Random random) {
    List<RowDeltas> parts = new ArrayList<>();
    for (StackOccurrence occurrence : all) {
      var part = new RowDeltas();
      occurrence.contributions().forEach(part::add);
      parts.add(part);
    }
    while (parts.size() > 1) {
      RowDeltas taken = parts.remove(random.nextInt(parts.size()));
      parts.get(random.nextInt(parts.size())).addAll(taken);
    }
    return parts.get(0);
  }

  private static List<String> firstHundredTags(List<StackOccurrence> all) {
    Map<String, String> spellings = new TreeMap<>();
    all.stream()
        .flatMap(each -> each.tags().stream())
        .sorted()
        .forEach(tag -> spellings.putIfAbsent(tag.toLowerCase(Locale.ROOT), tag));
    return spellings.values().stream().limit(100).toList();
  }
}
