/** Reads tracked events, and derives their standard dimensions. */
@NullMarked
package dev.stackroll.protocol.tracking;

import org.jspecify.annotations.NullMarked;
