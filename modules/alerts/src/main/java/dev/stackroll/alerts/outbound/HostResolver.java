package dev.stackroll.alerts.outbound;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.net.InetAddress;
import java.util.List;

/** Finds every address of a host's name. */
public interface HostResolver {
  Future<List<InetAddress>> resolve(String name);

  /** The system's lookups block, so they get threads that nothing else waits for. */
  static HostResolver system(Vertx vertx, int threads) {
    WorkerExecutor lookups = vertx.createSharedWorkerExecutor("stackroll-alerts-names", threads);
    return name -> lookups.executeBlocking(() -> List.of(InetAddress.getAllByName(name)), false);
  }
}
