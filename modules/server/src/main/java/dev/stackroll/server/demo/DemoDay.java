package dev.stackroll.server.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * The events of the sessions that start on one day, and of the shop's background work.
 *
 * @param tracked in the form that {@code /track} takes, with each session's in order
 */
record DemoDay(List<ObjectNode> tracked, List<Occurrence> occurrences) {
  /** The event is in the form that {@code /events} takes. */
  record Occurrence(DemoFault fault, ObjectNode event) {}
}
