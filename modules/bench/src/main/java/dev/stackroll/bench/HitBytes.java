package dev.stackroll.bench;

import static java.util.Objects.requireNonNull;

import dev.stackroll.search.client.Elasticsearch;
import io.vertx.sqlclient.Tuple;

/** The disk that a server's tracked events take in each store, with indexes and dead rows. */
public record HitBytes(long elasticsearch, long postgres) {
  public static HitBytes of(BenchServer server) {
    Elasticsearch elasticsearch = server.elasticsearch();
    String hits = elasticsearch.names().hits();
    elasticsearch.call(client -> client.indices().flush(flush -> flush.index(hits))).await();
    return new HitBytes(
        requireNonNull(IndexFigures.ofPrimaries(elasticsearch, hits, "store").store())
            .sizeInBytes(),
        server
            .database()
            .query(
                "SELECT pg_total_relation_size('hit_blocks')", Tuple.tuple(), row -> row.getLong(0))
            .await()
            .get(0));
  }
}
