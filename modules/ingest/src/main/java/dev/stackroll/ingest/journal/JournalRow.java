package dev.stackroll.ingest.journal;

import com.google.common.primitives.Bytes;
import dev.stackroll.model.Problem;
import java.util.ArrayList;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;

/**
 * The records of consecutive positions in one lane, as one LZ4 block.
 *
 * @param rawBytes the size of the block once inflated
 */
@SuppressWarnings("ArrayRecordComponent") // The block is only passed on, and never compared.
public record JournalRow(
    int lane, long firstPosition, int recordCount, int format, int rawBytes, byte[] block) {

  /** A row is read whole, so this bounds how far a read overshoots. LZ4 looks back only 64 KiB. */
  static final int TARGET_RAW_BYTES = 128 * 1024;

  /** The native codec is avoided: it pins arrays, which stalls the collector of a small heap. */
  private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

  /** Makes the rows that append one or more records after a lane's head. */
  public static List<JournalRow> pack(int lane, long head, List<JournalRecord> records) {
    List<JournalRow> rows = new ArrayList<>();
    List<byte[]> encoded = new ArrayList<>();
    long first = head + 1;
    int rawBytes = 0;
    for (JournalRecord record : records) {
      byte[] bytes = JournalRecordCodec.encode(record);
      if (!encoded.isEmpty() && rawBytes + bytes.length > TARGET_RAW_BYTES) {
        rows.add(of(lane, first, encoded));
        first += encoded.size();
        encoded.clear();
        rawBytes = 0;
      }
      encoded.add(bytes);
      rawBytes += bytes.length;
    }
    rows.add(of(lane, first, encoded));
    return rows;
  }

  private static JournalRow of(int lane, long firstPosition, List<byte[]> records) {
    byte[] raw = Bytes.concat(records.toArray(byte[][]::new));
    byte[] block = LZ4.fastCompressor().compress(raw);
    return new JournalRow(
        lane, firstPosition, records.size(), JournalRecordCodec.FORMAT, raw.length, block);
  }

  public long lastPosition() {
    return firstPosition + recordCount - 1;
  }

  public List<JournalRecord> records() {
    List<JournalRecord> records =
        JournalRecordCodec.decode(format, LZ4.safeDecompressor().decompress(block, rawBytes));
    if (records.size() != recordCount) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "The journal row at %d in lane %d holds %d of its %d records."
              .formatted(firstPosition, lane, records.size(), recordCount));
    }
    return records;
  }
}
