package dev.stackroll.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Enums;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.server.settings.Installation;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Calls the HTTP API for a command. It blocks and retries, so each request must be repeatable. */
final class CommandApiClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(3);
  private static final Duration FIRST_RETRY_DELAY = Duration.ofMillis(250);
  private static final Duration MAX_RETRY_DELAY = Duration.ofSeconds(15);

  /** A proxy answers 502 or 504 while the server behind it restarts. */
  private static final Set<Integer> RETRYABLE_STATUSES = Set.of(408, 429, 502, 503, 504);

  private static final int MAX_PROBLEM_BYTES = 64 * 1024;

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECT_TIMEOUT)
          .build();
  private final URI server;
  private final String secret;
  private final @Nullable String project;
  private final Duration patience;
  private final PrintWriter err;
  private boolean serverHasAnswered;

  CommandApiClient(
      URI server, String secret, @Nullable String project, Duration patience, PrintWriter err) {
    this.server = server;
    this.secret = secret;
    this.project = project;
    this.patience = patience;
    this.err = err;
  }

  /** Gives {@code /projects/ID}, or an empty path for a key, which names its project itself. */
  String projectPath() {
    if (project != null && project.matches("\\d+")) {
      return "/projects/" + project;
    }
    List<JsonNode> all;
    try {
      all = json(request("/projects")).valueStream().toList();
    } catch (Problem refused) {
      if (refused.code() == Problem.Code.FORBIDDEN && project == null) {
        return "";
      }
      throw refused;
    }
    List<JsonNode> matching =
        all.stream()
            .filter(each -> project == null || project.equalsIgnoreCase(each.path("name").asText()))
            .toList();
    if (matching.size() == 1) {
      return "/projects/" + matching.get(0).path("id").asText();
    }
    var choices = new StringJoiner(", ").setEmptyValue("none");
    for (JsonNode each : all) {
      choices.add(each.path("id").asText() + " " + Text.quoted(each.path("name").asText()));
    }
    String message = "Say which project with --project. The server has: %s.".formatted(choices);
    throw new Problem(Problem.Code.INVALID_REQUEST, message);
  }

  /**
   * Starts a request, which is a GET unless the caller changes it.
   *
   * @param path under {@code /api/v2}
   * @param query names and values in turn, not yet encoded; a null value leaves its name out
   */
  HttpRequest.Builder request(String path, @Nullable String... query) {
    var parameters = new StringJoiner("&", "?", "").setEmptyValue("");
    for (int i = 0; i < query.length; i += 2) {
      String value = query[i + 1];
      if (value != null) {
        parameters.add(query[i] + "=" + URLEncoder.encode(value, UTF_8));
      }
    }
    return HttpRequest.newBuilder(URI.create(server + "/api/v2" + path + parameters))
        .timeout(ANSWER_TIMEOUT)
        .header("Authorization", "Bearer " + secret)
        .header("User-Agent", "stackroll/" + Installation.version());
  }

  /** Gives the body of a successful answer, and throws any other as a {@link Problem}. */
  JsonNode json(HttpRequest.Builder request) {
    byte[] body = send(request.build(), InputStream::readAllBytes);
    try {
      return Json.read(body);
    } catch (UncheckedIOException notJson) {
      throw Problem.misconfigured(
          "%s does not answer as Stackroll does. Check the URL.".formatted(server));
    }
  }

  /** Does the same for a long body. Once the body has begun, nothing is retried. */
  InputStream stream(HttpRequest.Builder request) {
    return send(request.build(), body -> body);
  }

  private interface BodyReader<T> {
    T read(InputStream body) throws IOException;
  }

  private <T> T send(HttpRequest request, BodyReader<T> reader) {
    try {
      return sendUntilOutOfPatience(request, reader);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Problem(Problem.Code.STORAGE_FAILURE, "The command was interrupted.", e);
    }
  }

  private <T> T sendUntilOutOfPatience(HttpRequest request, BodyReader<T> reader)
      throws InterruptedException {
    long start = System.nanoTime();
    Duration backoff = FIRST_RETRY_DELAY;
    while (true) {
      Problem failure;
      Duration wait = backoff;
      try {
        var response = http.send(request, HttpResponse.BodyHandlers.ofInputStream());
        serverHasAnswered = true;
        if (response.statusCode() / 100 == 2) {
          return reader.read(response.body());
        }
        failure = problemIn(response);
        if (!RETRYABLE_STATUSES.contains(response.statusCode())) {
          throw failure;
        }
        wait = retryAfter(response.headers()).orElse(backoff);
      } catch (IOException broken) {
        failure = connectionFailure(broken);
      }
      if (Duration.ofNanos(System.nanoTime() - start).plus(wait).compareTo(patience) > 0) {
        throw failure;
      }
      err.printf("Trying again in %.1f s: %s%n", wait.toMillis() / 1000.0, failure.getMessage());
      Thread.sleep(Math.max(wait.toMillis(), 0));
      backoff = Comparators.min(backoff.multipliedBy(2), MAX_RETRY_DELAY);
    }
  }

  /** Throws if the server has never answered, which is more likely a wrong URL than a restart. */
  private Problem connectionFailure(IOException cause) {
    if (!serverHasAnswered
        && (cause instanceof ConnectException
            || cause instanceof HttpConnectTimeoutException
            || cause instanceof SSLException)) {
      throw Problem.misconfigured(
          "No server can be reached at %s (%s). Start it, or give --url.".formatted(server, cause));
    }
    return new Problem(
        Problem.Code.STORAGE_FAILURE, "The connection to %s broke (%s).".formatted(server, cause));
  }

  private static Optional<Duration> retryAfter(HttpHeaders headers) {
    return headers.firstValue("Retry-After").map(Ints::tryParse).map(Duration::ofSeconds);
  }

  private Problem problemIn(HttpResponse<InputStream> response) throws IOException {
    JsonNode problem;
    try (InputStream body = response.body()) {
      boolean isProblemJson =
          response.headers().allValues("Content-Type").contains("application/problem+json");
      problem =
          isProblemJson ? Json.MAPPER.readTree(body.readNBytes(MAX_PROBLEM_BYTES)) : Json.object();
    }
    Problem.Code byStatus =
        response.statusCode() == 413 ? Problem.Code.TOO_LARGE : Problem.Code.STORAGE_FAILURE;
    String code = problem.path("code").asText().toUpperCase(Locale.ROOT);
    String untitled = "%s answered with status %d.".formatted(server, response.statusCode());
    return new Problem(
        Enums.getIfPresent(Problem.Code.class, code).or(byStatus),
        problem.path("title").asText(untitled));
  }
}
