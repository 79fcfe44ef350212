package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;
import static io.vertx.core.http.HttpMethod.POST;
import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.elasticsearch.cat.indices.IndicesRecord;
import co.elastic.clients.json.JsonpMapper;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.util.BinaryData;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.ingest.KeepAliveConnections.Shape;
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
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The baseline: the product's own documents, made ahead, sent straight to its own indices. */
final class BareBulk implements AutoCloseable {
  private static final JsonpMapper MAPPER = new JacksonJsonpMapper();
  private static final int SWEEP_SAMPLE = 24_000;
  private static final List<Integer> BATCHES = List.of(500, 1_500, 4_000);
  private static final List<Integer> CONNECTIONS = List.of(2, 4);

  private final Elasticsearch elasticsearch;
  private final KeepAliveConnections line;
  private final String authorization;
  private final String alias;
  private final PreparedBodies documents;

  /** Turns one posted event into its bulk item. */
  interface Documents {
    BulkItem of(String id, Submission event, EventIndex index);
  }

  private BareBulk(
      BenchStores stores,
      Elasticsearch elasticsearch,
      String alias,
      PreparedBodies events,
      Documents maker)
      throws IOException {
    this.alias = alias;
    this.elasticsearch = elasticsearch;
    URI url = stores.elasticsearch().url();
    line = new KeepAliveConnections(stores.vertx(), url.getPort());
    authorization =
        "Basic " + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8));

    EventIndex index = EventIndex.of(elasticsearch);
    documents =
        new PreparedBodies(
            stores.folder().resolve("documents"),
            events.size(),
            number -> document(number, events.read(number, number + 1), maker, index));
  }

  /** Gives the documents a second, at the best shape. */
  static double bestRate(
      BenchStores stores,
      Elasticsearch elasticsearch,
      String alias,
      PreparedBodies events,
      Documents maker,
      BenchmarkReport report)
      throws IOException {
    try (var bare = new BareBulk(stores, elasticsearch, alias, events, maker)) {
      report.line(
          "%n%,d events of %,d bytes on average, and %,d as bulk items",
          events.size(), events.meanBytes(), bare.documents.meanBytes());
      Shape best = bare.bestShape(Math.min(events.size(), SWEEP_SAMPLE), report);
      CpuClock elasticsearchCpu = CpuClock.of(stores.elasticsearch().process());
      double rate = bare.index(events.size(), best);
      report.line(
          "%nBare bulk, %,d documents a request on %d connections: %,.0f a second, at %.0f CPU"
              + " microseconds each in Elasticsearch.",
          best.batch(), best.connections(), rate, elasticsearchCpu.microsEach(events.size()));
      return rate;
    }
  }

  private static byte[] document(int number, byte[] event, Documents maker, EventIndex index) {
    Instant arrival = Instant.now();
    String id = Ids.eventId(arrival, number % WriteRouting.LANES, 1 + number / WriteRouting.LANES);
    var submission = new Submission(event, null, UTF_8, arrival, ZoneOffset.UTC, "127.0.0.1", null);
    var lines = new ByteArrayOutputStream();
    maker
        .of(id, submission, index)
        .operation()
        ._serializables()
        .forEachRemaining(line -> writeLine(BinaryData.of(line, MAPPER), lines));
    return lines.toByteArray();
  }

  private static void writeLine(BinaryData line, ByteArrayOutputStream lines) {
    try {
      line.writeTo(lines);
      lines.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Warms the node, then tries each shape on a sample. */
  private Shape bestShape(int sample, BenchmarkReport report) {
    index(Math.min(documents.size(), 8 * sample), new Shape(1_500, 2));
    report.table("Documents a request", "Connections", "Bare documents a second, on a sample");
    List<Shape> shapes = new ArrayList<>();
    BATCHES.forEach(batch -> CONNECTIONS.forEach(count -> shapes.add(new Shape(batch, count))));
    Shape best = shapes.get(0);
    double bestRate = 0;
    for (Shape shape : shapes) {
      double rate = index(sample, shape);
      report.line("| %,d | %d | %,.0f |", shape.batch(), shape.connections(), rate);
      if (rate > bestRate) {
        best = shape;
        bestRate = rate;
      }
    }
    return best;
  }

  /** Gives the documents a second, until searchable. It leaves the indices empty again. */
  private double index(int count, Shape shape) {
    long start = System.nanoTime();
    line.load(documents, 0, count, shape, () -> false, this::bulk);
    elasticsearch.refresh(alias).await();
    double rate = count / KeepAliveConnections.secondsSince(start);
    long found =
        elasticsearch.call(client -> client.count(all -> all.index(alias))).await().count();
    checkState(found == count, "Bare bulk indexed %s of %s documents", found, count);
    for (IndicesRecord each :
        elasticsearch
            .call(client -> client.cat().indices(all -> all.index(alias)))
            .await()
            .valueBody()) {
      if (!"0".equals(each.docsCount())) {
        elasticsearch
            .call(client -> client.indices().delete(delete -> delete.index(each.index())))
            .await();
      }
    }
    return rate;
  }

  private Future<?> bulk(byte[] body) {
    return line.send(POST, "/_bulk?filter_path=errors", authorization, body)
        .expecting(reply -> !Json.read(reply.getBytes()).required("errors").asBoolean());
  }

  @Override
  public void close() throws IOException {
    documents.close();
  }
}
