package dev.stackroll.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.bench.faults.ClientLoad;
import dev.stackroll.bench.faults.Figures.Kind;
import dev.stackroll.bench.faults.LedgerAudit;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class ClusterRunTest {
  private static final int RUSH_POSTS = 60;

  @Test
  void everyAcknowledgedEventIsCountedOnceWhileNodesFreezeDieAndJoin() throws Exception {
    long seed = ClientLoad.seed();

    ClusterRun.Result result = ClusterRun.run(seed, ClusterRun.SHORT, RUSH_POSTS, Duration.ZERO);

    LedgerAudit audit = result.audit();
    assertThat(audit.differences().stream().limit(20))
        .as("Seed %d: %d lost and %d doubled", seed, audit.lost(), audit.doubled())
        .isEmpty();
    assertThat(Kind.values())
        .allSatisfy(kind -> assertThat(audit.only(kind).expected()).isGreaterThan(1_000));
    assertThat(result.moves())
        .extracting(ClusterRun.Move::cause)
        .containsExactly("SIGSTOP", "SIGCONT", "kill -9", "A node takes a seat");
  }
}
