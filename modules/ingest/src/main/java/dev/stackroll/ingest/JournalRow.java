package dev.stackroll.ingest;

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
record JournalRow(
    int lane, long firstPosition, int recordCount, int format, int rawBytes, byte[] block) {

  /** A row is read whole, so this bounds how far a read can overshoot. LZ4 sees 64 KiB anyway. */
  static final int TARGET_RAW_BYTES = 128 * 1024;

  /** Plain Java: the native codec pins arrays, which stalls the collector of a small heap. */
  private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

  /** The rows that put the records after a lane's head. */
  static List<JournalRow> pack(int lane, long head, List<JournalRecord> records) {
    List<JournalRow> rows = new ArrayList<>();
    int start = 0;
    int bytes = 0;
    for (int end = 1; end <= records.size(); end++) {
      bytes += records.get(end - 1).size();
      if (end == records.size() || bytes + records.get(end).size() > TARGET_RAW_BYTES) {
        byte[] block =
            LZ4.fastCompressor().compress(JournalRecord.encode(records.subList(start, end)));
        rows.add(
            new JournalRow(
                lane, head + 1 + start, end - start, JournalRecord.FORMAT, bytes, block));
        start = end;
        bytes = 0;
      }
    }
    return rows;
  }

  long lastPosition() {
    return firstPosition + recordCount - 1;
  }

  List<JournalRecord> records() {
    List<JournalRecord> records =
        JournalRecord.decode(format, LZ4.safeDecompressor().decompress(block, rawBytes));
    if (records.size() != recordCount) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "The journal row at %d in lane %d holds %d of its %d records."
              .formatted(firstPosition, lane, records.size(), recordCount));
    }
    return records;
  }
}
