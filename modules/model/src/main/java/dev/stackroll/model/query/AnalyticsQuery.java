package dev.stackroll.model.query;

import dev.stackroll.model.analytics.Hit;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An analytics query as the caller wrote it. {@code docs/reference/analytics-queries.md} explains
 * each part.
 *
 * @param zone null for the project's
 * @param event the base event, which a metric reads unless it names another
 * @param interval blank for no time buckets
 * @param compare blank for no comparison
 * @param limit null for all rows
 * @param limitPerBucket null for all rows
 */
public record AnalyticsQuery(
    long projectId,
    Instant now,
    String ticket,
    String time,
    @Nullable ZoneId zone,
    String event,
    List<String> metrics,
    List<String> groupBy,
    String filter,
    List<Segment> segments,
    String interval,
    Fill fill,
    Source source,
    String compare,
    List<String> having,
    List<String> orderBy,
    @Nullable Integer limit,
    @Nullable Integer limitPerBucket,
    int skip,
    Set<Option> options)
    implements ProjectQuery {

  /** Says what a group shows in a bucket where it has no data. */
  public enum Fill {
    NONE,
    ZERO,
    PREVIOUS,
    LINEAR
  }

  /** Says where the figures may come from. */
  public enum Source {
    AUTO,
    ROLLUPS,
    RAW
  }

  /**
   * Those that a caller can set are boolean fields of the request, under their lower-case names.
   */
  public enum Option {
    ONLY_ROWS_WITH_BASE_EVENT,
    /** Leaves out the rows in which a dimension is missing. Totals still count them. */
    OMIT_MISSING,
    /** Leaves out a metric that the grouping or the filter rules out, and does not refuse it. */
    OMIT_INAPPLICABLE_METRICS,
    /**
     * Takes each name for an event's, even if no such event has occurred and a goal has the name.
     */
    NO_GOAL_NAMES,
    /** Also keeps a row that meets the conditions of {@code having} only in the compared range. */
    HAVING_IN_EITHER_RANGE,
    /** Spares a list the reads of its totals, which then have no figures. */
    NO_TOTALS
  }

  public AnalyticsQuery {
    metrics = List.copyOf(metrics);
    groupBy = List.copyOf(groupBy);
    segments = List.copyOf(segments);
    having = List.copyOf(having);
    orderBy = List.copyOf(orderBy);
    options = Set.copyOf(options);
  }

  public static Builder of(long projectId, Instant now, String ticket) {
    return new Builder(projectId, now, ticket);
  }

  public boolean has(Option option) {
    return options.contains(option);
  }

  /** Starts with every default. */
  public static final class Builder {
    private final long projectId;
    private final Instant now;
    private final String ticket;
    private final Set<Option> options = EnumSet.noneOf(Option.class);
    private String time = "30d";
    private @Nullable ZoneId zone;
    private String event = Hit.PAGEVIEW;
    private List<String> metrics = List.of("events", "visitors");
    private List<String> groupBy = List.of();
    private String filter = "";
    private List<Segment> segments = List.of();
    private String interval = "";
    private Fill fill = Fill.ZERO;
    private Source source = Source.AUTO;
    private String compare = "";
    private List<String> having = List.of();
    private List<String> orderBy = List.of();
    private @Nullable Integer limit;
    private @Nullable Integer limitPerBucket;
    private int skip;

    private Builder(long projectId, Instant now, String ticket) {
      this.ticket = ticket;
      this.projectId = projectId;
      this.now = now;
    }

    public Builder time(String value) {
      time = value;
      return this;
    }

    public Builder zone(@Nullable ZoneId value) {
      zone = value;
      return this;
    }

    public Builder event(String value) {
      event = value;
      return this;
    }

    public Builder metrics(List<String> value) {
      metrics = value;
      return this;
    }

    public Builder groupBy(List<String> value) {
      groupBy = value;
      return this;
    }

    public Builder filter(String value) {
      filter = value;
      return this;
    }

    public Builder segments(List<Segment> value) {
      segments = value;
      return this;
    }

    public Builder interval(String value) {
      interval = value;
      return this;
    }

    public Builder fill(Fill value) {
      fill = value;
      return this;
    }

    public Builder source(Source value) {
      source = value;
      return this;
    }

    public Builder compare(String value) {
      compare = value;
      return this;
    }

    public Builder having(List<String> value) {
      having = value;
      return this;
    }

    public Builder orderBy(List<String> value) {
      orderBy = value;
      return this;
    }

    public Builder limit(@Nullable Integer value) {
      limit = value;
      return this;
    }

    public Builder limitPerBucket(@Nullable Integer value) {
      limitPerBucket = value;
      return this;
    }

    public Builder skip(int value) {
      skip = value;
      return this;
    }

    public Builder with(Option option) {
      options.add(option);
      return this;
    }

    public AnalyticsQuery build() {
      return new AnalyticsQuery(
          projectId,
          now,
          ticket,
          time,
          zone,
          event,
          metrics,
          groupBy,
          filter,
          segments,
          interval,
          fill,
          source,
          compare,
          having,
          orderBy,
          limit,
          limitPerBucket,
          skip,
          options);
    }
  }
}
