/** Checks a query, and parses its metrics and filters. Start at {@code QueryResolver}. */
@NullMarked
package dev.stackroll.analytics.query.parse;

import org.jspecify.annotations.NullMarked;
