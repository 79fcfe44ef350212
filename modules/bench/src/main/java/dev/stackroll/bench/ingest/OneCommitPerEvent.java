package dev.stackroll.bench.ingest;

import dev.stackroll.ingest.accept.GroupCommit;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryContext;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The baseline with no group commit. It hands a worker of the real server its next post at the
 * moment that it answers the last, on its own thread, so that no two posts share a transaction.
 */
public final class OneCommitPerEvent {
  /** Each worker's address has a queue, whose first post is the one being committed. */
  private final Map<String, Queue<DeliveryContext<?>>> queues = new HashMap<>();

  private final Map<String, Queue<DeliveryContext<?>>> byReplyAddress = new ConcurrentHashMap<>();

  private OneCommitPerEvent(int workers) {
    for (int worker = 0; worker < workers; worker++) {
      queues.put(GroupCommit.ACCEPT.at(worker).address(), new ArrayDeque<>());
    }
  }

  public static void impose(Vertx vertx, int workers) {
    var baseline = new OneCommitPerEvent(workers);
    vertx.eventBus().addInboundInterceptor(baseline::arriving);
    vertx.eventBus().addOutboundInterceptor(baseline::leaving);
  }

  private void arriving(DeliveryContext<?> delivery) {
    Queue<DeliveryContext<?>> queue = queues.get(delivery.message().address());
    if (queue != null) {
      byReplyAddress.put(delivery.message().replyAddress(), queue);
      queue.add(delivery);
    }
    if (queue == null || queue.size() == 1) {
      delivery.next();
    }
  }

  private void leaving(DeliveryContext<?> delivery) {
    Queue<DeliveryContext<?>> queue = byReplyAddress.remove(delivery.message().address());
    if (queue != null) {
      queue.remove();
      if (!queue.isEmpty()) {
        queue.element().next();
      }
    }
    delivery.next();
  }
}
