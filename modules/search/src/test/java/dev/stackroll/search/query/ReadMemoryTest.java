package dev.stackroll.search.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The heap leaves 100 bytes to long reads, and 50 to short ones. */
@ExtendWith(VertxExtension.class)
class ReadMemoryTest {
  private static final int LONG = 1_000;
  private static final int SHORT = 25;

  private ReadMemory memory;

  /** A read that has asked for its room, and goes on until it is told to end. */
  private final class Read {
    final Promise<Void> end = Promise.promise();
    ReadMemory.Share share;
    Future<Void> admitted;

    Read(int rows, long bytes) {
      memory.withShare(
          rows,
          given -> {
            share = given;
            admitted = given.reserve(bytes);
            return end.future();
          });
    }
  }

  @BeforeEach
  void smallHeap(Vertx vertx) {
    memory = new ReadMemory(vertx, 800);
  }

  @Test
  void readsWaitInOrderUntilAnEarlierOneEndsOrFails() {
    var first = new Read(LONG, 60);
    var second = new Read(LONG, 100);
    var third = new Read(LONG, 10);
    assertThat(admitted(first, second, third)).containsExactly(true, false, false);

    first.end.fail("The store is down");
    second.admitted.await();
    assertThat(admitted(third)).containsExactly(false);

    second.end.complete();
    third.admitted.await();
  }

  @Test
  void aReadWhoseRowsAreSmallMakesRoomBeforeItEnds() {
    var first = new Read(LONG, 100);
    var second = new Read(LONG, 90);

    first.share.keepOnly(1);

    second.admitted.await();
  }

  @Test
  void aReadThatIsLargerThanTheRoomRunsAlone() {
    assertThat(admitted(new Read(LONG, 5_000), new Read(LONG, 1))).containsExactly(true, false);
  }

  @Test
  void aFloodOfLongReadsIsRefusedAndHoldsUpNoShortOne() {
    List<Read> flood = Stream.generate(() -> new Read(LONG, 100)).limit(300).toList();

    assertThatThrownBy(flood.get(299).admitted::await)
        .isInstanceOfSatisfying(
            Problem.class, full -> assertThat(full.code()).isEqualTo(Problem.Code.OVERLOADED));
    assertThat(admitted(new Read(SHORT, 50))).containsExactly(true);
  }

  private static Stream<Boolean> admitted(Read... reads) {
    return Stream.of(reads).map(read -> read.admitted.succeeded());
  }
}
