package dev.stackroll.model.bus;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Role;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Who does what, as one node last read it from the leases. Nodes are named by their ids.
 *
 * @param term rises whenever lanes or partitions are dealt anew; 0 outside a cluster
 * @param seats of every node; one that lost its lease comes back with another
 * @param workers the node of each worker, by its number
 * @param writers the same for writers
 */
public record Layout(
    long term,
    String self,
    Map<String, Long> seats,
    List<String> workers,
    List<String> writers,
    List<String> queryNodes) {
  private static final String ONLY = "";

  public static Layout alone(int workers, int writers) {
    return new Layout(
        0,
        ONLY,
        Map.of(ONLY, 0L),
        Collections.nCopies(workers, ONLY),
        Collections.nCopies(writers, ONLY),
        List.of(ONLY));
  }

  /** Of a node that has yet to take a lease. */
  public static Layout unknown(String self) {
    return new Layout(0, self, Map.of(), List.of(), List.of(), List.of());
  }

  public boolean isAlone() {
    return self.equals(ONLY);
  }

  /**
   * The node of the work that runs once. It is the first worker's, and stays while it has its seat.
   */
  public String dutyNode() {
    require(Role.WORKER);
    return workers.get(0);
  }

  public boolean hasDuties() {
    return !workers.isEmpty() && dutyNode().equals(self);
  }

  public List<Integer> ownWorkers() {
    return own(workers);
  }

  public List<Integer> ownWriters() {
    return own(writers);
  }

  public <Q, R> Endpoint<Q, R> atWorker(Endpoint<Q, R> endpoint, int worker) {
    return inTerm(endpoint.at(worker), workers.get(worker));
  }

  public <Q, R> Endpoint<Q, R> atWriter(Endpoint<Q, R> endpoint, int writer) {
    return inTerm(endpoint.at(writer), writers.get(writer));
  }

  public <Q, R> Endpoint<Q, R> atCoordinator(Endpoint<Q, R> endpoint) {
    return inTerm(endpoint, dutyNode());
  }

  /** Throws a storage failure unless some node has the role. */
  public void require(Role role) {
    boolean taken =
        switch (role) {
          case WORKER -> !workers.isEmpty();
          case WRITER -> !writers.isEmpty();
          case QUERY -> !queryNodes.isEmpty();
          case HTTP -> true;
        };
    if (!taken) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "No node of the cluster has the %s role. Start one.".formatted(role.key()));
    }
  }

  /** A number means other lanes in another term, so each term has addresses of its own. */
  private <Q, R> Endpoint<Q, R> inTerm(Endpoint<Q, R> endpoint, String node) {
    return isAlone() ? endpoint : endpoint.on(new Endpoint.Owner(node, term));
  }

  private List<Integer> own(List<String> nodes) {
    return IntStream.range(0, nodes.size())
        .filter(number -> nodes.get(number).equals(self))
        .boxed()
        .toList();
  }
}
