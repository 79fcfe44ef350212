package dev.stackroll.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.server.Settings;
import dev.stackroll.server.Stackroll;
import io.vertx.core.eventbus.DeliveryContext;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The real server, with an event bus that loses replies on demand. It prints its port, then reads
 * the name of a {@link Loss} from each line of its input, and prints it back once that is done. It
 * ends with its input, so that it cannot outlive the test.
 */
public final class LossyServer {
  /** What happens to the next reply of each step. */
  enum Loss {
    /** It never arrives. */
    DROP,
    /** A failure arrives in its place, while the step is still at work. */
    FAIL
  }

  /** Every request of the write path and of a flush. */
  private static final List<String> STEPS =
      List.of(
          "worker.accept",
          "worker.catch-up",
          "worker.cut",
          "worker.write",
          "rollup.write",
          "flush.all",
          "copier.sync");

  private record Order(Loss loss, AtomicInteger stepsLeft) {}

  private final Map<String, Order> ordersByStep = new ConcurrentHashMap<>();
  private final Set<String> doomedReplies = ConcurrentHashMap.newKeySet();

  private LossyServer(EventBus bus) {
    bus.addInboundInterceptor(this::deliver);
    bus.addOutboundInterceptor(
        sending -> {
          if (!doomedReplies.remove(sending.message().address())) {
            sending.next();
          }
        });
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Stackroll server = Stackroll.start(Settings.of(System.getenv()), Clock.systemUTC());
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    var lossy = new LossyServer(server.vertx().eventBus());
    System.out.println(server.port());
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      lossy.order(Loss.valueOf(line));
    }
    Runtime.getRuntime().halt(1);
  }

  private void order(Loss loss) {
    var order = new Order(loss, new AtomicInteger(STEPS.size()));
    STEPS.forEach(step -> ordersByStep.put(step, order));
  }

  private void deliver(DeliveryContext<Object> delivery) {
    for (String step : STEPS) {
      Order order = delivery.message().address().contains(step) ? ordersByStep.remove(step) : null;
      if (order != null) {
        switch (order.loss()) {
          case DROP -> doomedReplies.add(delivery.message().replyAddress());
          case FAIL -> delivery.message().reply(new ReplyException(ReplyFailure.ERROR));
        }
        if (order.stepsLeft().decrementAndGet() == 0) {
          System.out.println(order.loss());
        }
      }
    }
    delivery.next();
  }
}
