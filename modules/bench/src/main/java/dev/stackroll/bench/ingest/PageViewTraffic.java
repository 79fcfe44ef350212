package dev.stackroll.bench.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.InetAddresses;
import dev.stackroll.bench.ZipfDistribution;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Seeded page views of a busy site: a hundred a second up to now, three to a session, over 2,000
 * pages, 200 sources and 100 countries.
 */
final class PageViewTraffic {
  private static final int MILLIS_APART = 10;
  private static final int VIEWS_PER_SESSION = 3;
  private static final int OPEN_SESSIONS = 3_000;
  private static final int BROWSER_VERSIONS = 20;
  private static final List<String> AGENTS =
      List.of(
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)"
              + " Chrome/1%02d.0.0.0 Safari/537.36",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like"
              + " Gecko) Version/17.%d Mobile/15E148 Safari/604.1",
          "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)"
              + " Chrome/1%02d.0.0.0 Mobile Safari/537.36",
          "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/1%02d.0");

  private final ZipfDistribution pages = new ZipfDistribution(2_000, 1);
  private final ZipfDistribution sources = new ZipfDistribution(200, 1.2);
  private final ZipfDistribution countries = new ZipfDistribution(100, 1.2);
  private final Instant start;

  PageViewTraffic(int events) {
    start = Instant.now().minusMillis((long) events * MILLIS_APART);
  }

  byte[] line(int number) {
    int session =
        number / (OPEN_SESSIONS * VIEWS_PER_SESSION) * OPEN_SESSIONS + number % OPEN_SESSIONS;
    var ofSession = new SplittableRandom(session);
    int source = sources.draw(ofSession);
    int page = pages.draw(new SplittableRandom(~number));
    String campaign = source % 5 == 4 ? "?utm_source=letter-" + source + "&utm_medium=email" : "";
    String agent = AGENTS.get(ofSession.nextInt(AGENTS.size()));
    ObjectNode view =
        Json.object()
            .put("name", "pageview")
            .put("date", start.plusMillis((long) number * MILLIS_APART).toString())
            .put("url", "https://shop.example/articles/how-to-do-thing-" + page + campaign)
            .put("referrer", source == 0 ? "" : "https://site-" + source + ".example/links")
            .put("ip", InetAddresses.fromInteger((10 << 24) + session).getHostAddress())
            .put("user_agent", agent.formatted(ofSession.nextInt(BROWSER_VERSIONS)));
    view.putObject("dimensions").put("country", "C" + countries.draw(ofSession));
    return (view + "\n").getBytes(UTF_8);
  }
}
