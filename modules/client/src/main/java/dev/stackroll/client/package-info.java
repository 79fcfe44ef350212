/** The public event-bus API: its addresses, its failures, and a typed client. */
@NullMarked
package dev.stackroll.client;

import org.jspecify.annotations.NullMarked;
