package dev.stackroll.server.cluster;

import dev.stackroll.analytics.Chores;
import dev.stackroll.catalog.Caches;
import dev.stackroll.catalog.Nodes;
import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Membership;
import dev.stackroll.model.bus.Notices;
import dev.stackroll.model.bus.Wire;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds this node's lease, evicts the nodes that have lost theirs, and learns who does what. */
final class Heartbeat extends VerticleBase implements Membership {
  /** Answers after a beat that started no earlier. It outlasts the eviction of a frozen node. */
  private static final Endpoint<Nothing, Nothing> BEAT =
      new Endpoint<>("node.beat", Nodes.LEASE.plusSeconds(3), new Wire<>(Wire.Home.NAMED) {});

  private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /** Long enough for a dead node, which answers nobody, to lose its seat. */
  private static final Duration GREETING_WAIT = Nodes.LEASE.multipliedBy(4);

  private static final Duration GOODBYE_WAIT = Duration.ofSeconds(2);

  private final Nodes nodes;
  private final Nodes.Node self;
  private final Caches caches = new Caches(this::announceChange);

  /** Beats take turns here, and only they write the fields below. */
  private final Chores beats = new Chores("heartbeats");

  private volatile Layout layout;
  private volatile long leaseEndsNanos = System.nanoTime();
  private volatile Nodes.@Nullable Setup setup;
  private volatile Runnable listener = () -> {};
  private long changes;
  private boolean failing;

  private Future<Void> timed = Future.succeededFuture();

  Heartbeat(Nodes nodes, Nodes.Node self) {
    this.nodes = nodes;
    this.self = self;
    layout = Layout.unknown(self.id());
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(
        INTERVAL.toMillis(),
        tick -> {
          if (timed.isComplete()) {
            timed = beats.run(this::beat);
          }
        });
    return BEAT.serve(vertx, nothing -> beats.run(this::beat).map(nothing));
  }

  @Override
  public Future<?> stop() {
    beats.stop();
    return Future.succeededFuture();
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public void requireLease() {
    if (!holdsLease()) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "This node has not been able to renew its lease in PostgreSQL. Try again shortly, or on"
              + " another node.");
    }
  }

  Caches caches() {
    return caches;
  }

  /** Blocks. The listener runs after each beat from now on. */
  void join(Nodes.Setup agreed, Runnable afterBeat) {
    beats
        .run(
            () -> {
              nodes.evictExpired().await();
              takeSeat(agreed);
              setup = agreed;
              listener = afterBeat;
              beat();
            })
        .await();
    greetOthers(System.nanoTime() + GREETING_WAIT.toNanos()).await();
  }

  /** A writer that the others cannot reach would hold up every flush, so it must not stay. */
  private Future<?> greetOthers(long deadlineNanos) {
    return BEAT.askAll(vertx, Nothing.NOTHING)
        .<Void>mapEmpty()
        .recover(
            failure ->
                System.nanoTime() - deadlineNanos < 0
                    ? vertx.timer(INTERVAL).compose(paused -> greetOthers(deadlineNanos).mapEmpty())
                    : Future.failedFuture(
                        new Problem(
                            Problem.Code.MISCONFIGURED,
                            "This node, at %s port %d, and another cannot reach each other. Check cluster.host, cluster.public-host and cluster.bus-port on each, and the firewall."
                                .formatted(self.busHost(), self.busPort()),
                            failure)));
  }

  /** Hands this node's work over at once. If it fails, the lease runs out instead. */
  Future<?> leave() {
    return beats
        .run(
            () -> {
              setup = null;
              nodes.leave(self.id()).await();
            })
        .compose(left -> hurryOthers())
        .timeout(GOODBYE_WAIT)
        .otherwiseEmpty();
  }

  private Future<Void> announceChange() {
    return nodes.countChange().compose(counted -> hurryOthers()).mapEmpty();
  }

  /** One that is not reached learns the same from its next beat. */
  private Future<?> hurryOthers() {
    return BEAT.askAll(vertx, Nothing.NOTHING).otherwiseEmpty();
  }

  private boolean holdsLease() {
    return System.nanoTime() - leaseEndsNanos < 0;
  }

  private void beat() {
    Nodes.Setup agreed = setup;
    if (agreed == null) {
      return;
    }
    try {
      renew(agreed);
      if (failing) {
        LOG.info("This node holds its lease again");
      }
      failing = false;
    } catch (Problem failure) {
      // It cannot tell what has changed, and may have been asked because a key was replaced.
      caches.clear();
      if (!failing) {
        LOG.warn("This node's lease was not renewed: {}", failure.getMessage());
      }
      failing = true;
    }
  }

  private void renew(Nodes.Setup agreed) {
    long started = System.nanoTime();

    boolean moved = !nodes.renew(self.id()).await();
    if (moved) {
      LOG.warn("This node lost its seat in the cluster, and joins again");
      takeSeat(agreed);
    }
    Nodes.Roster roster = nodes.roster().await();
    // After an outage or a stall of PostgreSQL every lease has run out, and the others deserve a
    // beat too.
    if (holdsLease() && roster.seats().stream().anyMatch(Nodes.Seat::expired)) {
      nodes.evictExpired().await();
      roster = nodes.roster().await();
      moved = true;
    }
    learn(roster);
    // Counted from before PostgreSQL began the lease, so that it ends here first.
    leaseEndsNanos = started + Nodes.LEASE.toNanos();
    listener.run();
    if (moved) {
      hurryOthers();
    }
  }

  private void takeSeat(Nodes.Setup agreed) {
    if (!nodes.join(self, agreed).await()) {
      throw new Problem(Problem.Code.MISCONFIGURED, disagreement(agreed, nodes.roster().await()));
    }
  }

  private static String disagreement(Nodes.Setup own, Nodes.Roster roster) {
    Nodes.Setup theirs = roster.seats().stream().map(Nodes.Seat::setup).findFirst().orElse(own);
    String what =
        !theirs.version().equals(own.version())
            ? "run version %s, and this one %s".formatted(theirs.version(), own.version())
            : !theirs.indices().equals(own.indices())
                ? "use another Elasticsearch or elasticsearch.index-prefix"
                : "have another admin-token";
    return "The nodes of this cluster %s. Make this node like them, or stop them all first."
        .formatted(what);
  }

  private void learn(Nodes.Roster roster) {
    if (roster.changes() != changes) {
      changes = roster.changes();
      caches.clear();
    }
    Layout before = layout;
    Layout now = Dealing.deal(roster, self.id());
    layout = now;
    if (!now.seats().equals(before.seats())) {
      LOG.info(
          "The cluster has {} nodes, with {} workers and {} writers, in term {}",
          now.seats().size(),
          now.workers().size(),
          now.writers().size(),
          now.term());
    }
    if (Stream.concat(Stream.of(self.id()), before.workers().stream())
        .anyMatch(node -> !Objects.equals(before.seats().get(node), now.seats().get(node)))) {
      Notices.INTERRUPTED.publishHere(vertx, Nothing.NOTHING);
    }
  }
}
