/** Times a restart against Elasticsearch's own, and weighs the processes at rest. */
@NullMarked
package dev.stackroll.bench.start;

import org.jspecify.annotations.NullMarked;
