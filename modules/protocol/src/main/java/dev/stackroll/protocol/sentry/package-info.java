/** Reads what Sentry's SDKs send. */
@NullMarked
package dev.stackroll.protocol.sentry;

import org.jspecify.annotations.NullMarked;
