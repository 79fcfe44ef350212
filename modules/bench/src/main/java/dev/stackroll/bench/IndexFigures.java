package dev.stackroll.bench;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch.indices.stats.IndexStats;
import dev.stackroll.search.client.Elasticsearch;

/** Reads Elasticsearch's statistics of indices. */
public final class IndexFigures {
  private IndexFigures() {}

  /** Only the part of the result that the metric names is filled. */
  public static IndexStats ofPrimaries(Elasticsearch elasticsearch, String indices, String metric) {
    return requireNonNull(
        elasticsearch
            .call(client -> client.indices().stats(stats -> stats.index(indices).metric(metric)))
            .await()
            .all()
            .primaries());
  }
}
