/**
 * Turns posted bodies into repaired, stacked events. Nothing here does I/O or reads the clock.
 *
 * <p>{@link dev.stackroll.protocol.EventReader} is the way in. A body is inflated and decoded
 * ({@code Body}), each event is read along its schema ({@code EventSchema}, {@code ShapeReader}),
 * its secrets are filtered ({@code Scrubber}), its fields are settled ({@code EventDraft}), and the
 * {@code stacking} package picks its stack.
 */
package dev.stackroll.protocol;
