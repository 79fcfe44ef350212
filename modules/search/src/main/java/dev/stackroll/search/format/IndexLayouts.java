package dev.stackroll.search.format;

import co.elastic.clients.elasticsearch.indices.IndexSettings;
import co.elastic.clients.json.JsonData;
import dev.stackroll.search.client.ElasticsearchSettings;
import dev.stackroll.search.schema.EventColumns;

/** The shards, replicas and other settings that a new index gets. */
public final class IndexLayouts {
  /** Escaping and case folding make a pattern several times longer than the filter it came from. */
  private static final int MAX_REGEX_LENGTH = 1 << 20;

  private IndexLayouts() {}

  /** Raw events and stack rollups have the shards and replicas that the operator has set. */
  public static IndexSettings sharded(ElasticsearchSettings configured) {
    return asConfigured(configured).build();
  }

  /**
   * Queries read tracked events from doc values, so their sources can be compressed harder. Only an
   * export reads many sources, in the order of this sort, and so unpacks each block just once.
   */
  public static IndexSettings ofTrackedEvents(ElasticsearchSettings configured) {
    return asConfigured(configured)
        .codec("best_compression")
        .sort(by -> by.field(EventColumns.PROJECT.name(), EventColumns.DATE.name()))
        .build();
  }

  private static IndexSettings.Builder asConfigured(ElasticsearchSettings configured) {
    IndexSettings.Builder settings = withShards(configured.shards());
    Integer replicas = configured.replicas();
    return replicas == null
        ? settings.autoExpandReplicas("0-1")
        : settings.autoExpandReplicas("false").numberOfReplicas(replicas.toString());
  }

  /**
   * The lookup index merges eagerly, because a join searches every segment for every row. Nine
   * segments take 3.5 times as long as one.
   */
  public static IndexSettings lookup() {
    return withShards(1)
        .mode("lookup")
        .autoExpandReplicas("0-all")
        .otherSettings("merge.policy.segments_per_tier", JsonData.of(2))
        .otherSettings("merge.policy.floor_segment", JsonData.of("8mb"))
        .build();
  }

  private static IndexSettings.Builder withShards(int shards) {
    return new IndexSettings.Builder()
        .numberOfShards(Integer.toString(shards))
        .maxRegexLength(MAX_REGEX_LENGTH);
  }
}
