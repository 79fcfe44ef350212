package dev.stackroll.protocol.files;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a file. An option that is null is inferred from the file.
 *
 * @param zone the zone of times that name none; null leaves them to the project's zone
 */
public record ImportOptions(
    @Nullable FileEventKind kind,
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimalMark,
    @Nullable ZoneId zone) {
  /** This decides how a date such as 03/04/2026 is read. */
  public enum DateOrder {
    DMY,
    MDY
  }

  /** This decides how a number such as 1,234 is read. */
  public enum DecimalMark {
    POINT,
    COMMA
  }
}
