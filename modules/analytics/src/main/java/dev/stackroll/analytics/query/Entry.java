package dev.stackroll.analytics.query;

/**
 * A row before it is shown.
 *
 * @param values in the order of the question's columns
 */
@SuppressWarnings("ArrayRecordComponent") // There may be a million, and each equals only itself.
record Entry(Group group, int position, double[] values) {}
