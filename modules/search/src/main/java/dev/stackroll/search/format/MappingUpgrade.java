package dev.stackroll.search.format;

import co.elastic.clients.elasticsearch._types.mapping.TypeMapping;
import co.elastic.clients.elasticsearch.indices.PutMappingRequest;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import io.vertx.core.Future;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives existing indices the mappings of this release's format. An index gains its fields and its
 * new number in one request, so a crash leaves each index wholly in one format. Fields are only
 * added, so a server of the earlier release that is still running can go on writing.
 */
public record MappingUpgrade(
    Elasticsearch elasticsearch, RewriteProgress progress, IndexFormat format) {
  private static final Logger LOG = LoggerFactory.getLogger(MappingUpgrade.class);

  /** This must precede every write, or an earlier release would put its templates back. */
  public Future<Void> refuseLaterFormats() {
    return StoredIndex.list(elasticsearch, elasticsearch.names().all())
        .map(
            indices -> {
              indices.forEach(index -> index.requireNoLaterThan(format));
              return null;
            });
  }

  public Future<Void> upgradeEarlierFormats() {
    return StoredIndex.list(elasticsearch, elasticsearch.names().all())
        .compose(this::upgradeInTurn);
  }

  private Future<Void> upgradeInTurn(List<StoredIndex> indices) {
    Future<Void> upgraded = Future.succeededFuture();
    for (StoredIndex index : indices) {
      if (index.format() < format.number()) {
        upgraded = upgraded.compose(earlier -> upgrade(index));
      }
    }
    return upgraded;
  }

  /**
   * An index may come from an old snapshot, after a rewrite has finished. The rewrite is reopened
   * first, because nothing shows that the index needs it once the index has its new number.
   */
  private Future<Void> upgrade(StoredIndex index) {
    LOG.info("Upgrading {} from format {} to {}", index.name(), index.format(), format.number());
    TypeMapping mapping = mappingOf(index);
    PutMappingRequest request =
        PutMappingRequest.of(
            put -> put.index(index.name()).meta(mapping.meta()).properties(mapping.properties()));
    return progress
        .restartAllAfter(index.format())
        .compose(reopened -> elasticsearch.call(client -> client.indices().putMapping(request)))
        .mapEmpty();
  }

  private TypeMapping mappingOf(StoredIndex index) {
    IndexNames names = elasticsearch.names();
    if (index.aliases().contains(names.events())) {
      return format.eventMapping();
    }
    if (index.aliases().contains(names.hits())) {
      return format.hitMapping();
    }
    return index.aliases().contains(names.stacks())
        ? format.stackMapping()
        : format.rollupMapping();
  }
}
