package dev.stackroll.api.admin;

import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.util.List;

/** A store that does not answer at present. */
@Schema(name = "StoreOutage")
public record StoreOutage(
    @Property("PostgreSQL or Elasticsearch.") String store,
    @Property("What the outage means for events.") String message) {
  public static List<StoreOutage> among(List<StoreWatch> watches) {
    return watches.stream()
        .filter(StoreWatch::isDown)
        .map(watch -> new StoreOutage(watch.store(), watch.outageMessage()))
        .toList();
  }
}
