package dev.stackroll.model.query;

import java.util.List;

/**
 * The rows of as many of some ids as fit in {@link Page#MAX_BYTES}.
 *
 * @param rows in the order of the ids
 * @param idsCovered how many of the ids this answers for, including those whose rows are gone
 * @param bytes the size of the rows, as they are stored
 */
public record LoadedRows<T>(List<T> rows, int idsCovered, long bytes) {}
