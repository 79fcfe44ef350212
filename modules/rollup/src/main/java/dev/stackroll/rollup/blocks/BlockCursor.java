package dev.stackroll.rollup.blocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import dev.stackroll.model.Binary;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.measures.ValueSums;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.Series;
import dev.stackroll.rollup.sketch.VisitorSketch;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Points at one row of a {@link PackedBlock} after another, in order of time. A report passes over
 * hundreds of thousands of rows, so the cursor makes an object only of what it is asked for.
 */
public final class BlockCursor {
  private static final byte[] NONE = {};

  private final ByteBuffer in;
  private final byte[] details;

  /** The texts lie end to end. Text n ends at {@code textEnds[n]}, and number 0 stands for none. */
  private byte[] textBytes;

  private final int[] textEnds;
  private final @Nullable String[] texts;

  private long minute;
  private int event;
  private final int[] values;
  private long visitors;
  private final long[] sums = new long[BlockRow.SUMS.size()];
  private int sketchStart;
  private int aggregatesStart;
  private int detailsEnd;

  /** Reads the column {@code sums}, and {@code details} unless that is null. */
  public static void forEachRow(Row block, Consumer<BlockCursor> action) {
    Buffer details = block.getBuffer("details");
    forEachRow(
        block.getBuffer("sums").getBytes(), details == null ? NONE : details.getBytes(), action);
  }

  static void forEachRow(byte[] sums, byte[] details, Consumer<BlockCursor> action) {
    Binary.read(
        "A block of rollup rows",
        sums,
        in -> {
          var cursor = new BlockCursor(in, details);
          while (in.hasRemaining()) {
            cursor.readRow();
            action.accept(cursor);
          }
          return cursor;
        });
  }

  private BlockCursor(ByteBuffer in, byte[] details) {
    this.in = in;
    this.details = details;
    values = new int[readCount()];
    texts = new String[readCount() + 1];
    textEnds = new int[texts.length];
    textBytes = new byte[2 * in.remaining()];
    for (int number = 1, previous = 0; number < texts.length; previous = textEnds[number++ - 1]) {
      int start = textEnds[number - 1];
      int shared = Varints.readSize(in);
      int own = readCount();
      Preconditions.checkArgument(shared >= 0 && shared <= start - previous, "no such beginning");
      textEnds[number] = start + shared + own;
      if (textEnds[number] > textBytes.length) {
        textBytes = Arrays.copyOf(textBytes, 2 * textEnds[number]);
      }
      System.arraycopy(textBytes, previous, textBytes, start, shared);
      in.get(textBytes, start + shared, own);
    }
  }

  private int readCount() {
    int count = Varints.readSize(in);
    Preconditions.checkArgument(count >= 0 && count <= in.remaining(), "impossible count");
    return count;
  }

  private int readTextNumber() {
    int number = Varints.readSize(in);
    Preconditions.checkArgument(number >= 0 && number < texts.length, "no such text");
    return number;
  }

  private void readRow() {
    minute += Varints.readSigned(in);
    event = readTextNumber();
    for (int i = 0; i < values.length; i++) {
      values[i] = readTextNumber();
    }
    visitors = Varints.read(in);
    int present = in.get();
    for (int i = 0; i < sums.length; i++) {
      sums[i] = (present & (1 << i)) == 0 ? 0 : Varints.readSigned(in);
    }
    sketchStart = detailsEnd;
    aggregatesStart = sketchStart + VisitorSketch.bareBytes(visitors);
    detailsEnd =
        aggregatesStart + ((present & PackedBlock.HAS_AGGREGATES) == 0 ? 0 : Varints.readSize(in));
  }

  private @Nullable String text(int number) {
    if (texts[number] == null && number > 0) {
      int start = textEnds[number - 1];
      texts[number] = new String(textBytes, start, textEnds[number] - start, UTF_8);
    }
    return texts[number];
  }

  /** Gives the row's bucket, as {@link BlockKey#minuteOf} writes it. */
  public long minute() {
    return minute;
  }

  public String event() {
    return requireNonNull(text(event));
  }

  /** Gives the value of one of the definition's dimensions, or null if it is missing. */
  public @Nullable String value(int dimension) {
    return text(values[dimension]);
  }

  public List<@Nullable String> values() {
    @Nullable String[] all = new String[values.length];
    Arrays.setAll(all, this::value);
    return Arrays.asList(all);
  }

  /** Gives what the sketch counts, which needs no details. */
  public long visitors() {
    return visitors;
  }

  @SuppressWarnings("EnumOrdinal") // It is the place in BlockRow.SUMS.
  public long sum(SumMeasure sum) {
    return sums[sum.ordinal()];
  }

  public VisitorSketch sketch() {
    return VisitorSketch.decodeBare(visitors, detail(sketchStart, aggregatesStart));
  }

  public ValueSums valueSums() {
    return aggregatesStart == detailsEnd
        ? new ValueSums()
        : ValueSums.decode(copyOfDetail(aggregatesStart, detailsEnd));
  }

  /** Gives the whole row, which must be from the block with this key. */
  public HitRow toHitRow(BlockKey block) {
    var measures = new Measures(sketch(), valueSums());
    BlockRow.SUMS.forEach(each -> measures.add(each, sum(each)));
    var series = new Series(block.projectId(), block.definition(), event(), values());
    return new HitRow(new HitRow.HitKey(series, block.tier(), BlockKey.bucketAt(minute)), measures);
  }

  BlockRow copyRow() {
    var row = new BlockRow(new BlockRow.Name(minute, event(), values()));
    System.arraycopy(sums, 0, row.sums, 0, sums.length);
    row.visitors = visitors;
    row.sketch = copyOfDetail(sketchStart, aggregatesStart);
    row.aggregates = copyOfDetail(aggregatesStart, detailsEnd);
    return row;
  }

  private byte[] copyOfDetail(int start, int end) {
    return start == end ? NONE : Binary.readExactly(detail(start, end), end - start);
  }

  private ByteBuffer detail(int start, int end) {
    return ByteBuffer.wrap(details).limit(end).position(start);
  }
}
