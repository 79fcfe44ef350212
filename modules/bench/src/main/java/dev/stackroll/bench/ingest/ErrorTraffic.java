package dev.stackroll.bench.ingest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import dev.stackroll.bench.ZipfDistribution;
import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;

/** A web shop's events. Each follows from its number alone, so any thread can make any of them. */
final class ErrorTraffic {
  static final int STACKS = 5_000;

  /** Every signature holds this word and then its stack's number, which the totals go by. */
  static final String MARK = "Step";

  private static final long SEED = 20_260_101;
  private static final int USERS = 100_000;

  private static final byte[] NEWLINE = {'\n'};
  private static final List<String> AREAS =
      List.of("cart", "checkout", "catalog", "search", "account", "billing", "shipping");
  private static final List<String> LAYERS =
      List.of("Repository", "Service", "Mapper", "Validator", "Controller", "Filter");
  private static final List<String> ERRORS =
      List.of(
          "java.lang.NullPointerException",
          "java.lang.IllegalStateException",
          "java.sql.SQLTransientConnectionException",
          "java.net.SocketTimeoutException",
          "com.shop.payments.CardDeclinedException");
  private static final List<String> RELEASES = List.of("4.2.0", "4.1.3", "4.1.2", "4.0.9");
  private static final List<String> AGENTS =
      List.of(
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)"
              + " Chrome/1#.0.0.0 Safari/537.36",
          "Mozilla/5.0 (iPhone; CPU iPhone OS #_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML,"
              + " like Gecko) Version/#.1 Mobile/15E148 Safari/604.1",
          "Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 (KHTML, like Gecko)"
              + " Chrome/1#.0.0.0 Mobile Safari/537.36",
          "Mozilla/5.0 (X11; Linux x86_64; rv:1#.0) Gecko/20100101 Firefox/1#.0");

  /** A constant's name goes into the seed, so renaming it would change the events. */
  private enum Draw {
    STACK,
    RELEASE,
    TRACE,
    DETAILS
  }

  private final Instant start;
  private final Duration gap;
  private final List<ArrayNode> traces =
      IntStream.range(0, STACKS).mapToObj(ErrorTraffic::trace).toList();

  private final ZipfDistribution stacks = new ZipfDistribution(STACKS, 1);

  ErrorTraffic() {
    this(
        Instant.now().truncatedTo(ChronoUnit.HOURS).minus(2, ChronoUnit.HOURS),
        Duration.ofMillis(3));
  }

  ErrorTraffic(Instant start, Duration gap) {
    this.start = start;
    this.gap = gap;
  }

  int stackOf(int event) {
    return stacks.draw(random(Draw.STACK, event));
  }

  Instant dateOf(int event) {
    return start.plusNanos(event * gap.toNanos()).truncatedTo(ChronoUnit.MILLIS);
  }

  /** Only the rollup part uses this hash, which has the same skew as the events' users. */
  long userOf(int event) {
    return Event.hashOfUser("customer" + skewed(random(Draw.DETAILS, event), USERS));
  }

  String releaseOf(int event) {
    return RELEASES.get(skewed(random(Draw.RELEASE, event), RELEASES.size()));
  }

  List<String> tagsOf(int event) {
    return List.of(areaOf(stackOf(event)), event % 3 == 0 ? "eu-west" : "us-east");
  }

  /** Counts by stack the events whose numbers are below the given one. */
  long[] totals(int events) {
    long[] totals = new long[STACKS];
    IntStream.range(0, events).forEach(event -> totals[stackOf(event)]++);
    return totals;
  }

  byte[] lines(int from, int to) {
    return Bytes.concat(IntStream.range(from, to).mapToObj(this::line).toArray(byte[][]::new));
  }

  byte[] line(int number) {
    return Bytes.concat(Json.bytes(event(number)), NEWLINE);
  }

  private ObjectNode event(int number) {
    SplittableRandom random = random(Draw.DETAILS, number);
    int stack = stackOf(number);
    int order = random.nextInt(10_000_000);
    ObjectNode event =
        Json.object()
            .put("date", dateOf(number).toString())
            .put("release", releaseOf(number))
            .put("environment", random.nextInt(20) == 0 ? "staging" : "production");
    tagsOf(number).forEach(event.putArray("tags")::add);
    if (random.nextInt(4) == 0) {
      event.put("reference_id", new UUID(random.nextLong(), random.nextLong()).toString());
    }
    ObjectNode data = event.putObject("data").put("order", order).put("attempt", 1 + order % 3);
    if (stack % 7 == 4) {
      event.put("type", "log").put("source", "com.shop." + areaOf(stack) + "." + MARK + stack);
      event.put("message", "Retrying order " + order + " after " + random.nextInt(900) + " ms");
      data.put("@level", "Warn");
    } else {
      event.put("type", "error");
      data.putObject("@error")
          .put("type", ERRORS.get(stack % ERRORS.size()))
          .put("message", "Order " + order + " could not pass the " + areaOf(stack) + " step")
          .set("stack_trace", traces.get(stack));
    }
    addUserRequestAndMachine(data, "/api/" + areaOf(stack) + "/orders/" + order, random);
    return event;
  }

  private static void addUserRequestAndMachine(
      ObjectNode data, String path, SplittableRandom random) {
    int user = skewed(random, USERS);
    if (random.nextInt(5) > 0) {
      data.putObject("@user")
          .put("identity", "customer" + user + "@example.com")
          .put("name", "Customer " + user);
    }
    data.putObject("@request")
        .put("http_method", random.nextBoolean() ? "GET" : "POST")
        .put("host", "shop.example.com")
        .put("path", path)
        .put("is_secure", true)
        .put("client_ip_address", "10." + (user >> 16) + "." + (user >> 8 & 255) + "." + user % 256)
        .put("user_agent", AGENTS.get(user % 4).replace("#", Integer.toString(10 + user % 25)))
        .putObject("headers")
        .put("Accept", "application/json")
        .put("X-Request-Id", Long.toHexString(random.nextLong()));
    data.putObject("@environment")
        .put("machine_name", "web-" + random.nextInt(24))
        .put("o_s_name", "Linux")
        .put("architecture", "amd64")
        .put("runtime_version", "21.0.5");
  }

  private static ArrayNode trace(int stack) {
    SplittableRandom random = random(Draw.TRACE, stack);
    ArrayNode frames = Json.array();
    for (int depth = 0, length = random.nextInt(6, 15); depth < length; depth++) {
      String layer = LAYERS.get(random.nextInt(LAYERS.size()));
      String type = depth == 0 ? MARK + stack : "Order" + layer;
      frames
          .addObject()
          .put("declaring_namespace", "com.shop." + areaOf(stack + depth))
          .put("declaring_type", type)
          .put("name", "apply" + layer)
          .put("file_name", type + ".java")
          .put("line_number", random.nextInt(20, 900));
    }
    return frames;
  }

  private static String areaOf(int stack) {
    return AREAS.get(stack / 3 % AREAS.size());
  }

  /** Low numbers are the common ones. */
  private static int skewed(SplittableRandom random, int bound) {
    return (int) (Math.pow(random.nextDouble(), 3) * bound);
  }

  private static SplittableRandom random(Draw draw, int number) {
    return new SplittableRandom(SEED + ((long) draw.name().hashCode() << 32) + number);
  }
}
