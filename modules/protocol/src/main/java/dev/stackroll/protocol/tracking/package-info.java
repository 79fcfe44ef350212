/**
 * Reads analytics events, and derives their standard dimensions. {@code BeaconReader}, {@code
 * PlausibleEvent} and {@code TrackFormat} each parse one format into a {@code SentEvent}, which
 * {@code HitDeriver} turns into a hit.
 */
package dev.stackroll.protocol.tracking;
