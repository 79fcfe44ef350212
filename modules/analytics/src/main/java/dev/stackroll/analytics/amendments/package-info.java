/** Adds to stored events what their senders say of them afterwards. */
@NullMarked
package dev.stackroll.analytics.amendments;

import org.jspecify.annotations.NullMarked;
