package dev.stackroll.cluster.node;

import dev.stackroll.cluster.CacheInvalidation;
import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.cluster.NodeLeases;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.Notices;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews this node's lease, evicts the nodes that have lost theirs, and learns the layout. */
final class HeartbeatVerticle extends VerticleBase implements ClusterMembership {
  /** A node answers this after a new beat. The timeout outlasts a frozen node's eviction. */
  private static final Endpoint<Nothing, Nothing> BEAT =
      new Endpoint<>(
          "node.beat",
          NodeLeases.LEASE.plusSeconds(3),
          new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});

  private static final Logger LOG = LoggerFactory.getLogger(HeartbeatVerticle.class);
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /** This is long enough for a dead node, which answers nobody, to lose its seat. */
  private static final Duration GREETING_TIMEOUT = NodeLeases.LEASE.multipliedBy(4);

  private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(2);

  private final NodeLeases leases;
  private final NodeLeases.Node self;
  private final CacheInvalidation caches = new CacheInvalidation(this::announceChange);

  private final SerialJob beats = new SerialJob("Renewing this node's lease", this::beat);

  private volatile ClusterLayout layout;
  private volatile long leaseEndsNanos = System.nanoTime();
  private NodeLeases.@Nullable Setup setup;
  private Future<Void> firstSeating = Future.succeededFuture();
  private Runnable afterBeat = () -> {};
  private long cacheChanges;

  HeartbeatVerticle(NodeLeases leases, NodeLeases.Node self) {
    this.leases = leases;
    this.self = self;
    layout = ClusterLayout.unknown(self.id());
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(
        INTERVAL.toMillis(),
        tick -> {
          if (!beats.isRunning()) {
            beats.requestRun();
          }
        });
    return BEAT.serve(vertx, nothing -> beats.requestRun().otherwiseEmpty().map(nothing));
  }

  /** Lets another thread use what belongs to this verticle's event loop. */
  Future<Void> onEventLoop(Supplier<Future<Void>> step) {
    return Future.future(done -> context.runOnContext(entered -> step.get().onComplete(done)));
  }

  @Override
  public ClusterLayout layout() {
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

  CacheInvalidation caches() {
    return caches;
  }

  /** Takes a seat. From then on, the listener runs after each beat that works. */
  Future<Void> join(NodeLeases.Setup agreed, Runnable listener) {
    firstSeating = leases.evictExpired().compose(evicted -> takeSeat(agreed));
    return firstSeating
        .compose(
            seated -> {
              setup = agreed;
              afterBeat = listener;
              return beats.requestRun().otherwiseEmpty();
            })
        .compose(beaten -> greetOthers(System.nanoTime() + GREETING_TIMEOUT.toNanos()));
  }

  /** A writer that the others cannot reach would hold up every flush, so it must not stay. */
  private Future<Void> greetOthers(long deadlineNanos) {
    return BEAT.askAll(vertx, Nothing.NOTHING)
        .<Void>mapEmpty()
        .recover(
            failure ->
                System.nanoTime() - deadlineNanos < 0
                    ? vertx.timer(INTERVAL).compose(paused -> greetOthers(deadlineNanos))
                    : Future.failedFuture(unreachable(failure)));
  }

  private Problem unreachable(Throwable cause) {
    String message =
        "This node, at %s port %d, and another cannot reach each other. Check cluster.host,"
            + " cluster.public-host and cluster.bus-port on each, and the firewall.";
    return Problem.misconfigured(message.formatted(self.busHost(), self.busPort()), cause);
  }

  /** Hands this node's work over at once. If it fails, the lease runs out instead. */
  Future<Void> leave() {
    // A seat that is still being taken would otherwise outlast the node by a whole lease.
    return beats
        .stop()
        .compose(idle -> firstSeating.otherwiseEmpty())
        .compose(settled -> leases.leave(self.id()))
        .compose(left -> makeOthersBeat())
        .timeout(LEAVE_TIMEOUT)
        .otherwiseEmpty();
  }

  private Future<Void> announceChange() {
    return leases.countCacheChange().compose(counted -> makeOthersBeat());
  }

  /** A node that is not reached learns the same from its next beat. */
  private Future<Void> makeOthersBeat() {
    return BEAT.askAll(vertx, Nothing.NOTHING).otherwiseEmpty().mapEmpty();
  }

  private boolean holdsLease() {
    return System.nanoTime() - leaseEndsNanos < 0;
  }

  private Future<?> beat() {
    NodeLeases.Setup agreed = setup;
    if (agreed == null) {
      return Future.succeededFuture();
    }
    long started = System.nanoTime();
    return renewOrRejoin(agreed)
        .compose(this::readRoster)
        .compose(this::evictExpired)
        .andThen(
            (reading, failure) -> {
              if (failure == null) {
                finishBeat(reading, started);
              } else {
                // The node cannot tell what has changed, and a key may just have been replaced.
                caches.clear();
              }
            });
  }

  /** Gives true if the node had to take a new seat. */
  private Future<Boolean> renewOrRejoin(NodeLeases.Setup agreed) {
    return leases
        .renew(self.id())
        .compose(
            renewed -> {
              if (renewed) {
                return Future.succeededFuture(false);
              }
              LOG.warn("This node lost its seat in the cluster, and joins again");
              return takeSeat(agreed).map(true);
            });
  }

  private record RosterReading(NodeLeases.Roster roster, boolean seatsChanged) {}

  /**
   * After an outage of PostgreSQL every lease has run out. A node whose own has run out therefore
   * evicts nobody yet, which gives the others a beat in which to renew theirs.
   */
  private Future<RosterReading> evictExpired(RosterReading reading) {
    if (!holdsLease() || reading.roster().seats().stream().noneMatch(NodeLeases.Seat::expired)) {
      return Future.succeededFuture(reading);
    }
    return leases.evictExpired().compose(evicted -> readRoster(true));
  }

  private Future<RosterReading> readRoster(boolean seatsChanged) {
    return leases.roster().map(roster -> new RosterReading(roster, seatsChanged));
  }

  private void finishBeat(RosterReading reading, long startedNanos) {
    learn(reading.roster());
    // The lease counts from before PostgreSQL began it, so that it ends here first.
    leaseEndsNanos = startedNanos + NodeLeases.LEASE.toNanos();
    afterBeat.run();
    if (reading.seatsChanged()) {
      makeOthersBeat();
    }
  }

  private Future<Void> takeSeat(NodeLeases.Setup agreed) {
    return leases
        .join(self, agreed)
        .compose(joined -> joined ? Future.succeededFuture() : explainRefusal(agreed));
  }

  private Future<Void> explainRefusal(NodeLeases.Setup own) {
    return leases.roster().compose(roster -> Future.failedFuture(disagreement(own, roster)));
  }

  private static Problem disagreement(NodeLeases.Setup own, NodeLeases.Roster roster) {
    NodeLeases.Setup theirs =
        roster.seats().stream().map(NodeLeases.Seat::setup).findFirst().orElse(own);
    String what =
        !theirs.version().equals(own.version())
            ? "run version %s, and this one %s".formatted(theirs.version(), own.version())
            : !theirs.indices().equals(own.indices())
                ? "use another Elasticsearch or elasticsearch.index-prefix"
                : "have another admin-token";
    String message =
        "The nodes of this cluster %s. Make this node like them, or stop them all first.";
    return Problem.misconfigured(message.formatted(what));
  }

  private void learn(NodeLeases.Roster roster) {
    if (roster.changes() != cacheChanges) {
      cacheChanges = roster.changes();
      caches.clear();
    }
    ClusterLayout before = layout;
    ClusterLayout now = roster.layoutFor(self.id());
    layout = now;
    if (!now.seats().equals(before.seats())) {
      LOG.info(
          "The cluster has {} nodes, with {} workers and {} writers, in term {}",
          now.seats().size(),
          now.workers().size(),
          now.writers().size(),
          now.term());
    }
    // Notices may have been lost if this node, or one whose workers publish them, lost its seat.
    if (Stream.concat(Stream.of(self.id()), before.workers().stream())
        .anyMatch(node -> !Objects.equals(before.seats().get(node), now.seats().get(node)))) {
      Notices.NOTICES_LOST.publishHere(vertx, Nothing.NOTHING);
    }
  }
}
