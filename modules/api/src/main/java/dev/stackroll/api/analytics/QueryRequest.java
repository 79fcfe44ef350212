package dev.stackroll.api.analytics;

import dev.stackroll.filter.time.TimeZoneParser;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of an analytics query. The filter keeps its white space, so that a position in an error
 * counts from its first character.
 */
@Schema(name = "AnalyticsQuery", optional = true, closed = true)
public record QueryRequest(
    @Property(byDefault = "30d") String time,
    @Property("An IANA name. The project's by default.") @Nullable String timeZone,
    @Property("A fixed offset in place of time_zone.") @Nullable String offset,
    @Property(value = "What a metric reads unless it names another.", byDefault = Hit.PAGEVIEW)
        String event,
    @Property(
            byDefault = "[\"events\", \"visitors\"]",
            example = "[\"visitors\", \"bounce_rate\", \"sum:revenue@purchase\"]",
            oneOrMany = true,
            minItems = 1,
            maxItems = 32)
        List<String> metrics,
    @Property(example = "[\"page\", \"dimensions.plan\"]", oneOrMany = true, maxItems = 8)
        List<String> groupBy,
    @Property(example = "country:DE page:/blog/*", exact = true) String filter,
    @Property(oneOrMany = true, maxItems = SegmentRequest.MAX_PER_QUERY)
        List<SegmentRequest> segments,
    @Property("minute, hour, day, week, month, year, or a multiple such as 5m or 6h.")
        String interval,
    @Property(byDefault = "zero", anyCase = true, exact = true) AnalyticsQuery.Fill fill,
    @Property(byDefault = "auto", anyCase = true, exact = true) AnalyticsQuery.Source source,
    @Property("previous-period, previous-year, or any time.") String compare,
    @Property(example = "[\"exits>0\"]", oneOrMany = true, maxItems = 32) List<String> having,
    @Property(example = "[\"-visitors\", \"page\"]", oneOrMany = true, maxItems = 32)
        List<String> orderBy,
    @Property(value = "All rows by default.", min = 1) @Nullable Integer limit,
    @Property(value = "Keeps the first rows of each bucket.", min = 1)
        @Nullable Integer limitPerBucket,
    @Property(byDefault = "0", min = 0) int skip,
    @Property(byDefault = "false") boolean onlyRowsWithBaseEvent,
    @Property(value = "Leaves out rows in which a dimension is missing.", byDefault = "false")
        boolean omitMissing,
    @Property(
            value =
                "Leaves out, and does not refuse, a metric that the grouping or filter rules out.",
            byDefault = "false")
        boolean omitInapplicableMetrics) {
  AnalyticsQuery query(long projectId, Instant now, String ticket) {
    AnalyticsQuery.Builder query = AnalyticsQuery.of(projectId, now, ticket);
    if (onlyRowsWithBaseEvent) {
      query.with(AnalyticsQuery.Option.ONLY_ROWS_WITH_BASE_EVENT);
    }
    if (omitMissing) {
      query.with(AnalyticsQuery.Option.OMIT_MISSING);
    }
    if (omitInapplicableMetrics) {
      query.with(AnalyticsQuery.Option.OMIT_INAPPLICABLE_METRICS);
    }
    return query
        .time(time)
        .zone(TimeZoneParser.parse(timeZone, offset).orElse(null))
        .event(event)
        .metrics(metrics)
        .groupBy(groupBy)
        .filter(filter)
        .segments(segments.stream().map(SegmentRequest::segment).toList())
        .interval(interval)
        .fill(fill)
        .source(source)
        .compare(compare)
        .having(having)
        .orderBy(orderBy)
        .limit(limit)
        .limitPerBucket(limitPerBucket)
        .skip(skip)
        .build();
  }
}
