package dev.stackroll.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class FaultRunTest {
  @Test
  void everyAcknowledgedEventIsCountedOnceThroughEachKindOfFault() throws Exception {
    long seed = FaultRun.seed();

    LedgerAudit audit = FaultRun.run(seed, FaultRunSize.SHORT).audit();

    LedgerAudit stacks = audit.only(FigureName.Kind.STACK);
    assertThat(audit.differences().stream().limit(20))
        .as(
            "Seed %d: of %d in stack totals, %d lost and %d doubled",
            seed, stacks.expected(), stacks.lost(), stacks.doubled())
        .isEmpty();
    assertThat(FigureName.Kind.values())
        .allSatisfy(kind -> assertThat(audit.only(kind).expected()).isGreaterThan(1_000));
  }

  @Test
  void theLongRunHasAHundredFaultsOfEveryKind() {
    assertThat(FaultKind.hundred(new Random(1))).hasSize(100).contains(FaultKind.values());
  }

  @Test
  void aLossAndADoubleDoNotCancelOut() {
    var missing = new FigureName(FigureName.Kind.STACK, "missing");
    var invented = new FigureName(FigureName.Kind.STACK, "invented");
    var three = new TotalWithDates(3, Instant.EPOCH, Instant.EPOCH);

    LedgerAudit audit = LedgerAudit.of(Map.of(missing, three), Map.of(invented, three));

    assertThat(audit.lost()).isEqualTo(3);
    assertThat(audit.doubled()).isEqualTo(3);
  }
}
