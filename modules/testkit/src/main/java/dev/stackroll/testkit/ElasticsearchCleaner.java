package dev.stackroll.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Removes what a test left in Elasticsearch. */
record ElasticsearchCleaner(URI url, Optional<String> apiKey) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  /** Deletes by name, because a cluster refuses a wildcard by default. */
  void dropAll(String prefix) {
    for (String index : listNames("/_cat/indices/" + prefix + "*?h=index&expand_wildcards=all")) {
      send("DELETE", "/" + index + "?ignore_unavailable=true", "");
    }
    for (String template : listNames("/_cat/templates/" + prefix + "*?h=name")) {
      send("DELETE", "/_index_template/" + template, "");
    }
  }

  List<String> listNames(String listing) {
    return send("GET", listing, "").lines().map(String::strip).filter(n -> !n.isEmpty()).toList();
  }

  String send(String method, String path, String json) {
    var request =
        HttpRequest.newBuilder(URI.create(url.toString().replaceFirst("/$", "") + path))
            .method(method, BodyPublishers.ofString(json))
            .header("Accept", "text/plain")
            .header("Content-Type", "application/json")
            .timeout(TIMEOUT);
    authorization().ifPresent(value -> request.header("Authorization", value));
    try {
      var response = HTTP.send(request.build(), BodyHandlers.ofString());
      if (response.statusCode() != 200) {
        throw new IllegalStateException(method + " " + path + " failed: " + response.body());
      }
      return response.body();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private Optional<String> authorization() {
    Optional<String> basic =
        Optional.ofNullable(url.getUserInfo())
            .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    return apiKey.map(key -> "ApiKey " + key).or(() -> basic);
  }
}
