package dev.stackroll.cluster;

import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Problem;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Says which node does what, as this node last read it from the leases. Nodes are named by their
 * ids.
 *
 * @param term rises whenever lanes or partitions are assigned anew; 0 outside a cluster
 * @param seats the seat of each node; a node that lost its lease comes back with a new seat
 * @param workers the node of each worker, by the worker's number
 * @param writers the node of each writer, by the writer's number
 */
public record ClusterLayout(
    long term,
    String self,
    Map<String, Long> seats,
    List<String> workers,
    List<String> writers,
    List<String> queryNodes) {
  /** Each worker needs a lane and each writer a partition, and there are 64 of either. */
  static final int MAX_WORKERS_OR_WRITERS = 64;

  private static final String SOLE_NODE = "";

  public static ClusterLayout alone(int workers, int writers) {
    return new ClusterLayout(
        0,
        SOLE_NODE,
        Map.of(SOLE_NODE, 0L),
        Collections.nCopies(workers, SOLE_NODE),
        Collections.nCopies(writers, SOLE_NODE),
        List.of(SOLE_NODE));
  }

  public static ClusterLayout unknown(String self) {
    return new ClusterLayout(0, self, Map.of(), List.of(), List.of(), List.of());
  }

  public boolean isAlone() {
    return self.equals(SOLE_NODE);
  }

  /** The singleton jobs run on the first worker's node, and stay there while it has its seat. */
  public String singletonNode() {
    requireRole(NodeRole.WORKER);
    return workers.get(0);
  }

  public boolean runsSingletonJobs() {
    return !workers.isEmpty() && singletonNode().equals(self);
  }

  public List<Integer> ownWorkers() {
    return numbersOnThisNode(workers);
  }

  public List<Integer> ownWriters() {
    return numbersOnThisNode(writers);
  }

  public <Q, R> Endpoint<Q, R> atWorker(Endpoint<Q, R> endpoint, int worker) {
    return inTerm(endpoint.at(worker), workers.get(worker));
  }

  public <Q, R> Endpoint<Q, R> atWriter(Endpoint<Q, R> endpoint, int writer) {
    return inTerm(endpoint.at(writer), writers.get(writer));
  }

  public <Q, R> Endpoint<Q, R> atCoordinator(Endpoint<Q, R> endpoint) {
    return inTerm(endpoint, singletonNode());
  }

  /** Throws a storage failure unless some node has the role. */
  public void requireRole(NodeRole role) {
    boolean present =
        switch (role) {
          case WORKER -> !workers.isEmpty();
          case WRITER -> !writers.isEmpty();
          case QUERY -> !queryNodes.isEmpty();
          case HTTP -> true;
        };
    if (!present) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "No node of the cluster has the %s role. Start one.".formatted(role.key()));
    }
  }

  /** A worker's number means other lanes in another term, so each term has its own addresses. */
  private <Q, R> Endpoint<Q, R> inTerm(Endpoint<Q, R> endpoint, String node) {
    return isAlone() ? endpoint : endpoint.ownedBy(new Endpoint.Owner(node, term));
  }

  private List<Integer> numbersOnThisNode(List<String> nodes) {
    return IntStream.range(0, nodes.size())
        .filter(number -> nodes.get(number).equals(self))
        .boxed()
        .toList();
  }
}
