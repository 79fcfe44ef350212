package dev.stackroll.rollup.writer;

import static dev.stackroll.rollup.rows.SampleOccurrences.NOON;
import static dev.stackroll.rollup.rows.SampleOccurrences.OTHER_STACK;
import static dev.stackroll.rollup.rows.SampleOccurrences.STACK;
import static dev.stackroll.rollup.rows.SampleOccurrences.cut;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.TimeRange;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.Cut;
import dev.stackroll.rollup.rows.RowDeltas;
import dev.stackroll.rollup.rows.SampleOccurrences;
import dev.stackroll.rollup.rows.StackOccurrence;
import dev.stackroll.testkit.TestStores;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;

@Tag("stores")
@Timeout(60)
@ExtendWith(VertxExtension.class)
class RollupWritersTest {
  private static final String SCHEMA = TestStores.shared().freshName();
  private static final PostgresSettings POSTGRES =
      PostgresSettings.of(TestStores.shared().postgresUrl(), SCHEMA);

  private final MeterRegistry meters = new SimpleMeterRegistry();
  private Vertx vertx;
  private Database database;
  private RollupStore store;
  private long rounds;

  @BeforeAll
  static void migrate() {
    Migrations.run(POSTGRES);
  }

  @AfterAll
  static void drop() {
    TestStores.shared().drop(SCHEMA);
  }

  @BeforeEach
  void openTwoEmptyStacks(Vertx vertx) {
    this.vertx = vertx;
    database = Database.forKeyLookups(vertx, POSTGRES, "test", 4, Duration.ofSeconds(30));
    store = new RollupStore(database, Clock.systemUTC(), 0);
    Endpoint.registerCodec(vertx);
    execute("TRUNCATE stacks, stack_rollups");
    execute("UPDATE partitions SET reached = array_fill(0::bigint, ARRAY[64]), term = 0");
    for (String id : List.of(STACK, OTHER_STACK)) {
      String open =
          """
          INSERT INTO stacks (id, project_id, signature_hash, generation, signature, type, title,
                              status, first_occurrence, last_occurrence, created_at, updated_at)
          VALUES ($1, 1, $1, 0, '{}', 'log', '', 'open', $2, $2, $2, $2)
          """;
      database.execute(open, Tuple.of(id, Sql.time(NOON))).await();
    }
  }

  @Test
  void workersThatFlushTogetherCauseOneWriteOfTheirSharedRow() {
    RollupWriters writers = deploy(4, store::apply);
    var round = new FlushRound(1, 20);

    List<Cut> cuts =
        IntStream.range(0, 20).mapToObj(l -> cut(l, 1, SampleOccurrences.of(STACK, 1))).toList();
    Future.all(cuts.stream().map(cut -> writers.write(cut, round)).toList()).await();

    assertThat(totals(STACK)).containsExactly(20L, 20L, 20L);
    assertThat(stack(STACK).version()).isEqualTo(1);
    assertThat(count("row.writes")).isEqualTo(3);
    assertThat(count("rows.flushed")).isEqualTo(3);
  }

  @Test
  void aPieceThatComesLateDelaysNobodyForLongAndShowsAsASecondWrite() {
    RollupWriters writers = deploy(1, store::apply);

    writers.write(cut(0, 1, SampleOccurrences.of(STACK, 1)), new FlushRound(1, 2)).await();
    writers.write(cut(1, 1, SampleOccurrences.of(STACK, 1)), new FlushRound(1, 2)).await();

    assertThat(totals(STACK)).containsExactly(2L, 2L, 2L);
    assertThat(count("row.writes")).isEqualTo(6);
    assertThat(count("rows.flushed")).isEqualTo(3);
  }

  @Test
  void flushesThatQueueBehindABusyWriterShareOneWrite() {
    Promise<Void> release = Promise.promise();
    RollupWriters writers = deploy(1, cuts -> store.apply(cuts).eventually(release::future));
    var delivered = new AtomicInteger();
    vertx
        .eventBus()
        .addInboundInterceptor(
            delivery -> {
              delivery.next();
              delivered.incrementAndGet();
            });

    List<Future<Void>> flushes =
        IntStream.range(0, 3)
            .mapToObj(lane -> writers.write(cut(lane, 1, SampleOccurrences.of(STACK, 1)), alone()))
            .toList();
    await().until(() -> delivered.get() == 3);
    release.complete();
    Future.all(flushes).await();

    assertThat(totals(STACK)).containsExactly(3L, 3L, 3L);
    assertThat(stack(STACK).version()).isEqualTo(2);
  }

  @Test
  void aDeltaThatWasWrittenButReportedAsFailedIsAppliedOnce() {
    var lie = new AtomicBoolean();
    RollupWriters writers =
        deploy(
            1,
            cuts ->
                store
                    .apply(cuts)
                    .compose(
                        rows ->
                            lie.getAndSet(false)
                                ? failure("cut off")
                                : Future.succeededFuture(rows)));
    writers.write(cut(0, 1, SampleOccurrences.of(STACK, 10)), alone()).await();
    Cut second = cut(0, 2, SampleOccurrences.of(STACK, 20));

    lie.set(true);
    assertThatThrownBy(() -> writers.write(second, alone()).await())
        .hasMessageContaining("cut off");
    writers.write(second, alone()).await();

    assertThat(totals(STACK)).containsExactly(30L, 30L, 30L);
  }

