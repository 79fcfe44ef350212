package dev.stackroll.bench.faults;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.stackroll.local.LocalElasticsearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of the fault test. Its seed fixes the faults, the pauses, the pool sizes and each
 * client's posts, but not how they interleave.
 */
record FaultRun(
    FaultRig rig, RetryingClient api, ClientLoad load, TriageLoad triage, Random random) {
  /** Just before each fault, {@code rushPosts} posts begin to go at full pace. */
  record Size(
      Function<Random, List<FaultKind>> faults, int rushPosts, List<String> elasticsearchOptions) {
    static final Size LONG = new Size(FaultKind::hundred, Integer.MAX_VALUE, List.of());

    /**
     * Each fault begins under the same load as in the long run. The clients slow down some seconds
     * later, since most of the time would otherwise go to working off backlogs.
     */
    static final Size SHORT = new Size(FaultKind::eachOnce, 100, LocalElasticsearch.SHORT_LIVED);
  }

  /** A recovery lasts from the end of a fault until a flush has succeeded. */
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
  private static final String ACCEPT_POOL = "stackroll-accept";

  private static final String WRITE_POOL = "stackroll-write";
  private static final String BACKFILL_POOL = "stackroll-backfill";
  private static final String COMMIT = "COMMIT\0";

  /** A run that fails leaves its folder, with the stores' data and every log. */
  static Result run(long seed, Size size) throws Exception {
    var random = new Random(seed);
    List<FaultKind> faults = size.faults().apply(random);
    Path folder = Files.createTempDirectory("stackroll-faults-");
    LOG.info("{} faults with seed {}, in {}", faults.size(), seed, folder);
    Result result;
    try (var rig = new FaultRig(folder, size.elasticsearchOptions(), random)) {
      RetryingClient api = rig.api();
      try (var load = new ClientLoad(api, size.rushPosts(), random)) {
        var run = new FaultRun(rig, api, load, new TriageLoad(api, load, random), random);
        List<Recovery> recoveries = run.inflictAll(faults);
        var elasticsearch = RetryingClient.at(rig.elasticsearch().url());
        LedgerAudit audit = load.finishAndAudit(elasticsearch, FaultRig.SCHEMA_AND_INDEX_PREFIX);
        result = new Result(faults, recoveries, load.acknowledged(), audit);
      }
    }
    if (result.audit().differences().isEmpty()) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return result;
  }

  private List<Recovery> inflictAll(List<FaultKind> faults) throws Exception {
    List<Recovery> recoveries = new ArrayList<>();
    int number = 0;
    for (FaultKind fault : faults) {
      load.startRush();
      Thread.sleep(random.nextInt(MAX_PAUSE_MILLIS));
      load.throwIfAClientFailed();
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
        postgres.swallowReply(WRITE_POOL, COMMIT);
        killServer();
      }
      case KILL_SERVER_IN_BACKFILL -> {
        postgres.swallowReply(BACKFILL_POOL, COMMIT, load::replaceIndexes);
        killServer();
      }
      case STOP_SERVER -> {
        rig.server().terminate();
        rig.startServer();
      }
      case RESTART_POSTGRES -> rig.postgres().restart();
      case KILL_POSTGRES -> rig.postgres().killAndRestart();
      case CUT_POSTGRES -> postgres.cutFor(random.nextInt(MAX_OUTAGE_MILLIS));
      case LOSE_ACCEPT_COMMIT_REPLY -> loseReply(postgres, ACCEPT_POOL, COMMIT);
      case SILENCE_AFTER_COMMIT -> postgres.swallowReply(ACCEPT_POOL, COMMIT);
      case LOSE_WRITER_COMMIT_REPLY -> loseReply(postgres, WRITE_POOL, COMMIT);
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
