package dev.stackroll.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class StatusVerticleTest {
  @Test
  void aNodeWithNoApiAnswersOnlyForItsHealthAndMetrics(Vertx vertx) throws Exception {
    var routes =
        new StatusRoutes(
            vertx,
            List.of(),
            Map.of("PostgreSQL", () -> Future.failedFuture("down")),
            () -> "a_meter 1");
    var status = new StatusVerticle("127.0.0.1", 0, routes, new SimpleMeterRegistry());
    vertx.deployVerticle(status).await();

    assertThat(get(status, "/health/live")).isEqualTo("200 {\"status\":\"up\"}");
    assertThat(get(status, "/health/ready"))
        .startsWith("503")
        .contains("PostgreSQL does not answer");
    assertThat(get(status, "/metrics")).isEqualTo("200 a_meter 1");
    assertThat(get(status, "/api/v2/projects")).startsWith("404").contains("the role http");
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
