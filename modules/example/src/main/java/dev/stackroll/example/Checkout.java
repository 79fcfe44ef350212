package dev.stackroll.example;

import dev.stackroll.client.StackrollClient;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.io.StringWriter;

/** The application's own code. It reports what happens, and needs only the client. */
record Checkout(StackrollClient stackroll, String projectId) {
  Future<?> pay(String customer, String amount) {
    try {
      return purchased(customer, Double.parseDouble(amount));
    } catch (NumberFormatException failure) {
      return failed(customer, failure);
    }
  }

  private Future<?> purchased(String customer, double amount) {
    return stackroll.track(
        projectId,
        JsonObject.of(
            "name", "purchase", "visitor", customer, "values", JsonObject.of("amount", amount)));
  }

  private Future<?> failed(String customer, Exception failure) {
    var trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    JsonObject error =
        JsonObject.of(
            "type",
            failure.getClass().getName(),
            "message",
            failure.getMessage(),
            "stack_trace",
            trace.toString());
    return stackroll.submit(
        projectId,
        JsonObject.of(
            "release",
            "1.0.0",
            "data",
            JsonObject.of("@simple_error", error, "@user", JsonObject.of("identity", customer))));
  }
}
