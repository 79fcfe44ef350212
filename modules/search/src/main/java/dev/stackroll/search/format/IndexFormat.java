package dev.stackroll.search.format;

import co.elastic.clients.elasticsearch._types.mapping.DynamicMapping;
import co.elastic.clients.elasticsearch._types.mapping.Property;
import co.elastic.clients.elasticsearch._types.mapping.TypeMapping;
import co.elastic.clients.json.JsonData;
import com.google.common.collect.ImmutableMap;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.ColumnTable;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.RollupColumns;
import dev.stackroll.search.schema.StackColumns;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The numbered layout of all indices: their mappings, and the documents of raw events.
 *
 * @param steps lead from the first format to this one, oldest first
 */
public record IndexFormat(List<Step> steps, ColumnTable<StoredEvent> eventTable) {
  /** This step gives events the e-mail address of a user who also has an id. */
  public static final Step USER_EMAILS = new Step(2, Rewrite.EVENTS);

  /** Users are told this until the stored events have been rewritten for that step. */
  public static final String USER_EMAILS_PENDING =
      "The events from before the upgrade are still being indexed, and some cannot yet be found by"
          + " their user's e-mail address.";

  /** This step gives the stacks' rows their facets, which the copier writes. */
  private static final Step FACETS = new Step(3, Rewrite.NOTHING);

  /** This step says how a stack began in each environment, which the copier writes too. */
  private static final Step ENVIRONMENT_STARTS = new Step(4, Rewrite.NOTHING);

  /** Every change to a mapping adds a step to this list, which {@code IndexFormatTest} enforces. */
  public static final IndexFormat CURRENT =
      new IndexFormat(List.of(USER_EMAILS, FACETS, ENVIRONMENT_STARTS), EventColumns.TABLE);

  /** The format of the first release, and of any index that names none. */
  static final int FIRST = 1;

  /** The key in a mapping's {@code _meta} that holds its format. */
  static final String META_KEY = "format";

  /**
   * A change that adds fields. Elasticsearch can neither alter nor remove a mapped field.
   *
   * @param format the number that the indices have afterwards
   */
  public record Step(int format, Rewrite rewrite) {}

  /** The stored documents that must be written again to gain a step's fields. */
  public enum Rewrite {
    NOTHING,
    EVENTS,
    EVENTS_AND_HITS
  }

  int number() {
    return steps.isEmpty() ? FIRST : steps.get(steps.size() - 1).format();
  }

  public TypeMapping eventMapping() {
    return mapping(
        ImmutableMap.<String, Property>builder()
            .putAll(eventTable.properties())
            .put(HitDocument.HIT_FIELD, HitDocument.hitProperty())
            .buildOrThrow());
  }

  public TypeMapping hitMapping() {
    return mapping(HitDocument.properties());
  }

  public TypeMapping stackMapping() {
    return mapping(StackColumns.TABLE.properties());
  }

  public TypeMapping rollupMapping() {
    return mapping(RollupColumns.TABLE.properties());
  }

  /** A tracked event has only a hit, so its {@code event} is null. */
  public byte[] document(SessionizedHit hit, @Nullable StoredEvent event) {
    return event == null
        ? HitDocument.of(hit)
        : eventTable.document(event, json -> HitDocument.writeHit(hit, json));
  }

  private TypeMapping mapping(Map<String, Property> properties) {
    return new TypeMapping.Builder()
        .dynamic(DynamicMapping.Strict)
        .meta(META_KEY, JsonData.of(number()))
        .properties(properties)
        .build();
  }
}
