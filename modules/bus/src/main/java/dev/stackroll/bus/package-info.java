/** Serves the public addresses, on an application's own event bus and over TCP. */
@NullMarked
package dev.stackroll.bus;

import org.jspecify.annotations.NullMarked;
