package dev.stackroll.bridge;

import java.time.Duration;

/**
 * Says how the TCP bridge is served.
 *
 * @param port 0 takes any free port
 * @param maxBodyBytes the limit of a post of events
 * @param maxBytesInFlight the limit of all frames that are being read or worked on, and also of all
 *     that wait to be written
 * @param frameTimeout how long a frame may take to arrive
 */
public record BridgeSettings(
    String host, int port, int maxBodyBytes, long maxBytesInFlight, Duration frameTimeout) {
  /** This leaves room for a frame's addresses and headers. */
  static final int ENVELOPE_BYTES = 16 * 1024;

  int maxFrameBytes() {
    return maxBodyBytes + ENVELOPE_BYTES;
  }
}
