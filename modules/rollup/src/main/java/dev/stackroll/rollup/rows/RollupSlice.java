package dev.stackroll.rollup.rows;

import dev.stackroll.model.analytics.RollupTier;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * A table that holds some consecutive buckets of one project's tier. Expiry drops whole slices,
 * which returns their disk space at once.
 *
 * @param start null for the slice that holds everything before 2000
 */
public record RollupSlice(
    long projectId, RollupTier tier, @Nullable LocalDate start, LocalDate end) {
  /** Earlier buckets share a slice, or a sender's wild dates would make thousands of tables. */
  private static final LocalDate FIRST_START = LocalDate.of(2000, 1, 1);

  public static RollupSlice holding(long projectId, RollupTier tier, Instant bucket) {
    LocalDate date = LocalDate.ofInstant(bucket, ZoneOffset.UTC);
    if (date.isBefore(FIRST_START)) {
      return new RollupSlice(projectId, tier, null, FIRST_START);
    }
    return switch (tier) {
      case MINUTE -> new RollupSlice(projectId, tier, date, date.plusDays(1));
      case HOUR ->
          new RollupSlice(
              projectId, tier, date.withDayOfMonth(1), date.withDayOfMonth(1).plusMonths(1));
      case DAY, MONTH ->
          new RollupSlice(
              projectId, tier, date.withDayOfYear(1), date.withDayOfYear(1).plusYears(1));
    };
  }

  /** Names the partitioned table over all slices of a tier, which is what queries read. */
  public static String parent(long projectId, RollupTier tier) {
    return "rollups_" + projectId + "_" + tier.key();
  }

  /** The table's name ends in the first date that the slice does not hold. */
  public String table() {
    return parent(projectId, tier) + "_to_" + DateTimeFormatter.BASIC_ISO_DATE.format(end);
  }

  /** Finds a slice from the name of its {@linkplain #table table}. */
  public static RollupSlice named(long projectId, RollupTier tier, String table) {
    LocalDate end =
        LocalDate.parse(
            table.substring(table.lastIndexOf('_') + 1), DateTimeFormatter.BASIC_ISO_DATE);
    return holding(projectId, tier, bucketOf(end).minusMillis(1));
  }

  public boolean endsBy(Instant bucket) {
    return !bucketOf(end).isAfter(bucket);
  }

  public boolean startsBefore(Instant bucket) {
    return start == null || bucketOf(start).isBefore(bucket);
  }

  private static Instant bucketOf(LocalDate date) {
    return date.atStartOfDay().toInstant(ZoneOffset.UTC);
  }
}
