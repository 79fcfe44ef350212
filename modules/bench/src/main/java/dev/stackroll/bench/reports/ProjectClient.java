package dev.stackroll.bench.reports;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;

/** Calls a project's routes as the admin. */
public record ProjectClient(HttpClient client, int port, String adminToken, long projectId) {
  public Future<JsonNode> get(String path) {
    return send(HttpMethod.GET, path, new byte[0]);
  }

  public Future<JsonNode> post(String path, Object body) {
    return send(HttpMethod.POST, path, Json.bytes(body));
  }

  private Future<JsonNode> send(HttpMethod method, String path, byte[] body) {
    return client
        .request(method, port, "127.0.0.1", "/api/v2/projects/" + projectId + "/" + path)
        .compose(
            request ->
                request
                    .putHeader("Authorization", "Bearer " + adminToken)
                    .send(Buffer.buffer(body))
                    .expecting(HttpResponseExpectation.SC_SUCCESS)
                    .compose(HttpClientResponse::body))
        .map(reply -> Json.read(reply.getBytes()));
  }
}
