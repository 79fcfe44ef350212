package dev.stackroll.protocol.files;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.stackroll.model.Json;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row of one file a key, by which the server recognises rows that it already has. A key
 * hashes the first row, the row itself and its number. So it survives a move of the file, new rows
 * at its end, and a correction of any other row.
 */
public final class ImportRowKeys {
  private static final int HEX_DIGITS = 32;

  private @Nullable HashCode firstRowHash;
  private long rowNumber;

  /** Call this for every row in turn, the faulty ones too. */
  public String next(FileRow row) {
    HashCode rowHash =
        Hashing.sha256().hashBytes(Json.bytes(row.event() == null ? "" : row.event()));
    rowNumber++;
    // The first row stands for the file, so that equal rows of different files stay apart.
    firstRowHash = firstRowHash == null ? rowHash : firstRowHash;
    return Hashing.sha256()
        .newHasher()
        .putBytes(firstRowHash.asBytes())
        .putBytes(rowHash.asBytes())
        .putLong(rowNumber)
        .hash()
        .toString()
        .substring(0, HEX_DIGITS);
  }
}
