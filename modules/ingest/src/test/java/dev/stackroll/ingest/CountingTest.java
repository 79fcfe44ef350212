package dev.stackroll.ingest;

import static dev.stackroll.ingest.WritePathRig.NEVER;
import static dev.stackroll.ingest.WritePathRig.PROJECT;
import static dev.stackroll.ingest.WritePathRig.assertFails;
import static dev.stackroll.ingest.WritePathRig.byUser;
import static dev.stackroll.ingest.WritePathRig.event;
import static dev.stackroll.ingest.WritePathRig.spread;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.ingest.journal.JournalReader;
import dev.stackroll.ingest.journal.JournalRow;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.postgres.Sql;
import dev.stackroll.protocol.body.RejectedEntry;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountingTest extends WritePathTestBase {

  @ParameterizedTest(name = "{0} workers, {1} writers, row limit {2}")
  @CsvSource({"1, 1, 100000", "8, 3, 50", "64, 64, 100000"})
  void manyWorkersAndWritersCountEveryEventOnce(int workers, int writers, int rowLimit) {
    rig.start(new IngestionSettings(workers, writers, Duration.ofMillis(200), 1L << 30, rowLimit));
    var traffic = new RandomTraffic(new Random(workers));

    Future.all(Stream.generate(() -> rig.submit(traffic.post(250), null)).limit(20).toList())
        .await();

    traffic.totals().forEach(rig::assertCounted);
    assertThat(rig.index.writes).hasValue(5_000);
    assertThat(rig.index.events.values().stream().filter(StoredEvent::first))
        .extracting(event -> event.event().source())
        .containsExactlyInAnyOrderElementsOf(traffic.totals().keySet());
    assertThat(rig.meter("events.accepted")).isEqualTo(5_000);
    assertThat(rig.number("SELECT count(*) FROM journal")).isZero();
    assertThat(List.of("journal.depth", "journal.bytes", "journal.age.seconds"))
        .allSatisfy(gauge -> assertThat(rig.meter(gauge)).isZero());
  }

  @Test
  void twentyWorkersWriteTheirSharedStackOnceInAFlush() {
    rig.start(20, 4);

    rig.post(spread("checkout", 500));

    rig.assertCounted("checkout", 500);
    assertThat(rig.stack("checkout").version()).isEqualTo(1);
    // The cut adds the hour and the day of the project's users.
    assertThat(rig.meter("rollup.row.writes")).isEqualTo(WritePathRig.ROWS_OF_AN_EVENT + 2);
  }

  @Test
  void theTimerFlushesUnasked() {
    rig.start(new IngestionSettings(2, 2, Duration.ofMillis(50), 1L << 30, 100_000));

    rig.post(spread("checkout", 10));

    await().until(() -> rig.stack("checkout").counters().total() == 10);
  }

  @Test
  void aFullBufferFlushesUnasked() {
    rig.start(new IngestionSettings(1, 1, NEVER, 1L << 30, 3));

    rig.post(event("checkout"));

    await().until(() -> rig.stack("checkout").counters().total() == 1);
  }

  @Test
  void aFlushWithNothingToDoTouchesNoStore() {
    rig.start(4, 2);
    rig.post(spread("checkout", 10));
    rig.flush();
    long sent = rig.proxy.bytesSent.get();

    rig.flush();

    assertThat(rig.proxy.bytesSent).hasValue(sent);
  }

  @Test
  void aBatchOfABacklogHoldsTheOldestEventsOfEveryLane() {
    rig.start(1, 1);
    rig.index.down = true;
    int posts = 8;
    for (int post = 0; post < posts; post++) {
      rig.post(spread("checkout", JournalReader.BATCH_RECORDS / 2));
    }
    long[] heads = new long[WriteRouting.LANES];
    Arrays.setAll(heads, lane -> rig.number("SELECT head FROM lanes WHERE lane = " + lane));

    List<JournalRow> batch =
        new JournalReader(rig.database, Long.MAX_VALUE)
            .read(new long[WriteRouting.LANES], heads)
            .await();

    assertThat(batch).allMatch(row -> row.firstPosition() <= heads[row.lane()] / 4 + 1);
    assertThat(batch.stream().mapToInt(JournalRow::recordCount).sum())
        .isBetween(JournalReader.BATCH_RECORDS, JournalReader.BATCH_RECORDS + 100);
    rig.index.down = false;
    await()
        .ignoreExceptions()
        .untilAsserted(
            () -> rig.assertCounted("checkout", posts * JournalReader.BATCH_RECORDS / 2));
  }

  @Test
  void largeEventsAreStoredAndReadInBoundedPieces() {
    rig.start(1, 1);
    ObjectNode large = byUser(event("upload"), "ada");
    for (int key = 0; key < 10; key++) {
      large.withObjectProperty("data").put("part" + key, "x".repeat(15_000));
    }
    rig.index.down = true;

    rig.post(Collections.nCopies(40, large));

    assertThat(rig.number("SELECT max(record_count) FROM journal")).isEqualTo(1);
    long roomForTwoAndABit = 2 * rig.number("SELECT max(raw_bytes) FROM journal") + 1;
    long[] heads = new long[WriteRouting.LANES];
    heads[(int) rig.number("SELECT max(lane) FROM journal")] = 40;
    assertThat(
            new JournalReader(rig.database, roomForTwoAndABit)
                .read(new long[WriteRouting.LANES], heads)
                .await())
        .extracting(JournalRow::firstPosition)
        .containsExactly(1L, 2L, 3L);
    rig.index.down = false;
    await().ignoreExceptions().untilAsserted(() -> rig.assertCounted("upload", 40));
  }

  @Test
  void hoursAreInUtcAndDaysInTheProjectsZone() {
    rig.start(1, 1);

    rig.post(
        event("checkout").put("date", "2020-03-01T18:15:00Z"),
        event("checkout").put("date", "2020-03-01T18:45:00Z").put("count", 5));
    rig.flush();

    assertThat(
            rig.query(
                "SELECT * FROM stack_rollups ORDER BY granularity, bucket",
                row ->
                    row.getString("granularity")
                        + " "
                        + Sql.instant(row, "bucket")
                        + " "
                        + row.getLong("total")))
        .containsExactly(
            "day 2020-03-01T00:00:00Z 1",
            "day 2020-03-02T00:00:00Z 5",
            "hour 2020-03-01T18:00:00Z 6");
  }

  @Test
  void aBadEntryIsRejectedAloneButBrokenJsonStoresNothing() {
    rig.start(2, 1);
    String good = event("checkout").toString();

    PostReceipt receipt =
        rig.path
            .submit(PROJECT, rig.submission(("[" + good + ",7]").getBytes(UTF_8)), null)
            .await();
    assertFails(
        rig.path.submit(PROJECT, rig.submission(("[" + good + ",{").getBytes(UTF_8)), null),
        Problem.Code.INVALID_BODY,
        "JSON");

    assertThat(receipt.accepted()).isEqualTo(1);
    assertThat(receipt.rejected()).extracting(RejectedEntry::index).containsExactly(1);
    rig.assertCounted("checkout", 1);
    assertThat(rig.meter("events.rejected", "reason", "invalid")).isEqualTo(1);
    assertThat(rig.meter("posts.refused", "reason", "invalid_body")).isEqualTo(1);
  }
}
