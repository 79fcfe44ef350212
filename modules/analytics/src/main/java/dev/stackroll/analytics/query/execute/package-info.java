/** Runs the steps of a query in order. Start at {@code QueryExecutor}. */
@NullMarked
package dev.stackroll.analytics.query.execute;

import org.jspecify.annotations.NullMarked;
