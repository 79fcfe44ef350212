package dev.stackroll.search;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.time.YearMonth;
import java.util.List;

/** Gives the indices' disk space back. */
public final class IndexSpace {
  /** The engine answers when it has rewritten every segment that holds a deleted document. */
  private static final Duration MERGE_TIMEOUT = Duration.ofHours(2);

  private final Elasticsearch elasticsearch;

  public IndexSpace(Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
  }

  /** The month of each of the alias's indices that has one. */
  public Future<List<YearMonth>> months(String alias) {
    return elasticsearch
        .call(HttpMethod.GET, "/" + alias + "/_alias", null)
        .map(
            indices ->
                indices
                    .propertyStream()
                    .flatMap(index -> IndexNames.monthOf(alias, index.getKey()).stream())
                    .sorted()
                    .toList());
  }

  /** The engine gives up too if it cannot start within the time. A later write makes it anew. */
  public Future<Void> drop(String alias, YearMonth month, Duration within) {
    String path =
        "/%s?ignore_unavailable=true&master_timeout=%dms"
            .formatted(IndexNames.indexOf(alias, month), within.toMillis());
    return elasticsearch.call(HttpMethod.DELETE, path, null).mapEmpty();
  }

  /**
   * Removes deleted documents from the files. The engine holds back what was written after its last
   * commit, hence the flush, and for up to 30 s in any case, which leaves it to the next call.
   */
  public Future<Void> expunge(String alias) {
    String merge = "/" + alias + "/_forcemerge?only_expunge_deletes=true";
    return elasticsearch
        .call(HttpMethod.POST, "/" + alias + "/_flush", null)
        .map(dev.stackroll.search.Reply::fromAllShards)
        .compose(flushed -> elasticsearch.send(HttpMethod.POST, merge, null, MERGE_TIMEOUT))
        .map(reply -> dev.stackroll.search.Reply.fromAllShards(reply.successBody()))
        .compose(merged -> elasticsearch.refresh(alias));
  }
}
