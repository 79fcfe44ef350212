package dev.stackroll.search.client;

import co.elastic.clients.transport.DefaultTransportOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The settings of one call for which the client's requests have no field. */
public final class CallOptions extends DefaultTransportOptions {
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(60);

  public static final CallOptions USUAL = within(USUAL_TIMEOUT);

  final Duration timeout;
  final Consumer<List<String>> warningListener;

  private CallOptions(
      Duration timeout, Map<String, String> parameters, Consumer<List<String>> warningListener) {
    super(null, parameters, null);
    this.timeout = timeout;
    this.warningListener = warningListener;
  }

  public static CallOptions within(Duration timeout) {
    return within(timeout, warnings -> {});
  }

  /** The listener gets the reply's {@code Warning} headers, which the client would drop. */
  public static CallOptions within(Duration timeout, Consumer<List<String>> warningListener) {
    return new CallOptions(timeout, Map.of(), warningListener);
  }

  /** The fields must include all that the client requires in this kind of reply. */
  public static CallOptions replyingOnly(String... fields) {
    return new CallOptions(
        USUAL_TIMEOUT, Map.of("filter_path", String.join(",", fields)), warnings -> {});
  }
}
