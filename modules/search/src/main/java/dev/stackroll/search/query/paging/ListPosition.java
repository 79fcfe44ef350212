package dev.stackroll.search.query.paging;

/**
 * A row's place in a list: the value that it is sorted by, then its id.
 *
 * @param sortValue a count, or a date in epoch milliseconds
 */
public record ListPosition(long sortValue, String id) {}
