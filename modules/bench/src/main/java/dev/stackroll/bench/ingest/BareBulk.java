package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;
import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.bench.Report;
import dev.stackroll.bench.ingest.Line.Shape;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.BodyLimits;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Submission;
import dev.stackroll.rollup.Routing;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.EventIndex;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The baseline: the product's own documents, made ahead, sent straight to its own indices. */
final class BareBulk implements AutoCloseable {
  private static final List<Integer> BATCHES = List.of(500, 1_500, 4_000);
  private static final List<Integer> CONNECTIONS = List.of(2, 4);

  private final Elasticsearch elasticsearch;
  private final Line line;
  private final String authorization;
  private final Spool documents;

  BareBulk(Rig rig, Elasticsearch elasticsearch, Spool events) throws IOException {
    this.elasticsearch = elasticsearch;
    URI url = rig.elasticsearch().url();
    line = new Line(rig.vertx(), url.getPort());
    authorization =
        "Basic " + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8));
    var reader = new EventReader(BodyLimits.DEFAULT);
    EventIndex index = EventIndex.of(elasticsearch);
    documents =
        new Spool(
            rig.folder().resolve("documents"),
            events.size(),
            number -> document(number, events.read(number, number + 1), reader, index));
  }

  private static byte[] document(int number, byte[] event, EventReader reader, EventIndex index) {
    Instant arrival = Instant.now();
    String id = Ids.event(arrival, number % Routing.LANES, 1 + number / Routing.LANES);
    Buffer lines = Buffer.buffer();
    reader.read(
        new Submission(event, null, UTF_8, arrival, ZoneOffset.UTC, "127.0.0.1", null),
        (stacked, position) -> {
          String stack = Ids.stack(1, stacked.signature().hash(), 0);
          var stored = new StoredEvent(id, 1, stack, arrival, false, stacked.event());
          index
              .prepare(new CountedHit(id, 1, arrival, 1, 0, Hit.of(stored), null), stored)
              .appendTo(lines);
        });
    return lines.getBytes();
  }

  long meanBytes() {
    return documents.meanBytes();
  }

  /** Warms the node, then tries each shape on a sample. */
  Shape bestShape(int sample, Report report) {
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
  double index(int count, Shape shape) {
    String alias = elasticsearch.names().events();
    long start = System.nanoTime();
    line.load(documents, 0, count, shape, () -> false, this::bulk);
    elasticsearch.refresh(alias).await();
    double rate = count / Line.secondsSince(start);
    long found =
        elasticsearch.call(GET, "/" + alias + "/_count", null).await().required("count").asLong();
    checkState(found == count, "Bare bulk indexed %s of %s documents", found, count);
    String listing = "/_cat/indices/" + alias + "?format=json";
    for (var each : elasticsearch.call(GET, listing, null).await()) {
      if (each.required("docs.count").asLong() > 0) {
        elasticsearch.call(DELETE, "/" + each.required("index").asText(), null).await();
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
