/** Holds a project's goals, which queries and reports count. Start at {@code Goal}. */
@NullMarked
package dev.stackroll.analytics.goals;

import org.jspecify.annotations.NullMarked;
