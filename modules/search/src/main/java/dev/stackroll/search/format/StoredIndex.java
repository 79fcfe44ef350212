package dev.stackroll.search.format;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.ExpandWildcard;
import co.elastic.clients.elasticsearch.indices.GetIndexRequest;
import co.elastic.clients.elasticsearch.indices.IndexSettings;
import co.elastic.clients.elasticsearch.indices.IndexState;
import co.elastic.clients.json.JsonData;
import dev.stackroll.model.Problem;
import dev.stackroll.search.client.CallOptions;
import dev.stackroll.search.client.Elasticsearch;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An index as Elasticsearch describes it. */
public record StoredIndex(
    String name,
    Set<String> aliases,
    Optional<Integer> declaredFormat,
    int shards,
    boolean lookup) {

  private static final CallOptions WITHOUT_FIELDS =
      CallOptions.replyingOnly(
          "*.aliases",
          "*.mappings._meta",
          "*.settings.index.number_of_shards",
          "*.settings.index.mode");

  /** Lists the indices behind names, aliases or patterns. A missing one is no error. */
  public static Future<List<StoredIndex>> list(Elasticsearch elasticsearch, List<String> targets) {
    GetIndexRequest request =
        GetIndexRequest.of(
            get -> get.index(targets).ignoreUnavailable(true).expandWildcards(ExpandWildcard.All));
    return elasticsearch
        .call(WITHOUT_FIELDS, client -> client.indices().get(request))
        .map(
            reply ->
                reply.result().entrySet().stream()
                    .map(index -> of(index.getKey(), index.getValue()))
                    .toList());
  }

  private static StoredIndex of(String name, IndexState state) {
    IndexSettings settings = requireNonNull(requireNonNull(state.settings()).index());
    Optional<JsonData> format =
        Optional.ofNullable(state.mappings())
            .map(mapping -> mapping.meta().get(IndexFormat.META_KEY));
    return new StoredIndex(
        name,
        state.aliases().keySet(),
        format.map(number -> number.to(Integer.class)),
        Integer.parseInt(settings.numberOfShards()),
        "lookup".equals(settings.mode()));
  }

  int format() {
    return declaredFormat.orElse(IndexFormat.FIRST);
  }

  /** A server must not write to an index of a later format, since it would leave fields out. */
  public void requireNoLaterThan(IndexFormat own) {
    if (format() > own.number()) {
      throw new Problem(
          Problem.Code.MISCONFIGURED,
          ("The index %s has format %d, but this release knows formats only up to %d. Run the"
                  + " later release that upgraded it, or restore a backup from before the upgrade.")
              .formatted(name, format(), own.number()));
    }
  }
}
