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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run. Its seed fixes the faults, the pauses, the pool sizes and each client's posts, but not
 * how they interleave.
 */
final class FaultRun {
  /** The time from the end of a fault until a flush had succeeded. */
  record Recovery(FaultKind fault, Duration took) {}

  /** What a run found. Faults that overlapped the next have no recovery. */
  record Result(
      List<FaultKind> faults, List<Recovery> recoveries, long acknowledged, LedgerAudit audit) {}

  private static final Logger LOG = LoggerFactory.getLogger(FaultRun.class);

  private static final int MAX_PAUSE_MILLIS = 1_500;
  private static final int MAX_OUTAGE_MILLIS = 1_500;

  /** One fault in this many is followed by the next before the server has recovered. */
  private static final int OVERLAP_EVERY = 3;

  /** The driver's greeting names its pool, and its COMMIT ends in a zero byte. */
  private static final String ACCEPTING = "stackroll-accept";

  private static final String WRITING = "stackroll-write";
  private static final String BACKFILLING = "stackroll-backfill";
  private static final String COMMIT = "COMMIT\0";

  private final FaultRig rig;
  private final RetryingClient api;
  private final ClientLoad load;
  private final TriageLoad triage;
  private final Random random;

  private FaultRun(
      FaultRig rig, RetryingClient api, ClientLoad load, Ledger ledger, Random random) {
    this.rig = rig;
    this.api = api;
    this.load = load;
    this.triage = new TriageLoad(api, load, ledger, random);
    this.random = random;
  }

  /** Set {@code -Dstackroll.faults.seed} to repeat a run. */
  static long seed() {
    return Long.getLong("stackroll.faults.seed", new Random().nextInt(1_000_000));
  }

  /** A run that fails leaves its folder, with the stores' data and every log. */
  static Result run(long seed, FaultRunSize size) throws Exception {
    var random = new Random(seed);
    List<FaultKind> faults = size.faults().apply(random);
    Path folder = Files.createTempDirectory("stackroll-faults-");
    LOG.info("{} faults with seed {}, in {}", faults.size(), seed, folder);
    Result result;
    try (var rig = new FaultRig(folder, size.engineOptions(), random)) {
      result = run(rig, faults, size.rushPosts(), random);
    }
    if (result.audit().differences().isEmpty()) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return result;
  }

  private static Result run(FaultRig rig, List<FaultKind> faults, int rushPosts, Random random)
      throws Exception {
    RetryingClient api = rig.api();
    var ledger = new Ledger();
    try (var load = new ClientLoad(api, ledger, rushPosts, random)) {
      List<Recovery> recoveries = new FaultRun(rig, api, load, ledger, random).inflictAll(faults);
      load.finish();
      Map<FigureName, TotalWithDates> shown =
          StackCountReader.take(api, RetryingClient.at(rig.elasticsearch().url()), "stackroll");
      shown.putAll(SessionCountReader.take(api, load.projectPath()));
      return new Result(
          faults, recoveries, ledger.acknowledged(), LedgerAudit.of(ledger.figures(), shown));
    }
  }

  private List<Recovery> inflictAll(List<FaultKind> faults) throws Exception {
    List<Recovery> recoveries = new ArrayList<>();
    int number = 0;
    for (FaultKind fault : faults) {
      load.rush();
      Thread.sleep(random.nextInt(MAX_PAUSE_MILLIS));
      load.check();
      LOG.info("Fault {}: {}", ++number, fault.description());
      inflict(fault);
      // The next fault could cut a silent connection, which the server must give up by itself.
      if (random.nextInt(OVERLAP_EVERY) > 0 || fault == FaultKind.SILENCE_AFTER_COMMIT) {
        Stopwatch recovering = Stopwatch.createStarted();
        api.post("/flush", "");
        recoveries.add(new Recovery(fault, recovering.elapsed()));
      }
    }
    return recoveries;
  }

  /** Returns when the fault has struck, and all that it stopped is running again. */
  private void inflict(FaultKind fault) throws Exception {
    FaultyProxy postgres = rig.postgres().proxy();
    FaultyProxy elasticsearch = rig.elasticsearch().proxy();
    switch (fault) {
      case KILL_SERVER -> killServer();
      case KILL_SERVER_IN_FLUSH -> {
        postgres.swallowReply(WRITING, COMMIT);
        killServer();
      }
      case KILL_SERVER_IN_BACKFILL -> {
        postgres.swallowReply(
            BACKFILLING, COMMIT, () -> SessionCountReader.replaceIndex(api, load.projectPath()));
        killServer();
      }
      case STOP_SERVER -> {
        rig.server().terminate();
        rig.startServer();
      }
      case RESTART_POSTGRES -> rig.postgres().restart();
      case KILL_POSTGRES -> rig.postgres().killAndRestart();
      case CUT_POSTGRES -> postgres.cutFor(random.nextInt(MAX_OUTAGE_MILLIS));
      case LOSE_ACCEPT_COMMIT_REPLY -> loseReply(postgres, ACCEPTING, COMMIT);
      case SILENCE_AFTER_COMMIT -> postgres.swallowReply(ACCEPTING, COMMIT);
      case LOSE_WRITER_COMMIT_REPLY -> loseReply(postgres, WRITING, COMMIT);
      case RESTART_ELASTICSEARCH -> rig.elasticsearch().restart();
      case KILL_ELASTICSEARCH -> rig.elasticsearch().killAndRestart();
      case CUT_ELASTICSEARCH -> elasticsearch.cutFor(random.nextInt(MAX_OUTAGE_MILLIS));
      case LOSE_BULK_REPLY -> loseReply(elasticsearch, "/_bulk", "stackroll-events");
      case FAIL_BUS_REPLIES -> rig.server().loseBusReplies();
      case DISCARD_STACK -> triage.discardOne();
      case DELETE_STACK -> triage.deleteOne();
      case REBUILD_INDEX -> api.post("/admin/stack-index/rebuild", "");
    }
  }

  private void killServer() throws Exception {
    rig.server().kill();
    rig.startServer();
  }

  /** Half of the time the store then stays away, so that the server cannot ask what happened. */
  private void loseReply(FaultyProxy proxy, String greeting, String request) throws Exception {
    Runnable cutConnection = proxy.swallowReply(greeting, request);
    if (random.nextBoolean()) {
      cutConnection.run();
    } else {
      proxy.cutFor(random.nextInt(MAX_OUTAGE_MILLIS));
    }
  }
}
