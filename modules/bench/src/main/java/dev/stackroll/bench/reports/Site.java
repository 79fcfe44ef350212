package dev.stackroll.bench.reports;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import dev.stackroll.server.Stackroll;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;

/** A project's routes, called as the admin. */
final class Site {
  private final Stackroll server;
  private final String base;
  private final io.vertx.core.http.HttpClient client;

  Site(Stackroll server, long projectId) {
    this.server = server;
    base = "/api/v2/projects/" + projectId + "/";
    client = server.vertx().createHttpClient();
  }

  Future<JsonNode> get(String path) {
    return send(HttpMethod.GET, path, new byte[0]);
  }

  void post(String path, Object body) {
    send(HttpMethod.POST, path, Json.bytes(body)).await();
  }

  private Future<JsonNode> send(HttpMethod method, String path, byte[] body) {
    return client
        .request(method, server.port(), "127.0.0.1", base + path)
        .compose(
            request ->
                request
                    .putHeader("Authorization", "Bearer " + server.adminToken())
                    .send(Buffer.buffer(body))
                    .expecting(HttpResponseExpectation.SC_SUCCESS)
                    .compose(HttpClientResponse::body))
        .map(reply -> Json.read(reply.getBytes()));
  }
}
