package dev.stackroll.ingest;

import static dev.stackroll.ingest.WritePathRig.assertFails;
import static dev.stackroll.ingest.WritePathRig.byUser;
import static dev.stackroll.ingest.WritePathRig.event;
import static dev.stackroll.ingest.WritePathRig.spread;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.StoredEvent;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RepeatsTest extends WritePathTestBase {

  @Test
  void anIdCountsOnceWithinAPostAcrossLanesAndAcrossRestarts() {
    List<ObjectNode> sameId =
        spread("checkout", 40).stream()
            .map(each -> each.put("reference_id", "order-12345"))
            .toList();
    rig.start(8, 2);

    assertThat(rig.post(sameId)).isEqualTo(new PostReceipt(40, 39, List.of()));
    assertThat(rig.meter("events.dropped", "reason", "repeat")).isEqualTo(39);
    rig.crash();
    rig.start(3, 1);
    rig.post(sameId);

    rig.assertCounted("checkout", 1);
  }

  @Test
  void workersThatRaceForTheSameIdsAndStacksInOppositeOrdersNeverDeadlock() {
    rig.start(8, 2);
    List<Future<PostReceipt>> posts = new ArrayList<>();

    for (int user = 0; user < 32; user++) {
      List<ObjectNode> events = new ArrayList<>();
      for (int id = 0; id < 200; id++) {
        ObjectNode event = event("source" + id % 20).put("release", "build-" + id);
        events.add(byUser(event.put("reference_id", "order-no-" + id), "user" + user));
      }
      Collections.shuffle(events, new Random(user));
      posts.add(rig.submit(events, null));
    }
    Future.all(posts).await();

    IntStream.range(0, 20).forEach(source -> rig.assertCounted("source" + source, 10));
  }

  @Test
  void anIdIsItsProjectsOwn() {
    rig.start(1, 1);
    List<ObjectNode> events = List.of(event("checkout").put("reference_id", "order-12345"));
    Project other = new Projects(rig.database).create("Blog", ZoneOffset.UTC).await();

    rig.submit(events, "same key").await();
    rig.path.submit(other, rig.submission(events), "same key").await();
    rig.flush();

    assertThat(rig.index.events.values())
        .extracting(StoredEvent::projectId)
        .containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void anIdIsForgottenAfterADay() {
    rig.start(1, 1);
    ObjectNode event = event("checkout").put("reference_id", "order-12345");

    rig.post(event);
    rig.letPass(Duration.ofHours(23));
    rig.post(event);
    rig.assertCounted("checkout", 1);
    rig.letPass(Duration.ofHours(1));
    rig.post(event);
    rig.post(event);

    rig.assertCounted("checkout", 2);
  }

  @Test
  void aPostRetriedWithItsKeyCountsOnce() {
    rig.start(4, 1);
    List<ObjectNode> events =
        List.of(event("checkout"), event("checkout"), byUser(event("checkout"), "ada"));

    rig.submit(events, "first").await();
    assertThat(rig.submit(events, "first").await().accepted()).isEqualTo(3);
    rig.assertCounted("checkout", 3);
    rig.submit(events, "second").await();

    rig.assertCounted("checkout", 6);
  }

  @Test
  void aKeyIsRefusedWithAnotherBodyUntilADayHasPassed() {
    rig.start(1, 1);
    List<ObjectNode> other = List.of(event("checkout").put("count", 10));
    rig.submit(List.of(event("checkout")), "key").await();

    assertFails(rig.submit(other, "key"), Problem.Code.UNPROCESSABLE, "Idempotency-Key");
    rig.assertCounted("checkout", 1);
    rig.letPass(Duration.ofHours(24));
    rig.submit(other, "key").await();

    rig.assertCounted("checkout", 11);
  }

  @Test
  void aSweepRemovesAllExpiredClaimsAndNoOthers() {
    rig.start(1, 1);
    rig.execute(
        "INSERT INTO claims SELECT gen_random_uuid(), now() - interval '1 hour' FROM"
            + " generate_series(1, 25000)");
    rig.post(event("checkout").put("reference_id", "order-12345"));

    new ExpirySweepVerticle(rig.database, new JournalBacklog(1, rig.clock), rig.clock)
        .sweep()
        .await();

    assertThat(rig.query("SELECT event_millis IS NOT NULL FROM claims", row -> row.getBoolean(0)))
        .containsExactly(true);
  }
}
