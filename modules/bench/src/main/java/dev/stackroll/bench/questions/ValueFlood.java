package dev.stackroll.bench.questions;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.PacedPosts;
import dev.stackroll.bench.ingest.ServerJvm;
import dev.stackroll.bench.ranking.DataSetLoader;
import dev.stackroll.bench.reports.ProjectClient;
import dev.stackroll.model.Project;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.tracking.HitDeriver;
import dev.stackroll.protocol.tracking.TrackFormat;
import dev.stackroll.protocol.tracking.TrackingOptions;
import dev.stackroll.protocol.tracking.VisitorPlace;
import dev.stackroll.server.Stackroll;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks for the top ten among as many different values as there are page views, in a small heap. */
final class ValueFlood {
  private static final int LEADERS = 10;
  private static final int VIEWS_PER_POST = 5_000;
  private static final List<String> ROUTES =
      List.of(
          "pages?time=7d",
          "pages?time=7d&compare=previous-period",
          "realtime?minutes=60",
          "breakdown?time=7d&dimension=utm_campaign",
          "breakdown?time=7d&dimension=dimensions.order");

  private ValueFlood() {}

  static void run(BenchmarkReport report, int values) throws IOException, InterruptedException {
    try (var server = new BenchServer(Map.of())) {
      Stackroll stackroll = server.stackroll();
      Project project = stackroll.projects().create("Flooded", ZoneOffset.UTC).await();
      load(stackroll, project, values);
      DataSetLoader.awaitRest(server.database(), server.elasticsearch());
      try (ServerJvm jvm = server.moveToOwnJvm(Map.of())) {
        var http = server.vertx().createHttpClient();
        var site = new ProjectClient(http, jvm.port(), stackroll.adminToken(), project.id());
        report.table("The top ten of %,d values".formatted(values), "First ms", "Second ms");
        for (String route : ROUTES) {
          report.line(
              "| `%s` | %d | %d |",
              route, millisToCheck(site, route, values), millisToCheck(site, route, values));
        }
        jvm.stopAndReportHeap(report);
      }
    }
  }

  /** Each value has one visitor, except for ten that are spread among them and have 2 to 11. */
  private static int visitorsOf(int value, int values) {
    int spacing = values / LEADERS;
    return value % spacing == spacing / 2 ? 2 + value / spacing : 1;
  }

  private static void load(Stackroll stackroll, Project project, int values)
      throws InterruptedException {
    PostFormat format =
        new TrackFormat(new HitDeriver(TrackingOptions.DEFAULT, VisitorPlace.Locator.NONE));
    for (int from = 0; from < values; from += VIEWS_PER_POST) {
      String post =
          IntStream.range(from, Math.min(values, from + VIEWS_PER_POST))
              .mapToObj(value -> viewsOf(value, visitorsOf(value, values)))
              .collect(Collectors.joining());
      PacedPosts.submit(stackroll, project, post.getBytes(UTF_8), format);
    }
    stackroll.writePath().flush().await();
  }

  private static String viewsOf(int value, int visitors) {
    String view =
        """
        {"name":"pageview","url":"https://shop.example/n%1$d?utm_campaign=n%1$d",\
        "visitor":"%1$d-%2$d","dimensions":{"order":"n%1$d"}}
        """;
    return IntStream.range(0, visitors)
        .mapToObj(visitor -> view.formatted(value, visitor))
        .collect(Collectors.joining());
  }

  private static long millisToCheck(ProjectClient site, String route, int values) {
    Stopwatch asking = Stopwatch.createStarted();
    JsonNode reply = site.get("analytics/" + route).await();
    long millis = asking.elapsed().toMillis();
    checkState(reply.required("total_rows").asInt() == values, "%s gives %s", route, reply);
    for (int place = 0; place < LEADERS; place++) {
      JsonNode row = reply.required("rows").required(place);
      String name = row.required("dimensions").elements().next().asText();
      int visitors = visitorsOf(Integer.parseInt(name.substring(name.indexOf('n') + 1)), values);
      checkState(
          visitors == LEADERS + 1 - place && row.at("/values/visitors").asInt() == visitors,
          "%s gives %s",
          route,
          reply);
    }
    return millis;
  }
}
