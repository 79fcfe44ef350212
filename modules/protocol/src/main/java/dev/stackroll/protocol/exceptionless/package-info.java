/**
 * Reads events in the Exceptionless format, into which the other formats also convert their errors
 * and logs. Start at {@code EventReader}.
 */
package dev.stackroll.protocol.exceptionless;
