package dev.stackroll.ingest;

import static dev.stackroll.ingest.WritePathRig.NEVER;
import static dev.stackroll.ingest.WritePathRig.assertFails;
import static dev.stackroll.ingest.WritePathRig.byUser;
import static dev.stackroll.ingest.WritePathRig.event;
import static dev.stackroll.ingest.WritePathRig.spread;
import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.ingest.deadletter.DeadLetter;
import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.model.Problem;
import dev.stackroll.model.query.Page;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IndexFailuresTest extends WritePathTestBase {

  @Test
  void withTheIndexDownPostsAreAcceptedUpToTheJournalsLimitAndAllCatchUp() {
    var settings = new IngestionSettings(4, 2, NEVER, 50_000, 100_000);
    rig.start(settings);
    rig.index.down = true;
    int accepted = 0;
    while (rig.meter("journal.bytes") < settings.maxJournalBytes()) {
      accepted += rig.post(spread("checkout", 100)).accepted();
    }

    assertFails(rig.submit(spread("checkout", 100), "key"), Problem.Code.OVERLOADED, "journal");
    assertFails(rig.path.flush(), STORAGE_FAILURE, "The index is down");
    rig.crash();
    rig.letPass(Duration.ofMinutes(10));
    rig.start(settings);
    assertFails(rig.submit(spread("checkout", 100), "key"), Problem.Code.OVERLOADED, "journal");
    assertThat(rig.meter("journal.depth")).isEqualTo(accepted);
    assertThat(rig.meter("journal.age.seconds")).isGreaterThanOrEqualTo(600);
    assertThat(rig.meter("journal.bytes"))
        .isEqualTo((double) rig.number("SELECT sum(length(records)) FROM journal"));
    assertThat(rig.stack("checkout").counters().total()).isZero();

    rig.index.down = false;
    rig.assertCounted("checkout", accepted);
    rig.submit(spread("checkout", 100), "key").await();
    rig.assertCounted("checkout", accepted + 100);
  }

  @Test
  void onlyTheItemsThatFailedForNowAreSentAgain() {
    rig.start(1, 1);
    Set<String> refusedOnce = ConcurrentHashMap.newKeySet();
    rig.index.refusesForNow =
        event -> event.id().hashCode() % 2 == 0 && refusedOnce.add(event.id());

    rig.post(spread("checkout", 100));

    rig.assertCounted("checkout", 100);
    assertThat(refusedOnce).isNotEmpty();
    assertThat(rig.index.writes).hasValue(100);
  }

  @Test
  void aBatchThatIsStuckHoldsBackTheCutOfLaterOnes() {
    rig.start(new IngestionSettings(1, 1, Duration.ofMillis(20), 1L << 30, 100_000));
    var attempts = new AtomicInteger();
    rig.index.refusesForNow = event -> event.first() && attempts.incrementAndGet() > 0;
    rig.post(byUser(event("checkout"), "ada"));
    await().until(() -> attempts.get() > 0);
    rig.post(byUser(event("checkout"), "ada"));
    await().until(() -> rig.index.writes.get() == 1);

    assertFails(rig.path.flush(), STORAGE_FAILURE, "too many requests");
    assertThat(rig.number("SELECT max(cut) FROM lane_cuts")).isZero();
    rig.crash();
    rig.index.refusesForNow = event -> false;
    rig.start(1, 1);

    rig.assertCounted("checkout", 2);
  }

  @Test
  void aPageOfLargeDeadLettersEndsEarlyAndTheNextHasTheRest() {
    rig.start(1, 1);
    rig.index.refusesForGood = event -> true;
    for (int i = 0; i < 50; i++) {
      ObjectNode large = event("checkout");
      IntStream.range(0, 4)
          .forEach(text -> large.withArrayProperty("texts").add("語".repeat(15_000)));
      rig.post(large);
    }
    rig.flush();
    DeadLetters letters = rig.path.deadLetters();

    Page<DeadLetter> first = letters.list(0, 100).await();
    Page<DeadLetter> second = letters.list(Long.parseLong(first.next()), 100).await();

    assertThat(List.of(first.rows().size(), second.rows().size())).containsExactly(47, 3);
    assertThat(second.next()).isNull();
  }

  @Test
  void anEventThatCanNeverBeIndexedIsCountedKeptAndReplayedWithoutBeingCountedAgain() {
    rig.start(1, 1);
    rig.index.refusesForGood = event -> event.event().count() == 10;
    rig.index.cannotPrepare = event -> event.event().count() == 100;
    DeadLetters letters = rig.path.deadLetters();

    rig.post(ofAda(10));
    rig.flush();
    rig.post(ofAda(100), ofAda(1));
    rig.flush();

    assertThat(rig.stack("checkout").counters().total()).isEqualTo(111);
    assertThat(rig.index.events).hasSize(1);
    assertThat(rig.meter("dead.letters")).isEqualTo(2);
    DeadLetter first = letters.list(0, 1).await().rows().get(0);
    assertThat(first.reason()).isEqualTo("cannot parse checkout");
    assertThat(first.eventJson()).contains("\"count\":10");
    assertThat(letters.list(first.id(), 10).await().rows())
        .singleElement()
        .extracting(DeadLetter::reason)
        .asString()
        .contains("no such column");

    assertThat(letters.replayAll().await()).isEqualTo(new DeadLetters.Replayed(0, 2));
    rig.index.refusesForGood = event -> false;
    rig.index.cannotPrepare = event -> false;
    assertThat(letters.replay(List.of(first.id(), 999L)).await())
        .isEqualTo(new DeadLetters.Replayed(1, 0));
    assertThat(rig.index.events).containsKey(first.eventId());
    assertThat(letters.replayAll().await()).isEqualTo(new DeadLetters.Replayed(1, 0));
    assertThat(letters.list(0, 10).await().rows()).isEmpty();
    rig.assertCounted("checkout", 111);
  }

  @Test
  void replayingManyLettersOfADeletedStackAsksForAnotherPurge() {
    rig.start(2, 1);
    rig.index.refusesForGood = event -> true;
    rig.post(spread("checkout", 250));
    rig.flush();
    rig.triage.delete(rig.target("checkout")).await();
    rig.execute("UPDATE stacks SET purge_due = false");
    rig.index.refusesForGood = event -> false;

    rig.index.down = true;
    assertFails(rig.path.deadLetters().replayAll(), STORAGE_FAILURE, "down");
    rig.index.down = false;

    assertThat(rig.path.deadLetters().replayAll().await())
        .isEqualTo(new DeadLetters.Replayed(250, 0));
    assertThat(rig.number("SELECT count(*) FROM stacks WHERE purge_due")).isEqualTo(1);
  }

  private static ObjectNode ofAda(int count) {
    return byUser(event("checkout").put("count", count), "ada");
  }
}
