package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;

import dev.stackroll.bench.InterleavedTiming.Timing;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Keep-alive connections to a port on this machine. The product and bare bulk share this code. */
final class KeepAliveConnections {
  private static final int MAX_CONNECTIONS = 64;

  /** Each connection of a load sends a batch of entries, waits for the answer, and goes on. */
  record LoadShape(int batch, int connections) {
    static final LoadShape BURST = new LoadShape(1_000, 8);
  }

  /** Every entry before {@code end} was sent and answered. */
  record LoadResult(int end, double seconds, LongStream.Builder latencyNanos) {}

  private final Context context;
  private final HttpClient client;

  KeepAliveConnections(Vertx vertx, int port) {
    context = vertx.getOrCreateContext();
    client =
        vertx.createHttpClient(
            new HttpClientOptions().setDefaultHost("127.0.0.1").setDefaultPort(port),
            new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
  }

  /** Fails unless the status is 2xx. */
  Future<Buffer> send(HttpMethod method, String path, String authorization, byte[] body) {
    return client
        .request(method, path)
        .compose(
            request ->
                request
                    .putHeader("Authorization", authorization)
                    .putHeader("Content-Type", "application/json")
                    .send(Buffer.buffer(body))
                    .compose(KeepAliveConnections::successBody));
  }

  private static Future<Buffer> successBody(HttpClientResponse response) {
    return response
        .body()
        .map(
            body -> {
              checkState(response.statusCode() / 100 == 2, "%s: %s", response.statusCode(), body);
              return body;
            });
  }

  /** Sends the entries from one number up to another, or until told to stop. */
  LoadResult load(
      PreparedBodies bodies,
      int from,
      int to,
      LoadShape shape,
      BooleanSupplier stop,
      Function<byte[], Future<?>> send) {
    class Load {
      final LongStream.Builder latencies = LongStream.builder();
      int next = from;

      void keepSending(Promise<Void> done) {
        if (next == to || stop.getAsBoolean()) {
          done.complete();
          return;
        }
        int first = next;
        next = Math.min(to, first + shape.batch());
        byte[] body = bodies.read(first, next);
        long sent = System.nanoTime();
        send.apply(body)
            .onComplete(
                answer -> {
                  latencies.add(System.nanoTime() - sent);
                  keepSending(done);
                },
                done::fail);
      }

      Future<Void> connect() {
        return Future.future(done -> context.runOnContext(start -> keepSending(done)));
      }
    }
    var load = new Load();
    long start = System.nanoTime();
    Future.all(IntStream.range(0, shape.connections()).mapToObj(n -> load.connect()).toList())
        .await();
    return new LoadResult(load.next, Timing.secondsSince(start), load.latencies);
  }
}
