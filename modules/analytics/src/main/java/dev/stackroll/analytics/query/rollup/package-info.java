/** Reads rollup rows from PostgreSQL. Start at {@code RollupStatement}. */
@NullMarked
package dev.stackroll.analytics.query.rollup;

import org.jspecify.annotations.NullMarked;
