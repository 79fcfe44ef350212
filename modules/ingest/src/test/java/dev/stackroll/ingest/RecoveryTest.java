package dev.stackroll.ingest;

import static dev.stackroll.ingest.WritePathRig.PROJECT;
import static dev.stackroll.ingest.WritePathRig.assertFails;
import static dev.stackroll.ingest.WritePathRig.spread;
import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.ingest.PostgresProxy.Commit;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.ingest.journal.LaneLease;
import io.vertx.core.Future;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends WritePathTestBase {

  @Test
  void stoppingAnswersThePostsUnderWayFlushesThemAndRefusesMore() {
    rig.start(4, 2);
    Future<PostReceipt> underWay = rig.submit(spread("checkout", 500), null);

    Future<Void> stopped = rig.path.stop();

    assertFails(rig.submit(spread("checkout", 1), null), STORAGE_FAILURE, "shutting down");
    assertThat(underWay.await().accepted()).isEqualTo(500);
    stopped.await();
    assertThat(rig.stack("checkout").counters().total()).isEqualTo(500);
    assertThat(rig.vertx.deploymentIDs()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rollup.write.1", "worker.cut.0", "worker.write.0"})
  void aLostReplyNeverAppliesADeltaTwice(String address) {
    rig.start(3, 2);
    var traffic = new RandomTraffic(new Random(1));
    var lost = new AtomicBoolean();
    loseReplies(to -> to.endsWith(address) && !lost.getAndSet(true));
    rig.post(traffic.post(300));

    assertFails(rig.path.flush(), STORAGE_FAILURE, "is not running");
    rig.post(traffic.post(300));

    flushUntilItWorks();
    traffic.totals().forEach(rig::assertCounted);
  }

  @Test
  void aCutThatSomeWritersStoredBeforeACrashIsCompletedByOtherWorkersAndWriters() {
    rig.start(3, 4);
    var traffic = new RandomTraffic(new Random(2));
    rig.post(traffic.post(500));
    rig.execute("ALTER TABLE partitions ADD CONSTRAINT broken CHECK (id % 2 = 0) NOT VALID");
    assertFails(rig.path.flush(), STORAGE_FAILURE, "broken");
    assertThat(rig.query("SELECT total > 0 FROM stacks", row -> row.getBoolean(0)))
        .contains(true, false);
    rig.post(traffic.post(500));

    rig.crash();
    rig.execute("ALTER TABLE partitions DROP CONSTRAINT broken");
    rig.start(7, 3);

    traffic.totals().forEach(rig::assertCounted);
  }

  @Test
  void aServerThatWasReplacedWhileStillRunningCanCommitNothing() {
    WritePath replaced = rig.start(2, 1);
    rig.post(spread("checkout", 50));
    await().until(() -> rig.index.writes.get() == 50);

    rig.start(3, 2);

    assertFails(
        replaced.submit(PROJECT, rig.submission(spread("checkout", 50)), null),
        STORAGE_FAILURE,
        "taken over");
    assertFails(replaced.flush(), STORAGE_FAILURE, "taken over");
    rig.post(spread("checkout", 50));
    rig.assertCounted("checkout", 100);
  }

  @Test
  void lanesCannotBeTakenInATermThatIsOver() {
    rig.execute("UPDATE cluster SET term = 2");
    LaneLease.take(rig.database, List.of(0, 1), 2).await();

    assertFails(LaneLease.take(rig.database, List.of(1, 2), 1), STORAGE_FAILURE, "taken over");

    assertThat(
            rig.query(
                "SELECT epoch FROM lanes WHERE lane <= 2 ORDER BY lane", row -> row.getLong(0)))
        .containsExactly(1L, 1L, 0L);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3})
  void everyAcknowledgedEventCountsOnceThroughRandomFaults(int seed) {
    var random = new Random(seed);
    var traffic = new RandomTraffic(random);
    restartWithOtherCounts(random);

    for (int step = 0; step < 15; step++) {
      List<ObjectNode> events = traffic.post(1 + random.nextInt(300));
      String key = "post " + step;
      Future<?> posted = rig.submit(events, key);
      Future<?> flushed = rig.path.flush();
      switch (random.nextInt(5)) {
        case 0 -> rig.proxy.nextCommit.set(Commit.LOSES_ITS_REPLY);
        case 1 -> rig.proxy.nextCommit.set(Commit.IS_LOST);
        case 2 -> rig.proxy.cutConnections();
        case 3 -> flushed.otherwiseEmpty().await();
        default -> {
          rig.crash();
          restartWithOtherCounts(random);
        }
      }
      if (!posted.succeeded()) {
        await()
            .pollDelay(Duration.ZERO)
            .ignoreExceptions()
            .until(() -> rig.submit(events, key).await() != null);
      }
    }

    flushUntilItWorks();
    traffic.totals().forEach(rig::assertCounted);
  }

  private void restartWithOtherCounts(Random random) {
    rig.proxy.nextCommit.set(Commit.PASSES);
    rig.start(
        new IngestionSettings(
            1 + random.nextInt(8), 1 + random.nextInt(8), Duration.ofMillis(30), 1L << 30, 200));
    var losses = new Random(random.nextLong());
    loseReplies(to -> to.contains("rollup.write") && losses.nextInt(40) == 0);
  }

  /** The request is handled, but its sender hears of a failure, so asking again cannot help. */
  private void loseReplies(Predicate<String> ofRequestTo) {
    rig.vertx
        .eventBus()
        .addInboundInterceptor(
            delivery -> {
              if (ofRequestTo.test(delivery.message().address())) {
                delivery.message().reply(new ReplyException(ReplyFailure.ERROR));
              }
              delivery.next();
            });
  }

  private void flushUntilItWorks() {
    await().atMost(Duration.ofSeconds(60)).ignoreExceptions().untilAsserted(rig::flush);
  }
}
