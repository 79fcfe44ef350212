package dev.stackroll.ingest;

import static dev.stackroll.ingest.WritePathRig.NEVER;
import static dev.stackroll.ingest.WritePathRig.assertFails;
import static dev.stackroll.ingest.WritePathRig.event;
import static dev.stackroll.ingest.WritePathRig.spread;
import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stackroll.ingest.PostgresProxy.Commit;
import dev.stackroll.ingest.journal.JournalReader;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseFailuresTest extends WritePathTestBase {

  private static final String BREAK_WRITERS =
      "ALTER TABLE stack_rollups ADD CONSTRAINT broken CHECK (total < 0) NOT VALID";
  private static final String MEND_WRITERS = "ALTER TABLE stack_rollups DROP CONSTRAINT broken";

  @Test
  void withTheDatabaseDownPostsAreRefusedAndAllRecoversWithNoRestart() {
    rig.start(4, 2);
    rig.post(spread("checkout", 50));

    rig.proxy.goDown();
    assertFails(rig.submit(spread("checkout", 7), null), STORAGE_FAILURE, "PostgreSQL");
    assertFails(rig.path.flush(), STORAGE_FAILURE, "PostgreSQL");
    rig.proxy.comeBack();
    rig.post(spread("checkout", 50));

    rig.assertCounted("checkout", 100);
  }

  @Test
  void aPostWhoseCommitLostOnlyItsReplyIsAcknowledged() {
    rig.start(1, 1);
    rig.proxy.nextCommit.set(Commit.LOSES_ITS_REPLY);

    assertThat(rig.post(spread("checkout", 20)).accepted()).isEqualTo(20);

    assertThat(rig.proxy.nextCommit).hasValue(Commit.PASSES);
    rig.post(spread("checkout", 20));
    rig.assertCounted("checkout", 40);
  }

  @ParameterizedTest
  @ValueSource(strings = {"IS_LOST", "LOSES_ITS_REPLY_AND_ALL_GOES_DOWN"})
  void aPostThatWasRefusedAtItsCommitCountsOnceWhenRetriedWithItsKey(Commit fate) {
    rig.start(1, 1);
    rig.proxy.nextCommit.set(fate);

    assertFails(rig.submit(spread("checkout", 20), "key"), STORAGE_FAILURE, "PostgreSQL");
    rig.proxy.comeBack();
    rig.submit(spread("checkout", 20), "key").await();

    rig.assertCounted("checkout", 20);
  }

  @Test
  void aCommitOfUnknownOutcomeIsFollowedUpWithNoFurtherPost() {
    rig.start(new IngestionSettings(1, 1, Duration.ofMillis(50), 1L << 30, 100_000));
    rig.proxy.nextCommit.set(Commit.LOSES_ITS_REPLY_AND_ALL_GOES_DOWN);

    assertFails(rig.submit(spread("checkout", 20), null), STORAGE_FAILURE, "PostgreSQL");
    rig.proxy.comeBack();

    await().until(() -> rig.stack("checkout").counters().total() == 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"IS_LOST", "LOSES_ITS_REPLY"})
  void aWritersCommitThatWasReportedAsFailedIsAppliedOnce(Commit fate) {
    rig.start(4, 1);
    rig.post(spread("checkout", 20));
    rig.proxy.nextCommit.set(fate);

    assertFails(rig.path.flush(), STORAGE_FAILURE, "rollups could not be written");
    rig.post(spread("checkout", 30));

    rig.assertCounted("checkout", 50);
  }

  @Test
  void whileWritersFailAWorkerKeepsItsRowsAndStopsReadingButStillAccepts() {
    rig.start(new IngestionSettings(1, 1, NEVER, 1L << 30, 3));
    rig.execute(BREAK_WRITERS);
    rig.post(event("checkout"));
    await().until(() -> rig.meter("flush.failures") == 1);

    rig.post(spread("checkout", 3 * JournalReader.BATCH_RECORDS));

    assertFails(rig.path.flush(), STORAGE_FAILURE, "broken");
    assertThat(rig.meter("rollup.retained.rows")).isEqualTo(WritePathRig.ROWS_OF_AN_EVENT);
    assertThat(rig.index.writes).hasValue(1);
    rig.execute(MEND_WRITERS);
    rig.assertCounted("checkout", 1 + 3 * JournalReader.BATCH_RECORDS);
    assertThat(rig.meter("rollup.retained.rows")).isZero();
  }

  @Test
  void stoppingPassesOnAFailureAndTheNextStartReplaysWhatWasLeft() {
    rig.start(2, 2);
    rig.execute(BREAK_WRITERS);
    rig.post(spread("checkout", 20));

    assertFails(rig.path.stop(), STORAGE_FAILURE, "20 events stay in the journal");
    rig.execute(MEND_WRITERS);
    rig.start(5, 1);

    rig.assertCounted("checkout", 20);
    assertThat(rig.index.writes).as("what a cut holds is not indexed again").hasValue(20);
  }
}
