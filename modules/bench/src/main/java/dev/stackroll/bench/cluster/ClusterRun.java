package dev.stackroll.bench.cluster;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.stackroll.bench.faults.BoundedWait;
import dev.stackroll.bench.faults.ClientLoad;
import dev.stackroll.bench.faults.LedgerAudit;
import dev.stackroll.bench.faults.LossyServerProcess;
import dev.stackroll.bench.faults.RetryingClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Three nodes under load, of which one after another is frozen, killed, stopped or added. */
final class ClusterRun {
  /** What happens to a node. A freeze includes its resumption. */
  enum Change {
    FREEZE,
    KILL,
    STOP,
    JOIN
  }

  /** One change, and whether it strikes the node that runs the singleton jobs. */
  record Step(Change change, boolean singletonNode) {}

  /**
   * Both times start at the change.
   *
   * @param untilMoved lasts until the nodes that are left had taken every lane and partition
   * @param untilAcknowledged lasts until a post that was sent at that moment had been accepted
   */
  record Move(String cause, Duration untilMoved, Duration untilAcknowledged) {}

  record Result(List<Move> moves, long acknowledged, LedgerAudit audit) {}

  static final List<Step> SHORT =
      List.of(
          new Step(Change.FREEZE, true), new Step(Change.KILL, true), new Step(Change.JOIN, false));

  /** Makes each kind of change to the node that runs the singleton jobs, and to another. */
  static final List<Step> ROUND =
      Stream.of(true, false)
          .flatMap(
              singletonNode ->
                  Stream.of(Change.FREEZE, Change.KILL, Change.JOIN, Change.STOP, Change.JOIN)
                      .map(change -> new Step(change, singletonNode)))
          .toList();

  private static final Logger LOG = LoggerFactory.getLogger(ClusterRun.class);
  private static final int NODES = 3;
  private static final int MAX_PAUSE_MILLIS = 1_500;

  private final ClusterProcesses cluster;
  private final RetryingClient api;
  private final ClientLoad load;
  private final Random random;
  private final Duration maxFreeze;
  private final List<Move> moves = new ArrayList<>();
  private int nodes = NODES;

  private ClusterRun(
      ClusterProcesses cluster,
      RetryingClient api,
      ClientLoad load,
      Random random,
      Duration maxFreeze) {
    this.cluster = cluster;
    this.api = api;
    this.load = load;
    this.random = random;
    this.maxFreeze = maxFreeze;
  }

  /**
   * A run that fails leaves its folder, with each node's log.
   *
   * @param maxFreeze is how long a node may stay frozen once the others have flushed without it
   */
  static Result run(long seed, List<Step> steps, int rushPosts, Duration maxFreeze)
      throws Exception {
    var random = new Random(seed);
    Path folder = Files.createTempDirectory("stackroll-cluster-");
    LOG.info("{} changes with seed {}, in {}", steps.size(), seed, folder);

    Result result;
    try (var cluster = new ClusterProcesses(folder, random)) {
      startTogether(cluster);
      RetryingClient api = cluster.api();
      try (var load = new ClientLoad(api, rushPosts, random)) {
        var run = new ClusterRun(cluster, api, load, random, maxFreeze);
        for (Step step : steps) {
          run.apply(step);
        }
        LedgerAudit audit = load.finishAndAudit(cluster.elasticsearch(), cluster.indexPrefix());
        result = new Result(run.moves, load.acknowledged(), audit);
      }
    }
    if (result.audit().differences().isEmpty()) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return result;
  }

  /** The schema is empty, so the nodes race to migrate it and to make the indices. */
  private static void startTogether(ClusterProcesses cluster) throws Exception {
    List<FutureTask<LossyServerProcess>> starting = new ArrayList<>();
    for (int node = 0; node < NODES; node++) {
      starting.add(cluster.startNode());
    }
    for (FutureTask<LossyServerProcess> node : starting) {
      BoundedWait.await("a node to start", node);
    }
    cluster.awaitOwners(NODES);
  }

  private void apply(Step step) throws Exception {
    load.startRush();
    if (step.change() == Change.FREEZE) {
      load.replaceIndexes();
    }
    Thread.sleep(random.nextInt(MAX_PAUSE_MILLIS));
    load.throwIfAClientFailed();
    LOG.info("{}", step);
    switch (step.change()) {
      case FREEZE -> freeze(cluster.withdraw(step.singletonNode()));
      case KILL -> {
        cluster.withdraw(step.singletonNode()).kill();
        awaitMove("kill -9", -1);
      }
      case STOP -> {
        LossyServerProcess node = cluster.withdraw(step.singletonNode());
        node.signal("TERM");
        awaitMove("SIGTERM", -1);
        node.terminate();
      }
      case JOIN -> {
        FutureTask<LossyServerProcess> starting = cluster.startNode();
        cluster.awaitSeats(nodes + 1);
        awaitMove("A node takes a seat", 1);
        BoundedWait.await("a node to start", starting);
      }
    }
  }

  /** The node wakes in the middle of its work, after the others have moved past that work. */
  private void freeze(LossyServerProcess node) throws Exception {
    node.signal("STOP");
    awaitMove("SIGSTOP", -1);
    api.post("/flush", "");
    Thread.sleep(random.nextLong(1 + maxFreeze.toMillis()));
    load.startRush();
    node.signal("CONT");
    awaitMove("SIGCONT", 1);
    cluster.restore(node);
  }

  private void awaitMove(String cause, int moreNodes) throws Exception {
    Stopwatch since = Stopwatch.createStarted();
    var ofProbe = new Random(random.nextLong());
    var posting =
        new FutureTask<>(
            () -> {
              load.postOnce("probe-" + moves.size(), ofProbe);
              return since.elapsed();
            });
    new Thread(posting, "probe").start();
    nodes += moreNodes;
    cluster.awaitOwners(nodes);
    var move = new Move(cause, since.elapsed(), BoundedWait.await("a post", posting));
    LOG.info("{}", move);
    moves.add(move);
  }
}
