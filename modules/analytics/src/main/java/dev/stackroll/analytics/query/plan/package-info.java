/** Decides which rollup rows and raw events answer a range. Start at {@code SourcePlanner}. */
@NullMarked
package dev.stackroll.analytics.query.plan;

import org.jspecify.annotations.NullMarked;
