/**
 * Holds what every step of a query shares: its context, its budget and its limits.
 *
 * <p>Start at {@code execute.QueryExecutor}. A query goes through {@code parse}, {@code plan},
 * {@code rollup} and {@code raw}, and {@code result}. They share the types in {@code model}.
 */
@NullMarked
package dev.stackroll.analytics.query;

import org.jspecify.annotations.NullMarked;
