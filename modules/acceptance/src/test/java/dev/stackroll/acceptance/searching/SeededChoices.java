package dev.stackroll.acceptance.searching;

import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Seeded choices. Each purpose has its own sequence, so a test repeats when it is run alone. */
final class SeededChoices {
  static final long SEED = Long.getLong("stackroll.seed", 1);

  /** Multiplies the number of generated cases. */
  static final int ROUNDS = Integer.getInteger("stackroll.rounds", 1);

  private final Random random;

  SeededChoices(String purpose) {
    random = new Random(SEED * 1_000_003 + purpose.hashCode());
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  <T> @Nullable T maybe(int chance, List<T> choices) {
    return percent(chance) ? pick(choices) : null;
  }
}
