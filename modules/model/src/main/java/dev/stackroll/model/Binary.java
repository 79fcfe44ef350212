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
 * Reads and writes the parts of every stored binary value. Numbers are big-endian, and text is a
 * length followed by UTF-8. A truncated value shows only by a read past its end.
 */
public final class Binary {
  private static final int NULL_LENGTH = -1;

  private Binary() {}

  /**
   * Reads a whole value.
   *
   * @param what names the value in an error, such as "A session snapshot"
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

  public static byte[] readBytes(ByteBuffer in) {
    return readExactly(in, in.getInt());
  }

  public static byte[] readExactly(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  /** The length takes two bytes, which is ample under the limits on names and dimensions. */
  public static void putText(ByteArrayDataOutput out, @Nullable String text) {
    if (text == null) {
      out.writeShort(NULL_LENGTH);
    } else {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeShort(Shorts.checkedCast(bytes.length));
      out.write(bytes);
    }
  }

  public static @Nullable String readOptionalText(ByteBuffer in) {
    int length = in.getShort();
    return length == NULL_LENGTH ? null : new String(readExactly(in, length), UTF_8);
  }

  public static String readText(ByteBuffer in) {
    return new String(readExactly(in, in.getShort()), UTF_8);
  }

  /** Writes a count in two bytes, then each name and value, in order of name. */
  public static <V> void putMap(ByteArrayDataOutput out, Map<String, V> map, Consumer<V> putValue) {
    out.writeShort(map.size());
    new TreeMap<>(map)
        .forEach(
            (name, value) -> {
              putText(out, name);
              putValue.accept(value);
            });
  }

  /** Reads an immutable map. */
  public static <V> Map<String, V> readMap(ByteBuffer in, Function<ByteBuffer, V> value) {
    return readMap(in, name -> name, value);
  }

  /** Reads an immutable map, and lets the caller replace each name with a shared, equal string. */
  public static <V> Map<String, V> readMap(
      ByteBuffer in, UnaryOperator<String> intern, Function<ByteBuffer, V> value) {
    @SuppressWarnings({"unchecked", "rawtypes"}) // Only an array avoids a copy of the map.
    Map.Entry<String, V>[] entries = new Map.Entry[Math.max(0, in.getShort())];
    Arrays.setAll(entries, each -> Map.entry(intern.apply(readText(in)), value.apply(in)));
    return Map.ofEntries(entries);
  }
}
