/** Maps minified frames back to their source. Start at {@code Unminifier}. */
package dev.stackroll.protocol.sourcemaps;
