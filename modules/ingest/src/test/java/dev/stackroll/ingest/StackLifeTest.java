package dev.stackroll.ingest;

import static dev.stackroll.ingest.WritePathRig.PROJECT;
import static dev.stackroll.ingest.WritePathRig.event;
import static dev.stackroll.ingest.WritePathRig.spread;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackLifeTest extends WritePathTestBase {

  @BeforeEach
  void start() {
    rig.start(3, 2);
  }

  @Test
  void aStackIsOpenedWithItsFirstEventAndBecomesDirtyOnceCounted() {
    rig.post(event("checkout"), Json.object().put("type", "session").put("message", "visit"));

    Stack opened = rig.stack("checkout");
    assertThat(opened.id()).isEqualTo(Ids.stackId(PROJECT.id(), opened.signature().hash(), 0));
    assertThat(opened.counters().total()).isZero();
    assertThat(
            rig.query(
                "SELECT type || ' ' || status FROM stacks WHERE NOT dirty",
                row -> row.getString(0)))
        .containsExactlyInAnyOrder("log open", "session ignored");
    rig.flush();
    assertThat(rig.number("SELECT count(*) FROM stacks WHERE dirty")).isEqualTo(2);
  }

  @Test
  void discardingHoldsFromTheNextPostAndSparesWhatWasAcceptedBefore() {
    rig.post(event("noise"));
    rig.triage.setStatus(rig.target("noise"), StackStatus.DISCARDED).await();

    assertThat(rig.post(event("noise"), event("checkout")).accepted()).isEqualTo(2);
    rig.post(event("noise"));

    rig.assertCounted("noise", 1);
    rig.assertCounted("checkout", 1);
    assertThat(rig.meter("events.dropped", "reason", "discarded")).isEqualTo(2);
  }

  @Test
  void aPostAfterADeletionOpensTheNextGeneration() {
    rig.post(spread("checkout", 5));
    Stack deleted = rig.stack("checkout");
    rig.triage.delete(rig.target("checkout")).await();

    rig.post(spread("checkout", 7));

    rig.assertCounted("checkout", 7);
    assertThat(rig.stack("checkout").id())
        .isEqualTo(Ids.stackId(PROJECT.id(), deleted.signature().hash(), 1));
    assertThat(rig.number("SELECT count(DISTINCT stack_id) FROM stack_rollups")).isEqualTo(1);
  }

  @Test
  void onlyEventsPostedWhileAStackIsCriticalGetTheTag() {
    rig.post(event("checkout").put("value", 1));
    rig.triage.setCritical(rig.target("checkout"), true).await();
    rig.post(event("checkout").put("value", 2));
    rig.triage.setCritical(rig.target("checkout"), false).await();
    rig.post(event("checkout").put("value", 3));
    rig.flush();

    assertThat(rig.index.events.values())
        .filteredOn(stored -> stored.event().tags().contains(Event.CRITICAL_TAG))
        .extracting(stored -> stored.event().value())
        .containsExactly(2.0);
    assertThat(rig.stack("checkout").counters().tags()).containsExactly(Event.CRITICAL_TAG);
  }

  @Test
  void aBacklogDoesNotRegressAFixedStackButANewEventDoes() {
    rig.post(event("checkout").put("date", rig.clock.instant().plusSeconds(600).toString()));
    rig.letPass(Duration.ofSeconds(1));
    rig.triage.markFixed(rig.target("checkout"), null).await();
    rig.letPass(Duration.ofSeconds(1));

    assertThat(statusAfter(event("checkout").put("date", "2020-01-01T00:00:00Z")))
        .isEqualTo(StackStatus.FIXED);
    assertThat(statusAfter(event("checkout"))).isEqualTo(StackStatus.REGRESSED);
    assertThat(rig.stack("checkout").triage().fixedAt()).isNotNull();
  }

  @ParameterizedTest
  @CsvSource({"1.9.0, 1.10.0, 2.0.0", "zebra, mango, apple"})
  void aStackFixedInAReleaseRegressesOnlyFromThatReleaseOn(
      String earlier, String fix, String later) {
    rig.post(inRelease(earlier), inRelease(fix), inRelease(later));
    rig.letPass(Duration.ofSeconds(1));
    rig.triage.markFixed(rig.target("checkout"), fix).await();

    assertThat(statusAfter(inRelease(earlier))).isEqualTo(StackStatus.FIXED);
    assertThat(statusAfter(event("checkout"))).isEqualTo(StackStatus.FIXED);
    assertThat(statusAfter(inRelease(later))).isEqualTo(StackStatus.REGRESSED);
    assertThat(rig.stack("checkout").triage().fixedInRelease()).isEqualTo(fix);
  }

  @Test
  void aReleaseKeepsItsFirstSightingAcrossRestarts() {
    rig.post(inRelease("zebra"), inRelease("mango"));
    rig.crash();
    rig.start(1, 1);
    rig.post(inRelease("apple"), inRelease("zebra"));

    assertThat(rig.query("SELECT name FROM releases ORDER BY sighting", row -> row.getString(0)))
        .containsExactly("zebra", "mango", "apple");
  }

  private static ObjectNode inRelease(String release) {
    return event("checkout").put("release", release);
  }

  private StackStatus statusAfter(ObjectNode event) {
    rig.post(event);
    rig.flush();
    return rig.stack("checkout").triage().status();
  }
}
