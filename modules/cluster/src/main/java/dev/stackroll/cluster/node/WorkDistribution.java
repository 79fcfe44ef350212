package dev.stackroll.cluster.node;

import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.NodeLeases;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Assigns workers and writers to nodes. Every node gets the same layout from the same roster. */
final class WorkDistribution {
  private WorkDistribution() {}

  static ClusterLayout layoutOf(NodeLeases.Roster roster, String self) {
    List<NodeLeases.Node> nodes = roster.seats().stream().map(NodeLeases.Seat::node).toList();
    return new ClusterLayout(
        roster.term(),
        self,
        roster.seats().stream()
            .collect(
                Collectors.toUnmodifiableMap(seat -> seat.node().id(), NodeLeases.Seat::number)),
        roundRobin(nodes, NodeLeases.Node::workers),
        roundRobin(nodes, NodeLeases.Node::writers),
        nodes.stream().filter(NodeLeases.Node::queries).map(NodeLeases.Node::id).toList());
  }

  /**
   * The oldest node goes first. Taking turns gives each node some if together they offer too many.
   */
  private static List<String> roundRobin(
      List<NodeLeases.Node> nodes, ToIntFunction<NodeLeases.Node> offered) {
    return IntStream.range(0, ClusterLayout.MAX_WORKERS_OR_WRITERS)
        .boxed()
        .flatMap(turn -> nodes.stream().filter(node -> offered.applyAsInt(node) > turn))
        .map(NodeLeases.Node::id)
        .limit(ClusterLayout.MAX_WORKERS_OR_WRITERS)
        .toList();
  }
}
