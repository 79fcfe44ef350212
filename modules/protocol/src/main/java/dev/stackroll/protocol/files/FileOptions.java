package dev.stackroll.protocol.files;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a person has said about a file. Whatever is null is found out from the file.
 *
 * @param zone of times that name none; null leaves them to the project's
 */
public record FileOptions(
    @Nullable Kind kind,
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimalMark,
    @Nullable ZoneId zone) {
  /** Of a date such as 03/04/2026. */
  public enum DateOrder {
    DMY,
    MDY
  }

  /** In a number such as 1,234. */
  public enum DecimalMark {
    POINT,
    COMMA
  }
}
