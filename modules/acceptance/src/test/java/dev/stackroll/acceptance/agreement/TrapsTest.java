package dev.stackroll.acceptance.agreement;

import static dev.stackroll.acceptance.agreement.SentHit.view;
import static dev.stackroll.acceptance.agreement.Trap.DAY;
import static dev.stackroll.acceptance.agreement.Trap.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/** Small cases with known answers, each asked of raw events, of rollups and of the planner. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class TrapsTest {
  private final TestServer server = TestServer.start(FlushBreaker.settings(1, 1));
  private final FlushBreaker faults = new FlushBreaker(server);
  private final List<DynamicTest> traps = new ArrayList<>();
  private AgreementProject erased;

  /** Each trap goes whole to one worker, and again with a restart after its first event. */
  @BeforeAll
  void setTraps() {
    server.clock().set(Trap.NOW);
    List<Runnable> afterRestart = new ArrayList<>();
    for (Trap trap : Trap.all()) {
      List<SentHit> events = trap.events();
      set(trap, "").send(events);
      if (events.size() > 1) {
        AgreementProject site = set(trap, ", across a restart");
        site.send(events.get(0));
        afterRestart.add(() -> site.send(events.subList(1, events.size())));
      }
    }
    erased = newSite();
    erased.send(view(at("10:00"), "/before"));
    server.admin().post(erased.project().path("erase"), Map.of("id", "ann")).expect(200);

    var settings = new HashMap<>(FlushBreaker.settings(8, 3));
    settings.put("STACKROLL_INGESTION_MAX_BUFFERED_ROWS", "400");
    server.restart(settings);
    afterRestart.forEach(Runnable::run);
    server.admin().flush();
  }

  private AgreementProject set(Trap trap, String how) {
    AgreementProject site = AgreementProject.create(server, trap.zone()).keeping(trap.retention());
    traps.add(DynamicTest.dynamicTest(trap.name() + how, () -> trap.check().accept(site)));
    return site;
  }

  @AfterAll
  void stop() {
    server.close();
  }

  @TestFactory
  List<DynamicTest> traps() {
    return traps;
  }

  @Test
  void anErasedVisitorLeavesRollupsAndStartsAfresh() {
    erased.send(view(at("10:01"), "/after"));
    server.admin().flush();
    assertThat(TrapQuery.rows(erased.ask(TrapQuery.of(DAY, "sessions").json(), "rollups")))
        .containsExactly("2");
    assertThat(TrapQuery.rows(erased.ask(TrapQuery.of(DAY, "events").by("page").json(), "raw")))
        .containsExactly("/after 1");
  }

  @Test
  void aTierThatWasOffForAWhileIsNotTrusted() {
    AgreementProject site = newSite();
    site.send(view(at("10:00"), "/"));
    site.keeping(Map.of("day_rows", 0)).send(view(at("11:00"), "/"));
    site.keeping(Map.of("day_rows", 1_000));
    server.admin().flush();
    TrapQuery events = TrapQuery.of(DAY, "events");
    events.gives(site, "2");
    assertThat(AgreementProject.sourcesOf(site.ask(events.json(), "auto"))).containsOnly("hour");
  }

  @Test
  void aRangeThatStartsBeforeADefinitionKeepsItsLaterPart() {
    AgreementProject site = newSite().keeping(Map.of("tracked_events", 20));
    site.send(view(at("10:00").minus(Duration.ofDays(100)), "/expired"));
    site.send(view(at("10:00"), "/").with(SessionTraffic.PLAN, "pro"));
    site.define(List.of(SessionTraffic.PLAN));
    site.awaitBackfill();
    for (String source : List.of("rollups", "auto")) {
      JsonNode answer =
          site.ask(
              TrapQuery.of("today-204..today-4", "events").by(SessionTraffic.PLAN).json(), source);
      assertThat(TrapQuery.rows(answer)).as(source).containsExactly("pro 1");
      assertThat(TrapQuery.isComplete(answer)).as(source).isFalse();
    }
  }

  @Test
  void aDeltaThatWasWrittenButReportedAsFailedCountsOnce() {
    AgreementProject site = newSite();
    site.send(view(at("10:00"), "/").worth(10));
    server.admin().flush();
    faults.failFlush(FlushBreaker.AFTER_ROWS, () -> site.send(view(at("10:01"), "/").worth(20)));
    server.admin().flush();
    TrapQuery.of(DAY, "events", "sum:amount").gives(site, "2 30");
  }

  @Test
  void aFailedFlushLosesNoCorrection() {
    AgreementProject site = newSite();
    faults.failFlush(FlushBreaker.BEFORE_ROWS, () -> site.send(view(at("10:00"), "/entry")));
    site.send(view(at("10:01"), "/exit"));
    server.admin().flush();
    TrapQuery.of(DAY, "sessions", "bounces", "session_duration").gives(site, "1 0 60");
    TrapQuery.of(DAY, "exits").by("page").gives(site, "/entry 0", "/exit 1");
  }

  @Test
  void manyWorkersWithSmallBuffersAddUp() {
    AgreementProject site = newSite();
    Lists.partition(
            IntStream.range(0, 5_000)
                .mapToObj(
                    i -> view(at("10:00").plusMillis(100L * i), "/" + i % 7).by("user-" + i % 300))
                .toList(),
            500)
        .forEach(site::send);
    server.admin().flush();
    TrapQuery.of(DAY, "events", "visitors").gives(site, "5000 300");
    TrapQuery.of(DAY, "events", "visitors")
        .by("page")
        .gives(
            site,
            "/0 715 300",
            "/1 715 300",
            "/2 714 300",
            "/3 714 300",
            "/4 714 300",
            "/5 714 300",
            "/6 714 300");
  }

  private AgreementProject newSite() {
    return AgreementProject.create(server, Trap.UTC);
  }
}
