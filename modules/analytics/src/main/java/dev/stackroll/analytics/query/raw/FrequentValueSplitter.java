package dev.stackroll.analytics.query.raw;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch._types.aggregations.TermsAggregation;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.LuceneRegex;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.hits.HitDocument;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Gives each frequent value of a custom dimension a read of its own. Lucene finds the events of one
 * value at once, while ES|QL has to cut the value out of every event that it groups by one. A last
 * read groups all other events, so the choice of values cannot change an answer.
 *
 * @param read runs a scan for a part of the sub-query, and hands its groups to a sink
 */
record FrequentValueSplitter(
    QueryContext context,
    String index,
    BiFunction<SubQuery, Consumer<RawGroup>, Future<Void>> read) {

  private static final int MAX_VALUES = 16;
  private static final String VALUES = "values";

  /** There are at most {@code maxCount} documents. */
  Future<Void> read(SubQuery query, Condition documents, long maxCount, Consumer<RawGroup> sink) {
    // An event may hold a name with accents in two spellings, and would then be read twice.
    String dimension =
        query.groupBy().stream()
            .filter(name -> Dimensions.isCustom(name) && Text.accentForms(name).size() == 1)
            .findFirst()
            .orElse(null);
    if (dimension == null || maxCount < leastEvents()) {
      return read.apply(query, sink);
    }
    return frequentValues(dimension, documents)
        .compose(values -> readApart(query, dimension, values, sink));
  }

  private Future<Set<String>> frequentValues(String dimension, Condition documents) {
    String prefix = dimension + HitDocument.SEPARATOR;
    Aggregation frequent =
        new Aggregation(
            new TermsAggregation.Builder()
                .field(HitColumns.CUSTOM.name())
                .include(entries -> entries.regexp(LuceneRegex.quote(prefix) + ".*"))
                .minDocCount(leastEvents())
                .size(MAX_VALUES)
                .build());
    Condition forLucene = DocumentCounter.forLucene(documents);
    return context
        .esql()
        .search(
            search -> Searches.counting(search, index, forLucene).aggregations(VALUES, frequent))
        .map(
            found ->
                Searches.aggregateOf(found, VALUES).sterms().buckets().array().stream()
                    .map(entry -> entry.key().stringValue().substring(prefix.length()))
                    .collect(Collectors.toSet()));
  }

  private Future<Void> readApart(
      SubQuery query, String dimension, Set<String> values, Consumer<RawGroup> sink) {
    SubQuery ungrouped =
        query.groupedBy(query.groupBy().stream().filter(name -> !name.equals(dimension)).toList());
    List<Future<Void>> reads = new ArrayList<>();
    for (String value : values) {
      reads.add(
          read.apply(
              ungrouped.narrowed(new DimensionFilter.OneOf(dimension, Set.of(value), false)),
              group -> sink.accept(group.with(dimension, value))));
    }
    var others = new DimensionFilter.Not(new DimensionFilter.OneOf(dimension, values, false));
    reads.add(read.apply(query.narrowed(others), sink));
    return Future.all(reads).mapEmpty();
  }

  private int leastEvents() {
    return RawScanLimits.of(context).eventsOfFrequentValue();
  }
}
