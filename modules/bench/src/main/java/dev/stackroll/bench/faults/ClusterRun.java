package dev.stackroll.bench.faults;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

  /** One change, and whether it strikes the node that has the duties. */
  record Step(Change change, boolean withDuties) {}

  /**
   * Both times start at the change.
   *
   * @param moved until the nodes that are left had taken every lane and partition
   * @param acknowledged until a post that was sent at that moment had been accepted
   */
  record Move(String what, Duration moved, Duration acknowledged) {}

  record Result(List<Move> moves, long acknowledged, LedgerAudit audit) {}

  static final List<Step> SHORT =
      List.of(
          new Step(Change.FREEZE, true), new Step(Change.KILL, true), new Step(Change.JOIN, false));

  /** Each kind of change, to the node with the duties and to another. */
  static final List<Step> ROUND =
      Stream.of(true, false)
          .flatMap(
              duties ->
                  Stream.of(Change.FREEZE, Change.KILL, Change.JOIN, Change.STOP, Change.JOIN)
                      .map(change -> new Step(change, duties)))
          .toList();

  private static final Logger LOG = LoggerFactory.getLogger(ClusterRun.class);
  private static final int NODES = 3;
  private static final int MAX_PAUSE_MILLIS = 1_500;

  private final ClusterProcesses cluster;
  private final RetryingClient api;
  private final ClientLoad load;
  private final Random random;
  private final Duration longestSleep;
  private final List<Move> moves = new ArrayList<>();
  private int nodes = NODES;

  private ClusterRun(
      ClusterProcesses cluster,
      RetryingClient api,
      ClientLoad load,
      Random random,
      Duration longestSleep) {
    this.cluster = cluster;
    this.api = api;
    this.load = load;
    this.random = random;
    this.longestSleep = longestSleep;
  }

  /**
   * A run that fails leaves its folder, with each node's log.
   *
   * @param longestSleep that a frozen node may go on for, once the others have flushed without it
   */
  static Result run(long seed, List<Step> steps, int rushPosts, Duration longestSleep)
      throws Exception {
    var random = new Random(seed);
    Path folder = Files.createTempDirectory("stackroll-cluster-");
    LOG.info("{} changes with seed {}, in {}", steps.size(), seed, folder);
    var ledger = new Ledger();
    Result result;
    try (var cluster = new ClusterProcesses(folder, random)) {
      startTogether(cluster);
      RetryingClient api = cluster.api();
      try (var load = new ClientLoad(api, ledger, rushPosts, random)) {
        var run = new ClusterRun(cluster, api, load, random, longestSleep);
        for (Step step : steps) {
          run.take(step);
        }
        load.finish();
        Map<FigureName, TotalWithDates> shown =
            StackCountReader.take(api, cluster.engine(), cluster.indexPrefix());
        shown.putAll(SessionCountReader.take(api, load.projectPath()));
        result =
            new Result(run.moves, ledger.acknowledged(), LedgerAudit.of(ledger.figures(), shown));
      }
    }
    if (result.audit().differences().isEmpty()) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return result;
  }

  /** On an empty schema, so that they race to migrate it and to make the indices. */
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

  private void take(Step step) throws Exception {
    load.rush();
    if (step.change() == Change.FREEZE) {
      SessionCountReader.replaceIndex(api, load.projectPath());
    }
    Thread.sleep(random.nextInt(MAX_PAUSE_MILLIS));
    load.check();
    LOG.info("{}", step);
    switch (step.change()) {
      case FREEZE -> freeze(cluster.withdraw(step.withDuties()));
      case KILL -> {
        cluster.withdraw(step.withDuties()).kill();
        awaitMove("kill -9", -1);
      }
      case STOP -> {
        LossyServerProcess node = cluster.withdraw(step.withDuties());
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

  /** It wakes with whatever it was in the middle of, after others have moved past that. */
  private void freeze(LossyServerProcess node) throws Exception {
    node.signal("STOP");
    awaitMove("SIGSTOP", -1);
    api.post("/flush", "");
    Thread.sleep(random.nextLong(1 + longestSleep.toMillis()));
    load.rush();
    node.signal("CONT");
    awaitMove("SIGCONT", 1);
    cluster.restore(node);
  }

  private void awaitMove(String what, int moreNodes) throws Exception {
    Stopwatch since = Stopwatch.createStarted();
    var own = new Random(random.nextLong());
    var posting =
        new FutureTask<>(
            () -> {
              load.postOnce("probe-" + moves.size(), own);
              return since.elapsed();
            });
    new Thread(posting, "probe").start();
    nodes += moreNodes;
    cluster.awaitOwners(nodes);
    var move = new Move(what, since.elapsed(), BoundedWait.await("a post", posting));
    LOG.info("{}", move);
    moves.add(move);
  }
}
