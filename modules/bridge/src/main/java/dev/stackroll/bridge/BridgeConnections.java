package dev.stackroll.bridge;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The bridge's connections, and the limits that they share. All are used on one event loop. */
final class BridgeConnections {
  static final int MAX_CONNECTIONS = 256;

  private final long maxBytes;
  private final Set<BridgeConnection> open = new HashSet<>();
  private long inboundBytes;
  private long outboundBytes;

  BridgeConnections(BridgeSettings settings) {
    // The largest frame must fit, also where the two limits are equal.
    maxBytes = settings.maxBytesInFlight() + BridgeSettings.ENVELOPE_BYTES;
  }

  /** Returns false if there is no room for the connection. */
  boolean add(BridgeConnection connection) {
    if (open.size() >= MAX_CONNECTIONS) {
      return false;
    }
    open.add(connection);
    connection.ended().onComplete(ended -> open.remove(connection));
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

  boolean holdsTooMuchInbound() {
    return inboundBytes > maxBytes;
  }

  /** Drops whoever is furthest behind, so that no client who keeps up pays for a slow one. */
  void makeRoomToWrite() {
    while (outboundBytes > maxBytes && !open.isEmpty()) {
      Collections.max(open, Comparator.comparingLong(BridgeConnection::unwrittenBytes))
          .closeAtOnce();
    }
  }

  void closeAll() {
    List.copyOf(open).forEach(BridgeConnection::closeAtOnce);
  }
}
