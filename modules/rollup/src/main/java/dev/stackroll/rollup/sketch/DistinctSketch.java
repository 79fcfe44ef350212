package dev.stackroll.rollup.sketch;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.google.common.primitives.Ints;
import dev.stackroll.model.Binary;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A set of people that can be counted and merged. While small it lists the first 32 bits of each
 * hash, and is exact but for collisions. Beyond that it is an UltraLogLog of the same prefixes. Its
 * state depends only on the set, and not on the order of adding.
 *
 * @param <S> the subclass, since sketches of different sizes do not merge
 */
public abstract class DistinctSketch<S extends DistinctSketch<S>> {
  private static final double PREFIXES = 0x1p32;
  private static final byte LIST = 1;
  private static final byte DENSE = 2;
  private static final int[] NONE = {};

  /** The prefixes are sorted and distinct. An array never changes, so sketches can share one. */
  private int[] prefixes = NONE;

  private @Nullable UltraLogLog registers;

  /** Returns the longest list of prefixes that the sketch keeps. */
  protected abstract int maxExact();

  /** Returns the binary logarithm of the number of registers. */
  protected abstract int precision();

  public void add(long hash) {
    addPrefixes(new int[] {prefixOf(hash)});
  }

  public void addAll(LongStream hashes) {
    addPrefixes(Prefixes.sortedDistinct(hashes.mapToInt(DistinctSketch::prefixOf).toArray()));
  }

  /**
   * This equals adding each sketch, but sorts the prefixes of many small ones together. It gathers
   * only as many as could fill the list, since registers need no sorting.
   */
  public void addAll(List<? extends DistinctSketch<S>> sketches) {
    List<int[]> gathered = new ArrayList<>();
    int size = 0;
    for (DistinctSketch<S> other : sketches) {
      if (registers != null || other.registers != null) {
        add(other);
      } else {
        gathered.add(other.prefixes);
        size += other.prefixes.length;
      }
      if (size > maxExact()) {
        addTogether(gathered);
        gathered.clear();
        size = 0;
      }
    }
    addTogether(gathered);
  }

  private void addTogether(List<int[]> prefixLists) {
    addPrefixes(Prefixes.sortedDistinct(Ints.concat(prefixLists.toArray(int[][]::new))));
  }

  /** The other sketch stays as it was. */
  public void add(DistinctSketch<S> other) {
    if (other.registers != null) {
      UltraLogLogMerger.merge(toRegisters(), other.registers);
    } else {
      addPrefixes(other.prefixes);
    }
  }

  private void addPrefixes(int[] more) {
    if (registers != null) {
      register(more, registers);
    } else {
      prefixes = Prefixes.union(prefixes, more);
      if (prefixes.length > maxExact()) {
        toRegisters();
      }
    }
  }

  public boolean isEmpty() {
    return registers == null && prefixes.length == 0;
  }

  public long count() {
    if (registers == null) {
      return prefixes.length;
    }
    // Among tens of millions of people, enough share a prefix to need making up for.
    double share = Math.min(registers.getDistinctCountEstimate() / PREFIXES, Math.nextDown(1.0));
    return Math.max(maxExact() + 1, Math.round(-PREFIXES * Math.log1p(-share)));
  }

  /** Estimates its size, in memory and as stored. */
  public int bytes() {
    return registers == null ? prefixes.length * Integer.BYTES : 1 << precision();
  }

  public byte[] encode() {
    ByteBuffer out =
        registers != null
            ? ByteBuffer.allocate(1 + bytes()).put(DENSE)
            : ByteBuffer.allocate(1 + Short.BYTES + bytes())
                .put(LIST)
                .putShort((short) prefixes.length);
    return putBare(out);
  }

  /** Leaves out the form and the length, which follow from the {@link #count}. */
  public byte[] encodeBare() {
    return putBare(ByteBuffer.allocate(bytes()));
  }

  @SuppressWarnings("ByteBufferBackingArray") // Both callers allocate the buffer.
  private byte[] putBare(ByteBuffer out) {
    if (registers != null) {
      out.put(registers.getState());
    } else {
      out.asIntBuffer().put(prefixes);
    }
    return out.array();
  }

  protected static <S extends DistinctSketch<S>> S decodeInto(S empty, String what, byte[] bytes) {
    return Binary.read(
        what,
        bytes,
        in -> {
          ((DistinctSketch<S>) empty).read(in);
          return empty;
        });
  }

  private void read(ByteBuffer in) {
    switch (in.get()) {
      case DENSE -> readBare(Long.MAX_VALUE, in);
      case LIST -> readBare(Short.toUnsignedInt(in.getShort()), in);
      default -> throw new IllegalArgumentException("unknown form");
    }
  }

  protected void readBare(long count, ByteBuffer in) {
    if (count > maxExact()) {
      registers = UltraLogLog.wrap(Binary.readExactly(in, 1 << precision()));
    } else {
      prefixes = new int[(int) count];
      in.asIntBuffer().get(prefixes);
      in.position(in.position() + bytes());
    }
  }

  private UltraLogLog toRegisters() {
    if (registers == null) {
      registers = UltraLogLog.create(precision());
      register(prefixes, registers);
      prefixes = NONE;
    }
    return registers;
  }

  /** The registers want 64 well-mixed bits. This is the finaliser of SplitMix64. */
  private static void register(int[] prefixes, UltraLogLog registers) {
    for (int prefix : prefixes) {
      long mixed = Integer.toUnsignedLong(prefix) + 0x9e3779b97f4a7c15L;
      mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
      mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
      registers.add(mixed ^ (mixed >>> 31));
    }
  }

  private static int prefixOf(long hash) {
    return (int) (hash >>> Integer.SIZE);
  }
}
