package dev.stackroll.filter;

import java.util.List;
import java.util.Random;

/** Random choices that one seed repeats. */
public final class Seeded {
  private final Random random;

  public Seeded(long seed) {
    random = new Random(seed);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean coin() {
    return random.nextBoolean();
  }

  public <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  public String oneOf(String... options) {
    return pick(List.of(options));
  }

  public String text(String alphabet, int minLength, int maxLength) {
    int[] codePoints = alphabet.codePoints().toArray();
    StringBuilder text = new StringBuilder();
    for (int left = minLength + below(maxLength - minLength + 1); left > 0; left--) {
      text.appendCodePoint(codePoints[below(codePoints.length)]);
    }
    return text.toString();
  }

  /** A sample with a few parts removed, or replaced by noise or a part of another sample. */
  public String mutant(List<String> samples, String noise) {
    StringBuilder text = new StringBuilder(pick(samples));
    for (int edits = 1 + below(3); edits > 0; edits--) {
      int start = below(text.length() + 1);
      String other = pick(samples);
      String insert = coin() ? text(noise, 0, 2) : other.substring(below(other.length() + 1));
      text.replace(start, start + below(3), insert);
    }
    return text.toString();
  }
}
