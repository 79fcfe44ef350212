/**
 * Turns posted bodies and files into events. Nothing here does I/O or reads the clock.
 *
 * <p>Start at {@code PostFormat}, which each way of sending events implements: {@code
 * exceptionless} (also Stackroll's own format), {@code sentry}, {@code tracking} and {@code files}.
 * An error or a log then passes through {@code body} (decompress and split), {@code schema} (repair
 * and trim), {@code scrubbing} (remove secrets), {@code sourcemaps} and {@code stacking} (choose
 * its stack). {@code EventReader} runs those steps.
 */
package dev.stackroll.protocol;
