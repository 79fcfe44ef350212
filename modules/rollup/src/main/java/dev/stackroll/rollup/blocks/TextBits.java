package dev.stackroll.rollup.blocks;

import java.util.Collection;

/**
 * A Bloom filter of a block's texts that SQL can test, so that a read for a few values leaves the
 * blocks without them in PostgreSQL. With a byte for each text, one in twenty passes by mistake.
 */
public final class TextBits {
  private static final int MULTIPLIER = 0x9e3779b1;

  private TextBits() {}

  static byte[] of(Collection<String> texts) {
    byte[] bits = new byte[texts.size()];
    for (String text : texts) {
      for (int hash : hashesOf(text)) {
        int bit = hash % (bits.length * Byte.SIZE);
        bits[bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
      }
    }
    return bits;
  }

  /** A block may hold the text only if it passes the {@link #test} of each of these. */
  public static int[] hashesOf(String text) {
    int first = text.hashCode() * MULTIPLIER;
    return new int[] {first >>> 8, (Integer.rotateLeft(first, 16) * MULTIPLIER) >>> 8};
  }

  /** Writes the SQL condition for a hash, which is given as SQL too. */
  public static String test(String hash) {
    return "get_bit(text_bits, %s %% bit_length(text_bits)) = 1".formatted(hash);
  }
}
