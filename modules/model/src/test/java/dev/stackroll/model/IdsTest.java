package dev.stackroll.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Stored data depends on these values. They were computed outside Java, from the documented rules.
 */
class IdsTest {
  private static final String HASH = "445a86ee65f7eb107eae1e3984444a825b37d8ee";

  @Test
  void aSignatureHashIsPinned() {
    assertThat(new Signature(ImmutableMap.of("Type", "log", "Source", "GET /Print")).hash())
        .isEqualTo(HASH);
  }

  @Test
  void partsThatJoinToTheSameTextAreDifferentSignatures() {
    assertThat(new Signature(ImmutableMap.of("a", "ab", "b", "c")).hash())
        .isNotEqualTo(new Signature(ImmutableMap.of("a", "a", "b", "bc")).hash());
    assertThat(new Signature(Map.of("ab", "c")).hash())
        .isNotEqualTo(new Signature(Map.of("a", "bc")).hash());
  }

  @Test
  void aStackIdIsPinnedAndChangesWithProjectAndGeneration() {
    assertThat(Ids.stackId(7, HASH, 0))
        .isEqualTo("a5407807b08841d8044f232d")
        .isNotIn(Ids.stackId(8, HASH, 0), Ids.stackId(7, HASH, 1));
  }

  @Test
  void anEventIdIsItsArrivalSecondLaneAndPosition() {
    assertThat(Ids.eventId(Instant.ofEpochSecond(0x6b000001L, 5), 63, 0x102))
        .isEqualTo("6b0000013f00000000000102");
  }
}
