package dev.stackroll.server.cluster;

import dev.stackroll.catalog.Nodes;
import dev.stackroll.model.bus.Layout;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Assigns workers and writers to nodes. Every node gets the same layout from the same roster. */
final class Dealing {
  private Dealing() {}

  static Layout layoutOf(Nodes.Roster roster, String self) {
    List<Nodes.Node> nodes = roster.seats().stream().map(Nodes.Seat::node).toList();
    return new Layout(
        roster.term(),
        self,
        roster.seats().stream()
            .collect(Collectors.toUnmodifiableMap(seat -> seat.node().id(), Nodes.Seat::number)),
        roundRobin(nodes, Nodes.Node::workers),
        roundRobin(nodes, Nodes.Node::writers),
        nodes.stream().filter(Nodes.Node::queries).map(Nodes.Node::id).toList());
  }

  /**
   * The oldest node goes first. Taking turns gives each node some if together they offer too many.
   */
  private static List<String> roundRobin(
      List<Nodes.Node> nodes, ToIntFunction<Nodes.Node> offered) {
    return IntStream.range(0, Layout.MAX_WORKERS_OR_WRITERS)
        .boxed()
        .flatMap(turn -> nodes.stream().filter(node -> offered.applyAsInt(node) > turn))
        .map(Nodes.Node::id)
        .limit(Layout.MAX_WORKERS_OR_WRITERS)
        .toList();
  }
}
