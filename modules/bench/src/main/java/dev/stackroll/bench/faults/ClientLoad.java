package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Clients that post through every fault, and one that flushes and ranks. */
public final class ClientLoad implements AutoCloseable {
  /** Work that may fail the run. */
  interface Task {
    void run() throws Exception;
  }

  private static final int CLIENTS = 8;
  private static final int TRACKING_CLIENTS = 2;
  private static final int MAX_PAUSE_MILLIS = 500;
  private static final int READER_PAUSE_MILLIS = 1_000;

  /** Once a rush is over, a client waits this long between posts, on top of its pause. */
  private static final int LULL_MILLIS = 2_000;

  /** One post in this many is followed by a repeat of one that was acknowledged long before. */
  private static final int REPEAT_EVERY = 10;

  private final RetryingClient api;
  private final Ledger ledger = new Ledger();
  private final int rushPosts;
  private final String projectPath;
  private final Instant started = Instant.now();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> clients = new ArrayList<>();

  /** Each post holds the read lock from its first attempt until it is in the ledger. */
  private final ReadWriteLock posting = new ReentrantReadWriteLock(true);

  /** A rush is a spell at full pace. This has a permit for each of its remaining posts. */
  private final Semaphore rush = new Semaphore(0);

  private volatile boolean finishing;

  public ClientLoad(RetryingClient api, int rushPosts, Random random) throws Exception {
    this.api = api;
    this.rushPosts = rushPosts;
    var project = Json.object().put("name", "Faults").put("time_zone", Ledger.ZONE.getId());
    String id = api.post("/projects", project.toString()).required("id").asText();
    this.projectPath = "/projects/" + id;
    for (int i = 0; i < CLIENTS; i++) {
      String name = "client-" + i;
      var ofClient = new Random(random.nextLong());
      startClient(() -> keepPosting(name, ofClient));
    }
    for (int i = 0; i < TRACKING_CLIENTS; i++) {
      var pageViews = new ClientPageViews("site-" + i, started, new Random(random.nextLong()));
      startClient(() -> keepTracking(pageViews));
    }
    startClient(this::keepReading);
  }

  public long acknowledged() {
    return ledger.acknowledged();
  }

  Ledger ledger() {
    return ledger;
  }

  /** Starts a backfill, for a fault to strike. */
  public void replaceIndexes() throws Exception {
    // An index that is added before the first page view has no history to backfill.
    BoundedWait.until("a page view", () -> Optional.of(ledger).filter(Ledger::hasViews));
    SessionCountReader.replaceIndexes(api, projectPath);
  }

  /** Set {@code -Dstackroll.faults.seed} to repeat a run. */
  public static long seed() {
    return Long.getLong("stackroll.faults.seed", new Random().nextInt(1_000_000));
  }

  /** Brings the clients to their full pace. */
  public void startRush() {
    rush.drainPermits();
    rush.release(rushPosts);
  }

  private void startClient(Task client) {
    clients.add(
        threads.submit(
            () -> {
              client.run();
              return null;
            }));
  }

  /**
   * Runs a change while no post is unanswered, so that the ledger knows which events came before
   * it. Those events may still be anywhere between the journal and the rollups.
   */
  void betweenPosts(Task change) throws Exception {
    posting.writeLock().lock();
    try {
      change.run();
    } finally {
      posting.writeLock().unlock();
    }
  }

  public void throwIfAClientFailed() throws Exception {
    for (Future<?> client : clients) {
      if (client.isDone()) {
        client.get();
      }
    }
  }

  /** Waits until every post is acknowledged, and compares the server's figures with the ledger. */
  public LedgerAudit finishAndAudit(RetryingClient elasticsearch, String indexPrefix)
      throws Exception {
    finishing = true;
    for (Future<?> client : clients) {
      BoundedWait.await("a client to finish", client);
    }
    var shown = new Figures();
    new StackCountReader(api, elasticsearch, indexPrefix, shown).readAll();
    SessionCountReader.readAll(api, projectPath, shown);
    return LedgerAudit.of(ledger.expectedFigures(), shown);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void keepPosting(String name, Random random) throws Exception {
    List<RepeatablePost> acknowledged = new ArrayList<>();
    while (!finishing) {
      acknowledged.add(postOnce(name + "-" + acknowledged.size(), random));
      if (random.nextInt(REPEAT_EVERY) == 0) {
        send(acknowledged.get(random.nextInt(acknowledged.size())));
      }
      Thread.sleep(random.nextInt(MAX_PAUSE_MILLIS));
      var unused = rush.tryAcquire(LULL_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  /** Returns once it is acknowledged. The name must be unique. */
  public RepeatablePost postOnce(String name, Random random) throws Exception {
    RepeatablePost post = RepeatablePost.random(name, started, random);
    posting.readLock().lock();
    try {
      send(post);
      ledger.acknowledge(post.entries());
    } finally {
      posting.readLock().unlock();
    }
    return post;
  }

  private void send(RepeatablePost post) throws Exception {
    JsonNode receipt =
        Json.read(api.succeed("POST", projectPath + "/events", post.body(), post.headers()).body());
    if (receipt.required("accepted").asInt() != post.entries().size()) {
      throw new IllegalStateException("A post was not accepted whole: " + receipt);
    }
  }

  private void keepTracking(ClientPageViews pageViews) throws Exception {
    while (!finishing) {
      List<ClientPageViews.View> views = pageViews.next();
      api.post(projectPath + "/track", ClientPageViews.body(views));
      ledger.acknowledgeViews(views);
      Thread.sleep(MAX_PAUSE_MILLIS / 2);
    }
  }

  private void keepReading() throws Exception {
    while (!finishing) {
      api.post("/flush", "");
      api.get("/stack-rollups");
      Thread.sleep(READER_PAUSE_MILLIS);
    }
  }
}
