package dev.stackroll.rollup.rows;

import com.google.common.collect.Lists;
import dev.stackroll.model.Event;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.model.formats.EmailAddresses;
import dev.stackroll.rollup.sketch.UserSketch;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the rollups need to know of an event with a stack.
 *
 * @param localDay the date in the project's zone
 */
public record StackOccurrence(
    long projectId,
    String stackId,
    Instant arrival,
    Instant date,
    LocalDate localDay,
    int count,
    @Nullable Long userHash,
    @Nullable String release,
    @Nullable String environment,
    List<String> tags) {

  public static StackOccurrence of(StoredEvent stored, LocalDate localDay) {
    Event event = stored.event();
    return new StackOccurrence(
        stored.projectId(),
        stored.stackId(),
        stored.arrival(),
        event.date().toInstant(),
        localDay,
        event.count(),
        event.userHash(),
        event.release(),
        event.environment(),
        // A stack keeps its tags for longer than its events are kept, so they hold no addresses.
        Lists.transform(event.tags(), EmailAddresses::mask));
  }

  /** This is the only definition of what an event with a stack adds to the rows. */
  public List<RollupRow<?>> contributions() {
    RowBucket hour = new RowBucket(RollupTier.HOUR, date.truncatedTo(ChronoUnit.HOURS));
    RowBucket day =
        new RowBucket(RollupTier.DAY, localDay.atStartOfDay().toInstant(ZoneOffset.UTC));
    List<RollupRow<?>> rows =
        Lists.newArrayList(
            StackCountersRow.of(this), StackBucketRow.of(this, hour), StackBucketRow.of(this, day));
    if (userHash != null) {
      rows.add(ProjectBucketRow.of(this, hour));
      rows.add(ProjectBucketRow.of(this, day));
    }
    return rows;
  }

  UserSketch users() {
    var users = new UserSketch();
    if (userHash != null) {
      users.add(userHash);
    }
    return users;
  }
}
