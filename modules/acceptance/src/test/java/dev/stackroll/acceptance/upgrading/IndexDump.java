package dev.stackroll.acceptance.upgrading;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.model.Json;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Every template, index and document under a prefix, as the requests that put them back. Each line
 * is the path of a PUT, a space, and its body.
 */
final class IndexDump implements AutoCloseable {
  private static final int MAX_DOCUMENTS = 10_000;

  /** Elasticsearch keeps these for one index, so no request may set them or no copy should. */
  private static final Pattern PRIVATE_SETTING =
      Pattern.compile("index\\.(uuid|creation_date|provided_name|(version|routing|blocks)\\..*)");

  private final String prefix;
  private final DirectStoreAccess stores;

  IndexDump(String prefix) {
    this.prefix = prefix;
    stores = new DirectStoreAccess(prefix);
  }

  String take() {
    var dump = new StringBuilder();
    Set<JsonNode> templated = new HashSet<>();
    for (JsonNode template :
        call(GET, "/_index_template/" + prefix + "-*").get("index_templates")) {
      JsonNode body = template.get("index_template");
      add(dump, "/_index_template/" + template.get("name").asText(), body);
      templated.add(body.at("/template/mappings"));
    }
    for (var index : call(GET, "/" + prefix + "-*?flat_settings=true").properties()) {
      JsonNode definition = index.getValue();
      definition
          .withObjectProperty("settings")
          .properties()
          .removeIf(setting -> PRIVATE_SETTING.matcher(setting.getKey()).matches());
      boolean fromTemplate = templated.contains(definition.get("mappings"));
      add(dump, "/" + index.getKey(), fromTemplate ? Json.object() : definition);
    }
    call(POST, "/" + prefix + "-*/_refresh");
    JsonNode documents =
        call(GET, "/" + prefix + "-*/_search?version=true&size=" + MAX_DOCUMENTS).at("/hits/hits");
    assertThat(documents).hasSizeLessThan(MAX_DOCUMENTS);
    for (JsonNode document : documents) {
      String path =
          "/%s/_doc/%s?version_type=external&version=%s"
              .formatted(
                  document.get("_index").asText(),
                  URLEncoder.encode(document.get("_id").asText(), UTF_8),
                  document.get("_version"));
      add(dump, path, document.get("_source"));
    }
    return dump.toString();
  }

  void restore(String dump) {
    List<Future<?>> documents = new ArrayList<>();
    for (String line : dump.lines().toList()) {
      List<String> parts = Splitter.on(' ').limit(2).splitToList(line);
      Future<?> put = stores.send(PUT, parts.get(0), Json.read(parts.get(1)));
      if (parts.get(0).contains("/_doc/")) {
        documents.add(put);
      } else {
        put.await();
      }
    }
    Future.all(documents).await();
    call(POST, "/" + prefix + "-*/_refresh");
  }

  private JsonNode call(HttpMethod method, String path) {
    return stores.send(method, path, null).await();
  }

  private static void add(StringBuilder dump, String path, JsonNode body) {
    dump.append(path).append(' ').append(body).append('\n');
  }

  @Override
  public void close() {
    stores.close();
  }
}
