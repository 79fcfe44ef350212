/** Times the ready-made reports against the same figures from raw events. */
@NullMarked
package dev.stackroll.bench.reports;

import org.jspecify.annotations.NullMarked;
