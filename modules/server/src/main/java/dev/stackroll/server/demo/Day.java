package dev.stackroll.server.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * The events of the visits that start on one day, and of the shop's background work.
 *
 * @param tracked as {@code /track} takes them, each visit's in order
 */
record Day(List<ObjectNode> tracked, List<Occurrence> occurrences) {
  /** The event is as {@code /events} takes it. */
  record Occurrence(Fault fault, ObjectNode event) {}
}
