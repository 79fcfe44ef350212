package dev.stackroll.bench.ranking;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.model.Project;
import dev.stackroll.model.TimeRange;
import dev.stackroll.protocol.Submission;
import io.vertx.core.http.HttpMethod;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Random;

/**
 * Seeded events over 30 days, loaded through the real write path. Each stack has one event, and the
 * rest fall on stacks by Zipf's law.
 */
record DataSet(int stacks, int events, int users) {
  static final String TIME = "2026-09";
  static final TimeRange RANGE =
      new TimeRange(Instant.parse("2026-09-01T00:00:00Z"), Instant.parse("2026-10-01T00:00:00Z"));

  private static final int BATCH = 5_000;

  Project load(BenchServer server) throws InterruptedException {
    Project project = server.stackroll().projects().create("Ranking", ZoneOffset.UTC).await();
    Random random = new Random(stacks + events);
    int[] stackOf = drawStacks(random);
    for (int from = 0; from < events; from += BATCH) {
      StringBuilder body = new StringBuilder();
      Arrays.stream(stackOf, from, Math.min(events, from + BATCH))
          .forEach(stack -> body.append(event(stack, random)));
      var post =
          new Submission(
              body.toString().getBytes(UTF_8),
              null,
              UTF_8,
              Instant.now(),
              ZoneOffset.UTC,
              null,
              null);
      server.stackroll().writePath().submit(project, post, null).await();
    }
    server.stackroll().writePath().flush().await();
    triage(server);
    awaitMerges(server);
    return project;
  }

  private int[] drawStacks(Random random) {
    double[] cumulative = new double[stacks];
    Arrays.setAll(cumulative, rank -> 1.0 / (rank + 1));
    Arrays.parallelPrefix(cumulative, Double::sum);
    int[] stackOf = new int[events];
    for (int i = 0; i < events; i++) {
      int drawn = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[stacks - 1]));
      int place = random.nextInt(i + 1);
      stackOf[i] = stackOf[place];
      stackOf[place] = i < stacks ? i : Math.max(drawn, -drawn - 1);
    }
    return stackOf;
  }

  private String event(int stack, Random random) {
    long millis = random.nextLong(RANGE.start().toEpochMilli(), RANGE.end().toEpochMilli());
    return """
    {"type":"log","source":"shop.Service%d","message":"Request failed","date":"%s",\
    "data":{"@level":"%s","@user":{"identity":"user-%d"}}}
    """
        .formatted(
            stack,
            Instant.ofEpochMilli(millis),
            random.nextInt(5) == 0 ? "error" : "warn",
            random.nextInt(users));
  }

  /** Gives each {@link Case} its stacks. The id is a hash, so its digits pick evenly. */
  private static void triage(BenchServer server) {
    server
        .database()
        .execute(
            """
            UPDATE stacks SET version = version + 1, dirty = true, critical = right(id, 2) < '03',
              status = CASE WHEN from_bottom <= 100 THEN 'ignored'
                            WHEN right(id, 2) >= 'e6' THEN 'fixed' ELSE 'open' END,
              links = CASE WHEN third = 1 THEN '{https://tracker.example/1}' ELSE links END
            FROM (SELECT id AS ranked_id, row_number() OVER ranking AS from_bottom, ntile(3) OVER ranking AS third
                  FROM stacks WINDOW ranking AS (ORDER BY total, id DESC)) ranked
            WHERE id = ranked_id
            """,
            Tuple.tuple())
        .await();
    server.stackroll().writePath().flush().await();
  }

  /** A merge in the background would take a core from whichever read met it. */
  private static void awaitMerges(BenchServer server) throws InterruptedException {
    String path = "/" + server.elasticsearch().names().prefix() + "-*/_stats/merge";
    do {
      Thread.sleep(1_000);
    } while (server
            .elasticsearch()
            .call(HttpMethod.GET, path, null)
            .await()
            .at("/_all/total/merges/current")
            .asInt()
        > 0);
  }
}
