package dev.stackroll.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.server.Stackroll;
import dev.stackroll.server.settings.Settings;
import io.vertx.core.eventbus.DeliveryContext;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The real server, with an event bus that loses replies on demand. It prints its port. For each
 * line of its input, it then reports the next request of every step as failed while that step is
 * still at work, and prints {@link #DONE}. It ends with its input, so that it cannot outlive the
 * test.
 */
public final class LossyServer {
  static final String DONE = "lost";

  /** These are the addresses of every request of the write path and of a flush. */
  private static final List<String> STEPS =
      List.of(
          "worker.accept",
          "worker.catch-up",
          "worker.cut",
          "worker.write",
          "rollup.write",
          "flush.all",
          "copier.sync");

  private final Set<String> stepsToFail = new HashSet<>();

  private LossyServer() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Stackroll server = Stackroll.start(Settings.of(System.getenv()), Clock.systemUTC());
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    var lossy = new LossyServer();
    server.vertx().eventBus().addInboundInterceptor(lossy::deliver);
    System.out.println(server.port());
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (input.readLine() != null) {
      lossy.failEachStepOnce();
    }
    Runtime.getRuntime().halt(1);
  }

  private synchronized void failEachStepOnce() {
    stepsToFail.addAll(STEPS);
  }

  private void deliver(DeliveryContext<Object> delivery) {
    failIfOrdered(delivery.message());
    delivery.next();
  }

  private synchronized void failIfOrdered(Message<?> request) {
    if (stepsToFail.removeIf(request.address()::contains)) {
      request.reply(new ReplyException(ReplyFailure.ERROR));
      if (stepsToFail.isEmpty()) {
        System.out.println(DONE);
      }
    }
  }
}
