package dev.stackroll.analytics.query.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.LongHashSet;
import dev.stackroll.analytics.query.plan.SegmentMembers.Matched;
import dev.stackroll.analytics.query.plan.SegmentMembers.Portion;
import dev.stackroll.model.query.EventChoice;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.model.query.Segment;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.ValueCheck;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemberPortionerTest {
  private static final int MAX_NAMED = 3;
  private static final int VISITORS = 10;
  private static final int SESSIONS_EACH = 3;

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void eachMembersEventIsInOnePortionAndNoOtherIsInADecidedOne() {
    for (int round = 0; round < 500; round++) {
      List<Matched> segments = Stream.generate(this::segment).limit(random.nextInt(4)).toList();
      List<Portion> portions = new MemberPortioner(segments, MAX_NAMED).portions();
      var members = new SegmentMembers(segments, portions);
      for (long each = -VISITORS; each <= VISITORS; each++) {
        long visitor = each;
        List<Portion> holding =
            portions.stream().filter(portion -> holds(portion.visitors(), visitor)).toList();
        assertThat(holding).hasSizeLessThan(2);
        for (long session : LongStream.concat(LongStream.of(0), sessionsOf(visitor)).toArray()) {
          assertThat(holding.stream().anyMatch(in -> members.within(in).admit(visitor, session)))
              .as("visitor %d, session %d, round %d", visitor, session, round)
              .isEqualTo(members.admit(visitor, session));
        }
      }
    }
  }

  private Matched segment() {
    boolean ofSessions = random.nextBoolean();
    double share = random.nextDouble();
    var ids = new LongHashSet();
    var visitors = new LongHashSet();
    for (long visitor = -VISITORS; visitor <= VISITORS; visitor++) {
      for (long session : sessionsOf(visitor).toArray()) {
        if (random.nextDouble() < share * share) {
          ids.add(ofSessions ? session : visitor);
          visitors.add(visitor);
        }
      }
    }
    Segment.Unit unit = ofSessions ? Segment.Unit.SESSIONS : Segment.Unit.VISITORS;
    return new Matched(
        new Segment(unit, EventChoice.of("signup"), random.nextBoolean()),
        ids,
        ofSessions && random.nextInt(4) == 0 ? null : visitors,
        QueryPlan.of(List.of()));
  }

  /** The visitor 0 stands for the events that have none. */
  private static LongStream sessionsOf(long visitor) {
    return LongStream.range(0, visitor == 0 ? 0 : SESSIONS_EACH)
        .map(index -> visitor * 100 + index);
  }

  private static boolean holds(Condition condition, long visitor) {
    if (!(condition instanceof Condition.Test test)) {
      long holding = condition.parts().stream().filter(part -> holds(part, visitor)).count();
      return holding == (condition instanceof Condition.Not ? 0 : condition.parts().size());
    }
    if (test.check() instanceof ValueCheck.Between range) {
      return visitor != 0 && visitor >= (Long) range.low() && visitor <= (Long) range.high();
    }
    List<Object> named = ((ValueCheck.OneOf) test.check()).values();
    assertThat(named).hasSizeLessThanOrEqualTo(MAX_NAMED);
    return named.contains(visitor);
  }
}
