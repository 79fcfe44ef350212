package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** One client's page views. A visitor has one session, which spans posts and is out of order. */
final class ClientPageViews {
  /** A view's source becomes the session's only if the view opens the session. */
  record View(String visitor, Instant date, String page, String source) {}

  private static final int OPEN_SESSIONS = 40;
  private static final int VIEWS_PER_POST = 30;
  private static final int PAGES = 10;
  private static final int SOURCES = 4;

  /** This is less than the session timeout, so that no session splits. */
  private static final int SPAN_SECONDS = 1_500;

  private static final Duration HISTORY = Duration.ofDays(3);

  private record OpenSession(String visitor, Instant end) {}

  private final String name;
  private final Instant latest;
  private final Random random;
  private final List<OpenSession> open = new ArrayList<>();
  private int opened;

  ClientPageViews(String name, Instant latest, Random random) {
    this.name = name;
    this.latest = latest.truncatedTo(ChronoUnit.SECONDS);
    this.random = random;
  }

  List<View> next() {
    return Stream.generate(this::view).limit(VIEWS_PER_POST).toList();
  }

  private View view() {
    while (open.size() < OPEN_SESSIONS) {
      Instant end = latest.minusSeconds(random.nextLong(HISTORY.toSeconds()));
      open.add(new OpenSession(name + "-" + opened++, end));
    }
    int place = random.nextInt(open.size());
    OpenSession session = random.nextInt(3) == 0 ? open.remove(place) : open.get(place);
    return new View(
        session.visitor(),
        session.end().minusSeconds(random.nextInt(SPAN_SECONDS)),
        "/" + random.nextInt(PAGES),
        "source-" + random.nextInt(SOURCES));
  }

  /** The views get ids, so that the body can be sent again. */
  static String body(List<View> views) {
    ArrayNode body = Json.array();
    for (View view : views) {
      body.addObject()
          .put("name", "pageview")
          .put("id", UUID.randomUUID().toString())
          .put("visitor", view.visitor())
          .put("date", view.date().toString())
          .putObject("dimensions")
          .put("page", view.page())
          .put("source", view.source());
    }
    return body.toString();
  }
}
