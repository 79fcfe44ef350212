package dev.stackroll.server.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Draws the shop's events. The same seed and time give the same events. */
final class ShopTraffic {
  private static final Duration SPAN = Duration.ofDays(14);

  /** Each is live for an equal part of the span. */
  private static final List<String> RELEASES = List.of("2.3.0", "2.3.1", "2.4.0", "2.5.0");

  private static final double STAGING_SHARE = 0.08;
  private static final double SIGNED_IN_SHARE = 0.85;
  private static final int BUSIEST_HOUR_UTC = 18;
  private static final Pattern FRAME = Pattern.compile("(?:(\\S+)\\.)?(\\S+) (\\S+):(\\d+)");
  private static final List<String> BROWSERS =
      List.of(
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)"
              + " Chrome/131.0.0.0 Safari/537.36",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML,"
              + " like Gecko) Version/18.1 Mobile/15E148 Safari/604.1",
          "Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 (KHTML, like Gecko)"
              + " Chrome/131.0.0.0 Mobile Safari/537.36",
          "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0");

  private final List<Fault> faults = Fault.all();
  private final Random random;
  private final Instant start;

  ShopTraffic(long seed, Instant now) {
    this.random = new Random(seed);
    this.start = now.minus(SPAN).truncatedTo(ChronoUnit.MILLIS);
  }

  /** Oldest first, as they would have been sent. */
  List<ObjectNode> events(int count) {
    List<Instant> dates = Stream.generate(this::date).limit(count).sorted().toList();
    return dates.stream().map(this::event).toList();
  }

  /** Evenings are four times as busy as early mornings. */
  private Instant date() {
    while (true) {
      Instant date = start.plusMillis(random.nextLong(SPAN.toMillis()));
      int hoursFromPeak = date.atOffset(ZoneOffset.UTC).getHour() - BUSIEST_HOUR_UTC;
      if (random.nextDouble() < 0.625 + 0.375 * Math.cos(hoursFromPeak * Math.PI / 12)) {
        return date;
      }
    }
  }

  private ObjectNode event(Instant date) {
    long era = Duration.between(start, date).dividedBy(SPAN.dividedBy(RELEASES.size()));
    String release = RELEASES.get((int) era);
    Fault fault = pick(faults.stream().filter(each -> each.isIn(release)).toList());
    String message = fault.message() == null ? null : withNumbers(fault.message());
    ObjectNode event =
        Json.object()
            .put("type", fault.type())
            .put("date", date.toString())
            .put("source", fault.source())
            .put("message", message)
            .put("release", release)
            .put("environment", random.nextDouble() < STAGING_SHARE ? "staging" : "production");
    event.putObject("tags").put("service", fault.service());
    ObjectNode data = event.putObject("data");
    if (fault.level() != null) {
      data.put("@level", fault.level());
    }
    if (fault.trace() != null) {
      ObjectNode error = data.putObject("@error").put("type", fault.error());
      ArrayNode frames = error.put("message", message).putArray("stack_trace");
      fault.trace().forEach(frame -> frames.add(frame(frame)));
    }
    addCircumstances(fault, data);
    return event;
  }

  private void addCircumstances(Fault fault, ObjectNode data) {
    // Squaring makes a few customers unlucky again and again.
    int customer = (int) (Math.pow(random.nextDouble(), 2) * fault.users());
    if (fault.users() > 0 && random.nextDouble() < SIGNED_IN_SHARE) {
      data.putObject("@user").put("identity", "customer%d@example.com".formatted(1001 + customer));
    }
    if (fault.path() != null) {
      data.putObject("@request")
          .put("host", "shop.example.com")
          .put("path", withNumbers(fault.path()))
          .put("is_secure", true)
          .put("user_agent", BROWSERS.get(customer % BROWSERS.size()));
    }
    if (!fault.service().equals("browser")) {
      data.putObject("@environment")
          .put("machine_name", fault.service() + "-" + random.nextInt(1, 4));
    }
  }

  private Fault pick(List<Fault> possible) {
    int ticket = random.nextInt(possible.stream().mapToInt(Fault::weight).sum());
    int index = 0;
    while (ticket >= possible.get(index).weight()) {
      ticket -= possible.get(index++).weight();
    }
    return possible.get(index);
  }

  private String withNumbers(String text) {
    return text.replace("#", Integer.toString(random.nextInt(1_000, 10_000)));
  }

  private static ObjectNode frame(String text) {
    Matcher parts = FRAME.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("Not a frame: " + text);
    }
    return Json.object()
        .put("declaring_type", parts.group(1))
        .put("name", parts.group(2))
        .put("file_name", parts.group(3))
        .put("line_number", Integer.parseInt(parts.group(4)));
  }
}
