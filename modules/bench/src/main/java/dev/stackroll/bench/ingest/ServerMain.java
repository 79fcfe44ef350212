package dev.stackroll.bench.ingest;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import dev.stackroll.server.Stackroll;
import dev.stackroll.server.settings.Settings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/**
 * The server's process. It prints its port, serves until its input ends, and prints the most heap
 * that was in use before any collection and after a full one. Only a full one leaves no garbage.
 */
public final class ServerMain {
  /** Whether posts share commits. */
  public enum Commits {
    GROUPED,
    ONE_PER_EVENT
  }

  private final LongAccumulator maxBeforeCollection = new LongAccumulator(Math::max, 0);
  private final LongAccumulator maxAfterFullCollection = new LongAccumulator(Math::max, 0);
  private final List<String> heapPools =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP)
          .map(MemoryPoolMXBean::getName)
          .toList();

  private ServerMain() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    new ServerMain().serve(Commits.valueOf(arguments[0]));
  }

  private void serve(Commits commits) throws IOException, InterruptedException {
    for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener(
              (collection, handback) -> recordCollection(collection), null, null);
    }
    Settings settings = Settings.of(System.getenv());
    try (Stackroll server = Stackroll.start(settings, Clock.systemUTC())) {
      if (commits == Commits.ONE_PER_EVENT) {
        OneCommitPerEvent.impose(server.vertx(), settings.ingestion().workers());
      }
      System.out.println(server.port());
      System.in.readAllBytes();
      System.gc(); // A light load causes no full collection of its own.
    }
    System.out.println(maxBeforeCollection.get() >> 20);
    System.out.println(maxAfterFullCollection.get() >> 20);
  }

  private void recordCollection(Notification collection) {
    var notice = GarbageCollectionNotificationInfo.from((CompositeData) collection.getUserData());
    GcInfo info = notice.getGcInfo();
    maxBeforeCollection.accumulate(usedHeap(info.getMemoryUsageBeforeGc()));
    if (notice.getGcAction().equals("end of major GC")) {
      maxAfterFullCollection.accumulate(usedHeap(info.getMemoryUsageAfterGc()));
    }
  }

  private long usedHeap(Map<String, MemoryUsage> pools) {
    return heapPools.stream().map(pools::get).mapToLong(MemoryUsage::getUsed).sum();
  }
}
