/** Holds the ready-made reports. Start at {@code TrafficReports}. */
@NullMarked
package dev.stackroll.analytics.reports;

import org.jspecify.annotations.NullMarked;
