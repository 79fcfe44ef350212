package dev.stackroll.rollup.measures;

import com.google.common.base.Preconditions;
import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The numeric values of a row, by name. */
public final class ValueSums {
  /** This bounds a row. Keeping the first names in alphabetical order keeps each one complete. */
  public static final int MAX_NAMES = 256;

  private static final byte FORMAT = 1;

  /** The square of a double has fewer than 700 decimal places on either side of the point. */
  private static final int MAX_SCALE = 1_000;

  /** Most rows have no values, and so no map. */
  private @Nullable TreeMap<String, ValueSum> byName;

  static ValueSums of(Map<String, Double> values) {
    var sums = new ValueSums();
    values.forEach((name, value) -> sums.add(name, ValueSum.of(value)));
    return sums;
  }

  /** The other sums stay as they were. */
  public void add(ValueSums other) {
    if (other.byName != null) {
      other.byName.forEach(this::add);
    }
  }

  private void add(String name, ValueSum sum) {
    if (byName == null) {
      byName = new TreeMap<>();
    }
    byName.merge(name, sum, ValueSum::plus);
    if (byName.size() > MAX_NAMES) {
      byName.pollLastEntry();
    }
  }

  /** Returns null if no event carried the value, or if it {@linkplain #mayHaveLost did not fit}. */
  public @Nullable ValueSum get(String name) {
    return byName == null ? null : byName.get(name);
  }

  /** Tells whether the value may have been dropped for room, so that only raw events know it. */
  public boolean mayHaveLost(String name) {
    return byName != null && byName.size() == MAX_NAMES && name.compareTo(byName.lastKey()) > 0;
  }

  public int size() {
    return byName == null ? 0 : byName.size();
  }

  public byte[] encode() {
    return Binary.write(
        out -> {
          out.writeByte(FORMAT);
          Binary.putMap(
              out, byName == null ? Map.<String, ValueSum>of() : byName, sum -> put(out, sum));
        });
  }

  public static ValueSums decode(byte[] bytes) {
    return Binary.read("A row's stored values", bytes, ValueSums::read);
  }

  private static void put(ByteArrayDataOutput out, ValueSum sum) {
    out.writeLong(sum.count());
    for (BigDecimal decimal : List.of(sum.sum(), sum.squares())) {
      out.writeShort(decimal.scale());
      Binary.putBytes(out, decimal.unscaledValue().toByteArray());
    }
    out.writeDouble(sum.min());
    out.writeDouble(sum.max());
  }

  private static ValueSums read(ByteBuffer in) {
    Preconditions.checkArgument(in.get() == FORMAT, "unknown format");
    var sums = new ValueSums();
    Binary.readMap(in, ValueSums::sum).forEach(sums::add);
    return sums;
  }

  private static ValueSum sum(ByteBuffer in) {
    long count = in.getLong();
    Preconditions.checkArgument(count > 0, "no occurrences");
    return new ValueSum(count, decimal(in), decimal(in), in.getDouble(), in.getDouble());
  }

  private static BigDecimal decimal(ByteBuffer in) {
    int scale = in.getShort();
    Preconditions.checkArgument(Math.abs(scale) <= MAX_SCALE, "impossible scale");
    return new BigDecimal(new BigInteger(Binary.readBytes(in)), scale);
  }
}
