/** Adds later details, such as a description, to stored events. Start at {@code Amendment}. */
@NullMarked
package dev.stackroll.maintenance.amendments;

import org.jspecify.annotations.NullMarked;
