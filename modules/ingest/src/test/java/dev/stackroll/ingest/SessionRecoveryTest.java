package dev.stackroll.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.visitors.VisitorIdentity;
import dev.stackroll.rollup.blocks.BlockCursor;
import dev.stackroll.rollup.measures.SumMeasure;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions are the one state that a worker carries from cut to cut, so every fault meets them. */
class SessionRecoveryTest extends WritePathTestBase {
  private static final int VISITORS = 20;

  private final Instant start =
      Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(2));

  @Test
  void aSessionGoesOnAfterARestartWithOtherWorkers() {
    rig.start(3, 2);
    view("/entry", 0);
    rig.path.stop().await();
    rig.start(5, 1);
    view("/exit", 60);
    assertOneSessionEach(60);
  }

  @Test
  void aFailedFlushLosesNoCorrection() {
    rig.start(2, 2);
    view("/entry", 0);
    failFlushAt("partitions");
    view("/exit", 60);
    assertOneSessionEach(60);
  }

  @ParameterizedTest
  @ValueSource(strings = {"partitions", "sessions"})
  void laterEventsFindTheSessionsOfACutThatACrashInterrupted(String failingTable) {
    rig.start(2, 2);
    view("/entry", 0);
    rig.flush();
    view("/middle", 30);
    failFlushAt(failingTable);
    view("/exit", 90);
    rig.crash();
    rig.start(3, 1);
    assertOneSessionEach(90);
  }

  @Test
  void anErasedVisitorStartsAfresh() {
    rig.start(2, 1);
    view("/before", 0);
    rig.flush();
    long visitor = rig.path.forgetVisitor(WritePathRig.PROJECT.id(), "visitor0").await();
    assertThat(rig.query("SELECT visitor FROM sessions", row -> row.getLong(0)))
        .hasSize(VISITORS - 1)
        .doesNotContain(visitor);
    view("/after", 60);
    rig.flush();
    assertThat(sum(RollupTier.DAY, List.of(), row -> row.sum(SumMeasure.SESSIONS)))
        .isEqualTo(VISITORS + 1);
  }

  private void view(String page, int second) {
    var hit =
        new Hit(
            Hit.PAGEVIEW,
            start.plusSeconds(second),
            true,
            1,
            Map.of(Dimensions.PAGE, page),
            Map.of());
    PostFormat views =
        (submission, events, sink) -> {
          for (int i = 0; i < VISITORS; i++) {
            sink.acceptTracked(
                new TrackedEvent(hit, new VisitorIdentity("visitor" + i, null, null), null), i);
          }
          return List.of();
        };
    rig.path.submit(WritePathRig.PROJECT, rig.submission(List.of()), null, views).await();
  }

  private void failFlushAt(String table) {
    rig.execute("ALTER TABLE %s ADD CONSTRAINT broken CHECK (false) NOT VALID".formatted(table));
    assertThatThrownBy(rig::flush).isInstanceOf(Problem.class);
    rig.execute("ALTER TABLE %s DROP CONSTRAINT broken".formatted(table));
  }

  private void assertOneSessionEach(int seconds) {
    rig.flush();
    for (RollupTier tier : List.of(RollupTier.HOUR, RollupTier.DAY, RollupTier.MONTH)) {
      assertThat(sum(tier, List.of(), BlockCursor::visitors)).isEqualTo(VISITORS);
      assertThat(
              Stream.of(
                      SumMeasure.SESSIONS,
                      SumMeasure.BOUNCES,
                      SumMeasure.DURATION_MILLIS,
                      SumMeasure.ENTRANCES,
                      SumMeasure.EXITS)
                  .map(each -> sum(tier, List.of(), row -> row.sum(each)) / (double) VISITORS))
          .as(tier.key())
          .containsExactly(1.0, 0.0, seconds * 1000.0, 1.0, 1.0);
      assertThat(sum(tier, List.of("/exit"), row -> row.sum(SumMeasure.EXITS))).isEqualTo(VISITORS);
    }
  }

  private long sum(RollupTier tier, List<String> values, ToLongFunction<BlockCursor> figure) {
    LongStream.Builder figures = LongStream.builder();
    String blocks = "SELECT * FROM hit_blocks WHERE tier = '%s'".formatted(tier.key());
    for (var block : rig.query(blocks, row -> row)) {
      BlockCursor.forEachRow(
          block, row -> figures.add(row.values().equals(values) ? figure.applyAsLong(row) : 0));
    }
    return figures.build().sum();
  }
}
