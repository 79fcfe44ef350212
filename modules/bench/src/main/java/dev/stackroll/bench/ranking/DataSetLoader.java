package dev.stackroll.bench.ranking;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.IndexFigures;
import dev.stackroll.model.Project;
import dev.stackroll.postgres.Database;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.server.Stackroll;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Iterator;

/** Puts a data set into a server through the real write path, and lets the stores come to rest. */
public final class DataSetLoader {
  /** Flushing this often keeps the journal short. */
  private static final int POSTS_PER_FLUSH = 40;

  /** Gives each {@link RankingCase} its stacks. The id is a hash, so its digits pick evenly. */
  private static final String TRIAGE_STACKS =
      """
      UPDATE stacks SET version = version + 1, dirty = true, critical = right(id, 2) < '03',
        status = CASE WHEN from_bottom <= 100 THEN 'ignored'
                      WHEN right(id, 2) >= 'e6' THEN 'fixed' ELSE 'open' END,
        links = CASE WHEN third = 1 THEN '{https://tracker.example/1}' ELSE links END
      FROM (SELECT id AS ranked_id, row_number() OVER ranking AS from_bottom, ntile(3) OVER ranking AS third
            FROM stacks WINDOW ranking AS (ORDER BY total, id DESC)) ranked
      WHERE id = ranked_id
      """;

  private DataSetLoader() {}

  /** Gives the id of a new project that holds the events. */
  static long load(RankingDataSet data, BenchServer server) throws InterruptedException {
    Stackroll stackroll = server.stackroll();
    Project project = stackroll.projects().create("Ranking", ZoneOffset.UTC).await();
    Iterator<byte[]> posts = data.posts();
    for (int sent = 1; posts.hasNext(); sent++) {
      var post =
          new Submission(posts.next(), null, UTF_8, Instant.now(), ZoneOffset.UTC, null, null);
      stackroll.writePath().submit(project, post, null).await();
      if (sent % POSTS_PER_FLUSH == 0 || !posts.hasNext()) {
        stackroll.writePath().flush().await();
      }
    }
    int stacks = server.database().count(TRIAGE_STACKS, Tuple.tuple()).await();
    checkState(stacks == data.stacks(), "The events fell into %s stacks", stacks);
    stackroll.writePath().flush().await();
    awaitRest(server.database(), server.elasticsearch());
    return project.id();
  }

  /** Work in the background would take a core from whichever read met it. */
  public static void awaitRest(Database database, Elasticsearch elasticsearch)
      throws InterruptedException {
    do {
      Thread.sleep(1_000);
    } while (isCopying(database) || isMerging(elasticsearch));
    database
        .execute("VACUUM ANALYZE stack_rollups, uncopied_rollups, stacks", Tuple.tuple())
        .await();
  }

  private static boolean isCopying(Database database) {
    String uncopied =
        "SELECT FROM uncopied_rollups WHERE bucket < date_trunc(granularity, now(), 'UTC') LIMIT 1";
    return database.queryFirst(uncopied, Tuple.tuple(), row -> row).await().isPresent();
  }

  private static boolean isMerging(Elasticsearch elasticsearch) {
    String indices = elasticsearch.names().prefix() + "-*";
    var merges = IndexFigures.ofPrimaries(elasticsearch, indices, "merge").merges();
    return requireNonNull(merges).current() > 0;
  }
}
