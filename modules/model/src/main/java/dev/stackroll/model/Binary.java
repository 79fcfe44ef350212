package dev.stackroll.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Shorts;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The building blocks of every stored binary value. Numbers are big-endian, and text is a length
 * and UTF-8. Reading past the end is the one way in which a value shows that it is truncated.
 */
public final class Binary {
  private static final int MISSING = -1;

  private Binary() {}

  /**
   * Reads a whole value.
   *
   * @param what such as "A session snapshot"
   * @throws Problem if the value is truncated or otherwise damaged
   */
  public static <T> T read(String what, byte[] bytes, Function<ByteBuffer, T> reader) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      T value = reader.apply(in);
      if (in.hasRemaining()) {
        throw new IllegalArgumentException("bytes are left over");
      }
      return value;
    } catch (BufferUnderflowException e) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE, what + " is truncated. Restore it from a backup.", e);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE, what + " is damaged. Restore it from a backup.", e);
    }
  }

  public static byte[] write(Consumer<ByteArrayDataOutput> writer) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput(256);
    writer.accept(out);
    return out.toByteArray();
  }

  public static void putBytes(ByteArrayDataOutput out, byte[] bytes) {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static byte[] bytes(ByteBuffer in) {
    return take(in, in.getInt());
  }

  public static byte[] take(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  /** The length takes two bytes, which the limits on names and dimensions leave ample. */
  public static void putText(ByteArrayDataOutput out, @Nullable String text) {
    if (text == null) {
      out.writeShort(MISSING);
    } else {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeShort(Shorts.checkedCast(bytes.length));
      out.write(bytes);
    }
  }

  public static @Nullable String optionalText(ByteBuffer in) {
    int length = in.getShort();
    return length == MISSING ? null : new String(take(in, length), UTF_8);
  }

  public static String text(ByteBuffer in) {
    return new String(take(in, in.getShort()), UTF_8);
  }

  /** A count in two bytes, then each name and value, in order of name. */
  public static <V> void putMap(ByteArrayDataOutput out, Map<String, V> map, Consumer<V> putValue) {
    out.writeShort(map.size());
    new TreeMap<>(map)
        .forEach(
            (name, value) -> {
              putText(out, name);
              putValue.accept(value);
            });
  }

  /** The map cannot be changed. */
  public static <V> Map<String, V> map(ByteBuffer in, Function<ByteBuffer, V> value) {
    return map(in, name -> name, value);
  }

  /** The same, with an equal text of the caller's choice for each name. */
  public static <V> Map<String, V> map(
      ByteBuffer in, UnaryOperator<String> name, Function<ByteBuffer, V> value) {
    @SuppressWarnings({"unchecked", "rawtypes"}) // The one way to a compact map without a copy.
    Map.Entry<String, V>[] entries = new Map.Entry[Math.max(0, in.getShort())];
    Arrays.setAll(entries, each -> Map.entry(name.apply(text(in)), value.apply(in)));
    return Map.ofEntries(entries);
  }
}
