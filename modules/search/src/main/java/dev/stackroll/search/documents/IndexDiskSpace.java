package dev.stackroll.search.documents;

import co.elastic.clients.elasticsearch.indices.DeleteIndexRequest;
import co.elastic.clients.elasticsearch.indices.ForcemergeRequest;
import dev.stackroll.search.client.CallOptions;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.YearMonth;
import java.util.List;

/** Gives the indices' disk space back. */
public record IndexDiskSpace(Elasticsearch elasticsearch) {
  /** Elasticsearch answers when it has rewritten every segment that holds a deleted document. */
  private static final CallOptions MERGE_OPTIONS = CallOptions.within(Duration.ofHours(2));

  /** Lists the months that have an index under the alias, oldest first. */
  public Future<List<YearMonth>> months(String alias) {
    return elasticsearch
        .call(client -> client.indices().getAlias(get -> get.index(alias)))
        .map(
            indices ->
                indices.result().keySet().stream()
                    .flatMap(index -> IndexNames.monthOf(alias, index).stream())
                    .sorted()
                    .toList());
  }

  /**
   * Drops a month's index, which a later write would create again. Elasticsearch gives up if it
   * cannot start within the time.
   */
  public Future<Void> drop(String alias, YearMonth month, Duration within) {
    DeleteIndexRequest request =
        new DeleteIndexRequest.Builder()
            .index(IndexNames.indexOf(alias, month))
            .ignoreUnavailable(true)
            .masterTimeout(wait -> wait.time(within.toMillis() + "ms"))
            .build();
    return elasticsearch.call(client -> client.indices().delete(request)).mapEmpty();
  }

  /**
   * Removes deleted documents from the files. Elasticsearch keeps what was written after its last
   * commit, hence the flush. It also keeps any deletion for up to 30 s, until the next call.
   */
  public Future<Void> expunge(String alias) {
    var merge = ForcemergeRequest.of(request -> request.index(alias).onlyExpungeDeletes(true));
    return elasticsearch
        .call(client -> client.indices().flush(flush -> flush.index(alias)))
        .compose(flushed -> Elasticsearch.requireAllShards(flushed.shards()))
        .compose(
            flushed ->
                elasticsearch.call(MERGE_OPTIONS, client -> client.indices().forcemerge(merge)))
        .compose(merged -> Elasticsearch.requireAllShards(merged.shards()))
        .compose(merged -> elasticsearch.refresh(alias));
  }
}
