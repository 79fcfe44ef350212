package dev.stackroll.bench.reports;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;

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
                    .compose(ProjectClient::successfulBody))
        .map(reply -> Json.read(reply.getBytes()));
  }

  private static Future<Buffer> successfulBody(HttpClientResponse response) {
    return response
        .body()
        .map(
            body -> {
              checkState(
                  response.statusCode() / 100 == 2,
                  "%s answers %s",
                  response.request().getURI(),
                  body);
              return body;
            });
  }
}
