package dev.stackroll.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.bench.faults.Figures.Kind;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class FaultRunTest {
  @Test
  void everyAcknowledgedEventIsCountedOnceThroughEachKindOfFault() throws Exception {
    long seed = ClientLoad.seed();

    LedgerAudit audit = FaultRun.run(seed, FaultRun.Size.SHORT).audit();

    LedgerAudit stacks = audit.only(Kind.STACK);
    assertThat(audit.differences().stream().limit(20))
        .as(
            "Seed %d: of %d in stack totals, %d lost and %d doubled",
            seed, stacks.expected(), stacks.lost(), stacks.doubled())
        .isEmpty();
    assertThat(Kind.values())
        .allSatisfy(kind -> assertThat(audit.only(kind).expected()).isGreaterThan(1_000));
  }

  @Test
  void theLongRunHasAHundredFaultsOfEveryKind() {
    assertThat(FaultKind.hundred(new Random(1))).hasSize(100).contains(FaultKind.values());
  }

  @Test
  void aLossAndADoubleDoNotCancelOut() {
    var expected = new Figures();
    expected.add(Kind.STACK, "missing", 3);
    var shown = new Figures();
    shown.add(Kind.STACK, "invented", 3);

    LedgerAudit audit = LedgerAudit.of(expected, shown);

    assertThat(audit.lost()).isEqualTo(3);
    assertThat(audit.doubled()).isEqualTo(3);
  }
}
