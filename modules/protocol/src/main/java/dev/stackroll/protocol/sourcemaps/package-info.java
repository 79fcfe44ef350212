/** Reads source maps, and turns minified frames into those of the source. */
@NullMarked
package dev.stackroll.protocol.sourcemaps;

import org.jspecify.annotations.NullMarked;
