package dev.stackroll.search.copier;

import co.elastic.clients.elasticsearch.indices.CreateIndexRequest;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.format.IndexLayouts;
import dev.stackroll.search.format.StoredIndex;
import io.vertx.core.Future;
import java.util.List;

/** The index of the stacks' hour and day rows, which {@link StackRollupCopier} fills. */
public final class StackRollupIndex {
  private final Elasticsearch elasticsearch;
  private final IndexNames names;
  private final RollupGaps gaps;

  public StackRollupIndex(Elasticsearch elasticsearch, Database database) {
    this.elasticsearch = elasticsearch;
    names = elasticsearch.names();
    gaps = new RollupGaps(database);
  }

  /** A new index lacks all earlier rows, so reads must take those times from raw events. */
  public Future<Void> createIfMissing() {
    return StoredIndex.list(elasticsearch, List.of(names.rollups()))
        .compose(
            indices ->
                indices.isEmpty()
                    ? gaps.addAllHistory().compose(added -> create())
                    : Future.succeededFuture());
  }

  private Future<Void> create() {
    CreateIndexRequest request =
        new CreateIndexRequest.Builder()
            .index(names.rollupsIndex())
            .settings(IndexLayouts.sharded(elasticsearch.settings()))
            .mappings(IndexFormat.CURRENT.rollupMapping())
            .aliases(names.rollups(), plain -> plain)
            .build();
    return elasticsearch.call(client -> client.indices().create(request)).mapEmpty();
  }
}
