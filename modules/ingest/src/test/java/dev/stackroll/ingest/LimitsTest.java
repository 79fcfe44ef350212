package dev.stackroll.ingest;

import static dev.stackroll.ingest.WritePathRig.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.ingest.accept.GroupCommit;
import dev.stackroll.ingest.accept.PostMemoryBudget;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
@ExtendWith(VertxExtension.class)
class LimitsTest {
  @Test
  void theDefaultsArePinned() {
    assertThat(IngestionSettings.DEFAULT)
        .isEqualTo(new IngestionSettings(1, 1, Duration.ofSeconds(2), 4L << 30, 100_000));
  }

  @ParameterizedTest
  @CsvSource({
    " 0,  1, 1, 1, 1, ingestion.workers must be from 1 to 64.",
    "65,  1, 1, 1, 1, ingestion.workers must be from 1 to 64.",
    " 1,  0, 1, 1, 1, ingestion.rollup-writers must be from 1 to 64.",
    "64, 65, 1, 1, 1, ingestion.rollup-writers must be from 1 to 64.",
    "64, 64, 0, 1, 1, ingestion.flush-interval must be at least a millisecond.",
    "64, 64, 1, 0, 1, ingestion.max-journal-size must be at least a byte.",
    "64, 64, 1, 1, 0, ingestion.max-buffered-rows must be at least 1."
  })
  void aSettingOutOfRangeIsRefusedByName(
      int workers, int writers, int millis, int bytes, int rows, String message) {
    assertThatThrownBy(
            () -> new IngestionSettings(workers, writers, Duration.ofMillis(millis), bytes, rows))
        .hasMessage(message)
        .hasFieldOrPropertyWithValue("code", Problem.Code.MISCONFIGURED);
  }

  @Test
  void aPostWaitsItsTurnForMemoryUnlessItCouldNeverFit() {
    var memoryBudget = new PostMemoryBudget(100);
    PostMemoryBudget.Share first = memoryBudget.admit();
    PostMemoryBudget.Share second = memoryBudget.admit();
    first.take(60);

    assertThatThrownBy(() -> second.take(41))
        .hasFieldOrPropertyWithValue("code", Problem.Code.OVERLOADED);
    assertThatThrownBy(() -> first.take(41))
        .hasFieldOrPropertyWithValue("code", Problem.Code.TOO_LARGE);
    first.release();
    second.take(100);

    Future<Void> drained = memoryBudget.close();
    assertThat(drained.isComplete()).isFalse();
    second.release();
    assertThat(drained.succeeded()).isTrue();
  }

  @Test
  void postsBehindAHangingCommitAreRefusedAndLaterOnesShareOneCommit(Vertx vertx) {
    Promise<Void> hanging = Promise.promise();
    Promise<Void> slow = Promise.promise();
    var outcomes =
        new ArrayDeque<>(List.of(hanging.future(), slow.future(), Future.<Void>succeededFuture()));
    var commits = new GroupCommit(vertx, group -> outcomes.remove().map(group));
    Future<Integer> first = commits.accept(List.of());

    assertFails(commits.accept(List.of()), Problem.Code.STORAGE_FAILURE, "has not finished");
    assertThat(commits.accept(List.of()).failed()).isTrue();
    hanging.complete();
    List<Future<Integer>> later =
        Stream.generate(() -> commits.accept(List.of())).limit(10).toList();
    slow.complete();

    assertThat(first.succeeded()).isTrue();
    assertThat(later).allMatch(Future::succeeded);
    assertThat(outcomes).isEmpty();
  }
}
