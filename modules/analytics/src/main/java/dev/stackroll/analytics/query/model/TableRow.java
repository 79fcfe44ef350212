package dev.stackroll.analytics.query.model;

/**
 * One row of a result, before it is shown.
 *
 * @param position the index of its bucket on the timeline
 * @param values in the order of the query's columns
 */
@SuppressWarnings("ArrayRecordComponent") // There may be a million, and each equals only itself.
public record TableRow(GroupKey group, int position, double[] values) {}
