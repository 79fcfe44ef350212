package dev.stackroll.protocol.files;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.stackroll.model.Json;
import org.jspecify.annotations.Nullable;

/**
 * Names the rows of one file, so that the server knows those that it has had before. A key holds
 * the first row, the row itself and its place. So it survives a move of the file, further rows at
 * its end, and the mending of any other row.
 */
public final class RowKeys {
  private static final int HEX_DIGITS = 32;

  private @Nullable HashCode first;
  private long place;

  /** Call for every row in turn, the faulty ones too. */
  public String next(FileRow row) {
    HashCode own = Hashing.sha256().hashBytes(Json.bytes(row.event() == null ? "" : row.event()));
    place++;
    // The first row stands for the file, so that equal rows of different files stay apart.
    first = first == null ? own : first;
    return Hashing.sha256()
        .newHasher()
        .putBytes(first.asBytes())
        .putBytes(own.asBytes())
        .putLong(place)
        .hash()
        .toString()
        .substring(0, HEX_DIGITS);
  }
}
