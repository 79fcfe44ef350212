package dev.stackroll.example;

import dev.stackroll.client.AnalyticsRequest;
import dev.stackroll.client.RankedStack;
import dev.stackroll.client.StackSearch;
import dev.stackroll.client.StackTransition;
import dev.stackroll.client.StackrollClient;
import dev.stackroll.server.StackrollVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.Consumer;

/** Embeds Stackroll, takes a few payments, and prints what Stackroll made of them. */
public final class ExampleShop {
  private ExampleShop() {}

  /** The argument is Stackroll's settings, as JSON. */
  public static void main(String[] arguments) {
    if (arguments.length != 1) {
      System.err.println(
          "Give one argument:"
              + " {\"postgres\":{\"url\":\"...\"},\"elasticsearch\":{\"url\":\"...\"}}");
      System.exit(2);
    }
    run(new JsonObject(arguments[0]), System.out::println);
  }

  static void run(JsonObject settings, Consumer<String> out) {
    Vertx vertx = Vertx.vertx();
    try {
      vertx
          .deployVerticle(new StackrollVerticle(), new DeploymentOptions().setConfig(settings))
          .await();
      trade(StackrollClient.create(vertx), out);
    } finally {
      // Stackroll flushes before this completes.
      vertx.close().await();
    }
  }

  /** The main thread may wait for each step. In a verticle, compose the futures. */
  private static void trade(StackrollClient stackroll, Consumer<String> out) {
    // A new project gives every run a new stack. A real application would call ensureProject.
    String project = stackroll.createProject("Example shop", ZoneId.of("UTC")).await().id();
    Promise<StackTransition> created = Promise.promise();
    stackroll.onStackCreated(created::tryComplete);

    var checkout = new Checkout(stackroll, project);
    Future.all(
            checkout.pay("u-1", "49"),
            checkout.pay("u-2", "19.50"),
            checkout.pay("u-3", "19,50"),
            checkout.pay("u-4", "19,50"))
        .await();
    stackroll.flush().await();

    out.accept("New stack: " + created.future().timeout(Duration.ofSeconds(30)).await().title());
    for (RankedStack stack :
        stackroll.rankStacks(StackSearch.in(project).sort("-users")).await().rows()) {
      out.accept(
          "%d errors for %d users: %s".formatted(stack.total(), stack.users(), stack.title()));
    }
    out.accept(
        "Purchases: "
            + stackroll
                .query(
                    AnalyticsRequest.in(project).event("purchase").metrics("events", "sum:amount"))
                .await()
                .totals());
  }
}
