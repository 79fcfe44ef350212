package dev.stackroll.bus;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The bridge's connections, and the limits that they share. All are used on one event loop. */
final class Wires {
  static final int MAX_CONNECTIONS = 256;

  private final long maxBytes;
  private final Set<Wire> open = new HashSet<>();
  private long inboundBytes;
  private long outboundBytes;

  Wires(BridgeSettings settings) {
    // The largest frame must fit, also where the two limits are equal.
    maxBytes = settings.maxBytesInFlight() + BridgeSettings.ENVELOPE_BYTES;
  }

  /** False if there is no room for it. */
  boolean add(Wire wire) {
    if (open.size() >= MAX_CONNECTIONS) {
      return false;
    }
    open.add(wire);
    wire.ended().onComplete(ended -> open.remove(wire));
    return true;
  }

  int count() {
    return open.size();
  }

  void countInbound(long bytes) {
    inboundBytes += bytes;
  }

  void countOutbound(long bytes) {
    outboundBytes += bytes;
  }

  boolean holdTooMuchInbound() {
    return inboundBytes > maxBytes;
  }

  /**
   * Cuts off whoever is furthest behind, so that a client who keeps up never pays for one who does
   * not.
   */
  void makeRoomToWrite() {
    while (outboundBytes > maxBytes && !open.isEmpty()) {
      Collections.max(open, Comparator.comparingLong(Wire::unwrittenBytes)).cut();
    }
  }

  void cutAll() {
    List.copyOf(open).forEach(Wire::cut);
  }
}
