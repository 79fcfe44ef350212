package dev.stackroll.bench.questions;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.bench.PacedPosts;
import dev.stackroll.bench.ZipfDistribution;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.server.Stackroll;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Seeded errors of one application, spread evenly over a time. A new release comes out every three
 * days, and the two before it linger. Stacks, users and the other fields are all skewed.
 */
final class ErrorHistory {
  static final int STACKS = 5_000;

  private static final int EVENTS_PER_POST = 5_000;
  private static final int EVENTS_PER_USER = 10;
  private static final Duration RELEASE_CYCLE = Duration.ofDays(3);
  private static final List<String> ENVIRONMENTS = List.of("production", "staging", "development");
  private static final List<String> LEVELS = List.of("error", "warn", "fatal");
  private static final List<String> REGIONS = List.of("us-east", "eu-west", "us-west", "ap-south");
  private static final List<String> PLANS = List.of("free", "team", "pro", "enterprise");

  /** One error. A user that is blank stands for none. */
  record Occurrence(
      Instant date,
      int stack,
      String environment,
      String level,
      String release,
      String user,
      List<String> tags,
      String plan,
      String message) {

    private ObjectNode json() {
      ObjectNode event =
          Json.object()
              .put("type", "error")
              .put("date", date.toString())
              .put("message", message)
              .put("environment", environment)
              .put("release", release);
      tags.forEach(event.putArray("tags")::add);
      ObjectNode data = event.putObject("data").put("@level", level).put("plan", plan);
      String title = titleOf(stack);
      data.putObject("@stack").put("title", title).putObject("signature_data").put("title", title);
      if (!user.isEmpty()) {
        data.putObject("@user").put("identity", user);
      }
      return event;
    }
  }

  private final RandomGenerator random = new SplittableRandom(3);
  private final ZipfDistribution stacks = new ZipfDistribution(STACKS, 1);
  private final ZipfDistribution mostlyFirstOfThree = new ZipfDistribution(3, 2.5);
  private final ZipfDistribution oftenFirstOfFour = new ZipfDistribution(4, 1);
  private final int events;
  private final Instant start;
  private final Instant end;

  ErrorHistory(int events, Instant start, Instant end) {
    this.events = events;
    this.start = start;
    this.end = end;
  }

  static String titleOf(int stack) {
    return "Fault " + stack;
  }

  static boolean isIgnored(int stack) {
    return stack % 10 == 3;
  }

  /** Shows the observer each error that it stores. */
  void load(Stackroll stackroll, Project project, Consumer<Occurrence> observer)
      throws InterruptedException {
    var post = new StringBuilder();
    for (int number = 1; number <= events; number++) {
      Occurrence next = next(Duration.between(start, end).toMillis() * (number - 1) / events);
      observer.accept(next);
      post.append(next.json()).append('\n');
      if (number % EVENTS_PER_POST == 0 || number == events) {
        byte[] body = post.toString().getBytes(UTF_8);
        PacedPosts.submit(stackroll, project, body, PostFormat.EXCEPTIONLESS);
        post.setLength(0);
      }
    }
    stackroll.writePath().flush().await();
  }

  private Occurrence next(long millis) {
    int stack = stacks.draw(random);
    long release = 2 + millis / RELEASE_CYCLE.toMillis() - mostlyFirstOfThree.draw(random);
    int user = (int) (Math.pow(random.nextDouble(), 3) * events / EVENTS_PER_USER);
    // A stack nearly always has the same level.
    RandomGenerator forLevel = random.nextInt(50) == 0 ? random : new SplittableRandom(stack);
    return new Occurrence(
        start.plusMillis(millis),
        stack,
        ENVIRONMENTS.get(mostlyFirstOfThree.draw(random)),
        LEVELS.get(mostlyFirstOfThree.draw(forLevel)),
        "4.%d.0".formatted(release),
        random.nextInt(5) == 0 ? "" : "customer-" + user,
        List.of("service-" + stack % 12, REGIONS.get(oftenFirstOfFour.draw(random))),
        PLANS.get(oftenFirstOfFour.draw(new SplittableRandom(user))),
        "Order %d %s"
            .formatted(random.nextInt(10_000_000), stack % 9 == 2 ? "timed out" : "was refused"));
  }
}
