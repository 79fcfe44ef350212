/** Turns what was read into cells, rows and the reply. Start at {@code CellCollector}. */
@NullMarked
package dev.stackroll.analytics.query.result;

import org.jspecify.annotations.NullMarked;
