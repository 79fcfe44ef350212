/** The ready-made reports, and the goals that one of them counts. */
@NullMarked
package dev.stackroll.analytics.reports;

import org.jspecify.annotations.NullMarked;
