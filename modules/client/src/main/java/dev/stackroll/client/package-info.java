/**
 * Owns the public event-bus API as other applications see it: its addresses, headers and failure
 * codes, and {@link dev.stackroll.client.StackrollClient}, the typed client for them. It depends on
 * Vert.x alone. Everything public here is promised to users.
 */
@NullMarked
package dev.stackroll.client;

import org.jspecify.annotations.NullMarked;
