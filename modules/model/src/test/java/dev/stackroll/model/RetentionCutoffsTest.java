package dev.stackroll.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RetentionCutoffsTest {
  @Test
  void onlyTheProjectsThatDifferFromMostAreNamed() {
    List<Long> most = LongStream.range(2, 100_000).boxed().toList();

    RetentionCutoffs cutoffs =
        RetentionCutoffs.of(Map.of(day(1), List.of(1L), day(2), most), List.of());

    assertThat(cutoffs)
        .isEqualTo(new RetentionCutoffs(day(2), Map.of(day(1), List.of(1L)), List.of()));
  }

  @Test
  void tooManyRetentionsForOneQueryAreRefused() {
    Map<Instant, List<Long>> all = new HashMap<>();
    LongStream.rangeClosed(0, RetentionCutoffs.MAX_OTHERS)
        .forEach(id -> all.put(day(id), List.of(id)));
    assertThat(RetentionCutoffs.of(all, List.of()).others()).hasSize(RetentionCutoffs.MAX_OTHERS);

    all.put(day(-1), List.of(-1L));

    assertThatThrownBy(() -> RetentionCutoffs.of(all, List.of()))
        .hasMessageContaining("Read one project");
  }

  private static Instant day(long number) {
    return Instant.EPOCH.plus(Duration.ofDays(number));
  }
}
