package dev.stackroll.bus;

import java.time.Duration;

/**
 * How the TCP bridge is served.
 *
 * @param port 0 takes any free port
 * @param maxBodyBytes of a post of events
 * @param maxBytesInFlight of all frames that are being read or worked on; and again of all that
 *     wait to be written
 * @param frameTimeout how long a frame may take to arrive
 */
public record BridgeSettings(
    String host, int port, int maxBodyBytes, long maxBytesInFlight, Duration frameTimeout) {
  /** Room for a frame's addresses and headers. */
  static final int ENVELOPE_BYTES = 16 * 1024;

  int maxFrameBytes() {
    return maxBodyBytes + ENVELOPE_BYTES;
  }
}
