/** Holds the parts of a checked query, and their arithmetic. Start at {@code ResolvedQuery}. */
@NullMarked
package dev.stackroll.analytics.query.model;

import org.jspecify.annotations.NullMarked;
