/**
 * Finds secrets by their key, by their shape, and by having met them elsewhere in the same event.
 * Each search takes linear time. {@link dev.stackroll.protocol.Scrubber} applies them to events.
 */
@NullMarked
package dev.stackroll.protocol.secrets;

import org.jspecify.annotations.NullMarked;
