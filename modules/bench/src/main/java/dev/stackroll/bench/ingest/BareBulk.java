package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;
import static io.vertx.core.http.HttpMethod.POST;
import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.elasticsearch.cat.indices.IndicesRecord;
import co.elastic.clients.util.BinaryData;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadShape;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.rollup.rows.WriteRouting;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.documents.EventIndex;
import io.vertx.core.Future;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;

/** The baseline, which sends the product's documents, made ahead, straight to its indices. */
record BareBulk(
    Elasticsearch elasticsearch,
    KeepAliveConnections connections,
    String authorization,
    String alias,
    PreparedBodies documents) {
  private static final int SAMPLE_SIZE = 24_000;
  private static final List<Integer> BATCH_SIZES = List.of(500, 1_500, 4_000);
  private static final List<Integer> CONNECTION_COUNTS = List.of(2, 4);

  /** Turns one posted event into its bulk item. */
  interface BulkItemMaker {
    BulkItem of(String id, Submission event, EventIndex index);
  }

  /** Gives the documents per second of the fastest shape of load. */
  static double bestRate(
      BenchStores stores,
      Elasticsearch elasticsearch,
      String alias,
      PreparedBodies events,
      BulkItemMaker maker,
      BenchmarkReport report)
      throws IOException {
    URI url = stores.elasticsearch().url();
    var connections = new KeepAliveConnections(stores.vertx(), url.getPort());
    EventIndex index = EventIndex.of(elasticsearch);
    IntFunction<byte[]> document =
        number -> document(number, events.read(number, number + 1), maker, index);
    try (var documents =
        new PreparedBodies(stores.folder().resolve("documents"), events.size(), document)) {
      String login = Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8));
      var bare = new BareBulk(elasticsearch, connections, "Basic " + login, alias, documents);
      report.line(
          "%n%,d events of %,d bytes on average, and %,d as bulk items",
          events.size(), events.meanBytes(), documents.meanBytes());
      LoadShape best = bare.bestShape(Math.min(events.size(), SAMPLE_SIZE), report);
      CpuClock elasticsearchCpu = CpuClock.of(stores.elasticsearch().process());
      double rate = bare.index(events.size(), best);
      report.line(
          "%nBare bulk, %,d documents a request on %d connections: %,.0f a second, at %.0f CPU"
              + " microseconds each in Elasticsearch.",
          best.batch(), best.connections(), rate, elasticsearchCpu.microsPerEvent(events.size()));
      return rate;
    }
  }

  private static byte[] document(int number, byte[] event, BulkItemMaker maker, EventIndex index) {
    Instant arrival = Instant.now();
    String id = Ids.eventId(arrival, number % WriteRouting.LANES, 1 + number / WriteRouting.LANES);
    var submission = new Submission(event, null, UTF_8, arrival, ZoneOffset.UTC, "127.0.0.1", null);
    var lines = new ByteArrayOutputStream();
    // The client writes a bulk request in the same way: the action, and then the document.
    Iterator<?> parts = maker.of(id, submission, index).operation()._serializables();
    try {
      while (parts.hasNext()) {
        BinaryData.of(parts.next(), Elasticsearch.MAPPER).writeTo(lines);
        lines.write('\n');
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines.toByteArray();
  }

  /** Warms the node, then tries each shape on a sample. */
  private LoadShape bestShape(int sample, BenchmarkReport report) {
    index(Math.min(documents.size(), 8 * sample), new LoadShape(1_500, 2));
    report.table("Documents a request", "Connections", "Bare documents a second, on a sample");
    LoadShape best = new LoadShape(BATCH_SIZES.get(0), CONNECTION_COUNTS.get(0));
    double bestRate = 0;
    for (int batch : BATCH_SIZES) {
      for (int count : CONNECTION_COUNTS) {
        var shape = new LoadShape(batch, count);
        double rate = index(sample, shape);
        report.line("| %,d | %d | %,.0f |", shape.batch(), shape.connections(), rate);
        if (rate > bestRate) {
          best = shape;
          bestRate = rate;
        }
      }
    }
    return best;
  }

  /** Gives the documents per second, until searchable. It leaves the indices empty again. */
  private double index(int count, LoadShape shape) {
    long start = System.nanoTime();
    connections.load(documents, 0, count, shape, () -> false, this::bulk);
    elasticsearch.refresh(alias).await();
    double rate = count / Timing.secondsSince(start);
    long found =
        elasticsearch.call(client -> client.count(all -> all.index(alias))).await().count();
    checkState(found == count, "Bare bulk indexed %s of %s documents", found, count);
    deleteFilledIndices();
    return rate;
  }

  private void deleteFilledIndices() {
    var listing = elasticsearch.call(client -> client.cat().indices(all -> all.index(alias)));
    for (IndicesRecord each : listing.await().valueBody()) {
      if (!"0".equals(each.docsCount())) {
        elasticsearch
            .call(client -> client.indices().delete(one -> one.index(each.index())))
            .await();
      }
    }
  }

  private Future<?> bulk(byte[] body) {
    return connections
        .send(POST, "/_bulk?filter_path=errors", authorization, body)
        .expecting(reply -> !Json.read(reply.getBytes()).required("errors").asBoolean());
  }
}