  @Test
  void aCutWhoseWriterWasUndeployedBeforeItAnsweredIsAppliedOnce() {
    Promise<Void> neverAnswered = Promise.promise();
    RollupWriters stopped = deploy(1, cuts -> store.apply(cuts).eventually(neverAnswered::future));
    Cut cut = cut(0, 1, SampleOccurrences.of(STACK, 10));
    Future<Void> unanswered = stopped.write(cut, alone());
    await().until(() -> totals(STACK).contains(10L));

    stopped.undeploy().await();
    assertThatThrownBy(() -> stopped.write(cut, alone()).await())
        .hasMessageContaining("is not running");
    deploy(2, store::apply).write(cut, alone()).await();

    assertThat(unanswered.succeeded()).isFalse();
    assertThat(totals(STACK)).containsExactly(10L, 10L, 10L);
  }

  @Test
  void aFailedBatchIsRetriedFirstAndNewPiecesAreRefusedWhileThatFails() {
    var down = new AtomicBoolean(true);
    List<List<Cut>> attempts = new CopyOnWriteArrayList<>();
    RollupWriters writers =
        deploy(
            1,
            cuts -> {
              attempts.add(cuts);
              return down.get() ? failure("disk full") : store.apply(cuts);
            });
    Cut kept = cut(0, 1, SampleOccurrences.of(STACK, 1));
    Cut refused = cut(1, 1, SampleOccurrences.of(STACK, 10));
    Cut later = cut(2, 1, SampleOccurrences.of(STACK, 100));

    assertThatThrownBy(() -> writers.write(kept, alone()).await())
        .hasMessageContaining("disk full");
    assertThatThrownBy(() -> writers.write(refused, alone()).await())
        .hasMessageContaining("disk full");
    down.set(false);
    writers.write(later, alone()).await();

    // These are the very cuts that were sent: one writer gets them unsplit.
    assertThat(attempts)
        .containsExactly(List.of(kept), List.of(kept), List.of(kept), List.of(later));
    assertThat(totals(STACK)).containsExactly(101L, 101L, 101L);
  }

  @Test
  void theFirstOfSeveralWritersFailuresIsPassedOnAndTheOthersAreLoggedOnce() {
    var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(RollupWriters.class);
    var log = new ListAppender<ILoggingEvent>();
    log.start();
    logger.setLevel(Level.WARN);
    logger.setAdditive(false);
    logger.addAppender(log);
    List<String> reasons = List.of("disk full", "timeout", "disk full", "refused", "timeout");
    RollupWriters writers =
        deploy(
            5, cuts -> failure(reasons.get(cuts.get(0).byPartition().keySet().iterator().next())));
    StackOccurrence[] onePerWriter =
        IntStream.range(0, 5)
            .mapToObj(partition -> SampleOccurrences.of("0" + partition + "0".repeat(22), 1))
            .toArray(StackOccurrence[]::new);

    assertThatThrownBy(() -> writers.write(cut(0, 1, onePerWriter), alone()).await())
        .isInstanceOfSatisfying(
            Problem.class,
            problem -> assertThat(problem.code()).isEqualTo(Problem.Code.STORAGE_FAILURE))
        .hasRootCauseMessage("disk full");

    assertThat(log.list)
        .extracting(event -> event.getThrowableProxy().getMessage())
        .containsExactly("timeout", "refused");
  }

  @Test
  void aCutSentTwiceInOneBatchCountsOnce() {
    Cut cut = cut(0, 1, SampleOccurrences.of(STACK, 1));

    store.apply(List.of(cut, cut)).await();

    assertThat(totals(STACK)).containsExactly(1L, 1L, 1L);
  }

  @Test
  void aHalfWrittenCutIsCompletedLaneByLaneByOtherWritersAndItsLateOriginalIsSkipped() {
    StackOccurrence[] ofLane0 = {
      SampleOccurrences.of(STACK, 1), SampleOccurrences.of(OTHER_STACK, 1)
    };
    StackOccurrence[] ofLane1 = {
      SampleOccurrences.of(STACK, 10), SampleOccurrences.of(OTHER_STACK, 10)
    };
    Cut original = cut(Map.of(0, 2L, 1, 2L), ofLane0[0], ofLane0[1], ofLane1[0], ofLane1[1]);
    store.apply(List.of(original.shareOf(0, 2))).await();
    RollupWriters writers = deploy(3, store::apply);

    writers.write(cut(0, 2, ofLane0), alone()).await();
    store.apply(List.of(original.shareOf(1, 2))).await();
    writers.write(cut(1, 2, ofLane1), alone()).await();

    assertThat(totals(STACK)).containsExactly(11L, 11L, 11L);
    assertThat(totals(OTHER_STACK)).containsExactly(11L, 11L, 11L);
  }

