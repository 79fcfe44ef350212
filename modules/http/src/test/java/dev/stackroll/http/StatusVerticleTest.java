package dev.stackroll.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.protocol.sentry.EnvelopeLimits;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusVerticleTest {
  @Test
  void aNodeWithNoApiAnswersOnlyForItsHealthAndMetrics() throws Exception {
    var settings =
        new HttpSettings(
            "127.0.0.1",
            0,
            null,
            1,
            EnvelopeLimits.PROTOCOL,
            1,
            Duration.ZERO,
            1,
            Proxies.NONE,
            null);
    var backend =
        new Backend(
            "0",
            "-",
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            Map.of("PostgreSQL", () -> Future.failedFuture("down")),
            new SimpleMeterRegistry(),
            () -> "a_meter 1");
    var status = new StatusVerticle(settings, backend);
    Vertx vertx = Vertx.vertx();
    try {
      vertx.deployVerticle(status).await();

      assertThat(get(status, "/health/live")).isEqualTo("200 {\"status\":\"up\"}");
      assertThat(get(status, "/health/ready"))
          .startsWith("503")
          .contains("PostgreSQL does not answer");
      assertThat(get(status, "/metrics")).isEqualTo("200 a_meter 1");
      assertThat(get(status, "/api/v2/projects")).startsWith("404").contains("the role http");
    } finally {
      vertx.close().await();
    }
  }

  private static String get(StatusVerticle status, String path) throws Exception {
    HttpResponse<String> response =
        HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .build()
            .send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + status.port() + path))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
    return response.statusCode() + " " + response.body();
  }
}
