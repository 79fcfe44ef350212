package dev.stackroll.ingest;

import static dev.stackroll.ingest.WritePathRig.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.ingest.accept.PostMemoryBudget;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Work that is put off under load still gets done, with nobody asking for a flush. */
@Timeout(60)
class PacingTest extends WritePathTestBase {
  private static final IngestionSettings TIMED =
      new IngestionSettings(2, 2, Duration.ofMillis(20), 1L << 30, 100_000);

  @Test
  void aBurstLastsOnlyWhileMegabytesOfPostsAreUnanswered() {
    var memoryBudget = new PostMemoryBudget(PostMemoryBudget.MAX_BYTES);
    PostMemoryBudget.Share small = memoryBudget.admit();
    PostMemoryBudget.Share large = memoryBudget.admit();

    small.take(1 << 20);
    assertThat(memoryBudget.inBurst()).isFalse();
    large.take(7 << 20);
    assertThat(memoryBudget.inBurst()).isTrue();
    large.release();
    assertThat(memoryBudget.inBurst()).isFalse();
  }

  @Test
  void allOfABurstIsIndexedAndRolledUp() {
    rig.start(TIMED);
    List<ObjectNode> post =
        Collections.nCopies(1_000, event("checkout").put("message", "x".repeat(1_900)));

    Future.all(Stream.generate(() -> rig.submit(post, null)).limit(12).toList()).await();

    await()
        .atMost(Duration.ofSeconds(45))
        .until(() -> rig.stack("checkout").counters().total() == 12_000);
    assertThat(rig.index.events).hasSize(12_000);
  }

  @Test
  void theTimerStillFlushesWhenTheJournalIsOld() {
    rig.start(TIMED);
    rig.index.down = true;
    rig.post(event("checkout"));
    rig.letPass(Duration.ofHours(1));

    rig.index.down = false;

    await().until(() -> rig.stack("checkout").counters().total() == 1);
  }
}
