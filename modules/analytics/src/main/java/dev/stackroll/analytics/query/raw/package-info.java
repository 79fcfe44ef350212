/** Has Elasticsearch group raw events. Start at {@code RawEventReader}. */
@NullMarked
package dev.stackroll.analytics.query.raw;

import org.jspecify.annotations.NullMarked;