  @Test
  void storedCountersMergeWithLaterDeltasWhateverTheirDatesAndText() {
    Instant ancient = TimeRange.EARLIEST;
    List<String> tags = List.of("\"quoted\" \\ {a,b}", "NULL", "é😀");

    store
        .apply(List.of(cut(0, 1, SampleOccurrences.of(STACK, NOON, ancient, 2, "1.0", tags))))
        .await();
    store
        .apply(
            List.of(
                cut(0, 2, SampleOccurrences.of(STACK, NOON, NOON, 3, "1.1", List.of("null", "b")))))
        .await();
    store.apply(List.of(cut(0, 3, SampleOccurrences.of(STACK, 1)))).await();

    assertThat(stack(STACK).counters())
        .isEqualTo(
            new Stack.Counters(
                6,
                ancient,
                NOON,
                "1.0",
                "1.1",
                List.of(tags.get(0), "b", "NULL", "é😀"),
                List.of()));
  }

  @Test
  void aFlushOfMoreRowsThanOneStatementHoldsWritesThemAll() {
    int hours = 2 * RowTable.ROWS_PER_STATEMENT + 1;
    StackOccurrence[] hourly =
        IntStream.range(0, hours)
            .mapToObj(
                h ->
                    SampleOccurrences.of(
                        STACK, NOON, NOON.minus(Duration.ofHours(h)), 1, null, List.of()))
            .toArray(StackOccurrence[]::new);

    store.apply(List.of(cut(0, hours, hourly))).await();

    assertThat(totals(STACK)).containsExactly((long) hours, (long) hours, (long) hours);
  }

  @Test
  void aDeltaForADeletedStackOnlyAsksForAnotherPurge() {
    execute("UPDATE stacks SET deleted = true");

    store.apply(List.of(cut(0, 1, SampleOccurrences.of(STACK, 1)))).await();

    assertThat(totals(STACK)).containsExactly(0L);
    String marked = "SELECT id FROM stacks WHERE purge_due AND dirty AND version = 1";
    assertThat(database.query(marked, Tuple.tuple(), row -> row.getString(0)).await())
        .containsExactly(STACK);
  }

  @Test
  void aWriterOfAnEarlierTermCommitsNothingAndCannotTakeItsPartitionBack() {
    var earlier = new RollupStore(database, Clock.systemUTC(), 1);
    var later = new RollupStore(database, Clock.systemUTC(), 2);
    later.take(List.of(0)).await();
    earlier.take(List.of(0)).await();

    assertThatThrownBy(
            () -> earlier.apply(List.of(cut(0, 1, SampleOccurrences.of(STACK, 5)))).await())
        .hasMessageContaining("taken over");
    later.apply(List.of(cut(0, 1, SampleOccurrences.of(STACK, 1)))).await();

    assertThat(totals(STACK)).containsExactly(1L, 1L, 1L);
  }

  @Test
  void aCutFromAnotherNodeStillRegressesItsStack() {
    execute(
        "UPDATE stacks SET status = 'fixed', fixed_at = '2026-01-01', fixed_in_release = '2.0.0'");
    Cut sent =
        cut(
            3,
            7,
            SampleOccurrences.of(STACK, NOON, NOON, 2, "2.0.1", List.of("é")),
            SampleOccurrences.of(OTHER_STACK, NOON, NOON, 1, "1.9.0", List.of()));

    Cut received = Cut.decode(sent.encode());
    store.apply(List.of(received)).await();

    assertThat(received.positions()).isEqualTo(Map.of(3, 7L));
    assertThat(stack(STACK).counters())
        .isEqualTo(new Stack.Counters(2, NOON, NOON, "2.0.1", "2.0.1", List.of("é"), List.of()));
    assertThat(stack(STACK).triage().status()).isEqualTo(StackStatus.REGRESSED);
    assertThat(stack(OTHER_STACK).triage().status()).isEqualTo(StackStatus.FIXED);
  }

  private RollupWriters deploy(int count, Function<List<Cut>, Future<RowDeltas>> apply) {
    return RollupWriters.deploy(vertx, ClusterLayout.alone(1, count), apply, meters).await();
  }

  private FlushRound alone() {
    return new FlushRound(++rounds, 1);
  }

  private static Future<RowDeltas> failure(String reason) {
    return Future.failedFuture(new Problem(Problem.Code.STORAGE_FAILURE, reason));
  }

  private void execute(String sql) {
    database.execute(sql, Tuple.tuple()).await();
  }

  private Stack stack(String id) {
    return new Stacks(database).find(List.of(id)).await().get(0);
  }

  /** By the stack's counter, by its hours and by its days. */
  private List<Long> totals(String id) {
    String sql =
        """
        SELECT total FROM stacks WHERE id = $1 UNION ALL
        SELECT sum(total)::bigint FROM stack_rollups WHERE stack_id = $1 GROUP BY granularity
        """;
    return database.query(sql, Tuple.of(id), row -> row.getLong(0)).await();
  }

  private double count(String name) {
    return meters.get("stackroll.rollup." + name).counter().count();
  }
}
