/** The time language, as in {@code last 24 hours}, and time zones. Start at {@code TimeParser}. */
package dev.stackroll.filter.time;
