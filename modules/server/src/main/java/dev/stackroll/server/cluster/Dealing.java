package dev.stackroll.server.cluster;

import dev.stackroll.catalog.Nodes;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.rollup.Routing;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Deals workers and writers to nodes. Every node deals alike from the same roster. */
final class Dealing {
  private Dealing() {}

  static Layout deal(Nodes.Roster roster, String self) {
    List<Nodes.Node> nodes = roster.seats().stream().map(Nodes.Seat::node).toList();
    return new Layout(
        roster.term(),
        self,
        roster.seats().stream()
            .collect(Collectors.toUnmodifiableMap(seat -> seat.node().id(), Nodes.Seat::number)),
        inTurn(nodes, Nodes.Node::workers, Routing.LANES),
        inTurn(nodes, Nodes.Node::writers, Routing.PARTITIONS),
        nodes.stream().filter(Nodes.Node::queries).map(Nodes.Node::id).toList());
  }

  /**
   * One to each node in turn, oldest first, so that all get some if together they offer too many.
   */
  private static List<String> inTurn(
      List<Nodes.Node> nodes, ToIntFunction<Nodes.Node> offered, int most) {
    return IntStream.range(0, most)
        .boxed()
        .flatMap(turn -> nodes.stream().filter(node -> offered.applyAsInt(node) > turn))
        .map(Nodes.Node::id)
        .limit(most)
        .toList();
  }
}
