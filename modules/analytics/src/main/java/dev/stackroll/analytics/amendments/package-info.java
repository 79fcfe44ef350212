/** Adds later details, such as a description, to stored events. Start at {@code Amendment}. */
@NullMarked
package dev.stackroll.analytics.amendments;

import org.jspecify.annotations.NullMarked;
