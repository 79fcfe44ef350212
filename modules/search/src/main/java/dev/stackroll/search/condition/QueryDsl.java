package dev.stackroll.search.condition;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.query_dsl.BoolQuery;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch._types.query_dsl.QueryBuilders;
import co.elastic.clients.json.JsonData;
import dev.stackroll.search.schema.Column;
import java.util.List;

/** Renders a condition in Query DSL, so that Lucene never hands ES|QL the rows that fail it. */
public final class QueryDsl implements Condition.Visitor<Query> {
  private static final QueryDsl INSTANCE = new QueryDsl();

  /** Elasticsearch refuses a query nested past 30 levels, and a plan adds some of its own. */
  private static final int MAX_DEPTH = 20;

  private QueryDsl() {}

  public static Query of(Condition condition) {
    return condition.accept(INSTANCE);
  }

  public static boolean isShallowEnough(Condition condition) {
    return depth(condition) <= MAX_DEPTH;
  }

  private static int depth(Condition condition) {
    return 1 + condition.parts().stream().mapToInt(QueryDsl::depth).max().orElse(0);
  }

  // A negation in a query of its own would count as two clauses against Elasticsearch's limit.
  @Override
  public Query all(Condition.All all) {
    var bool = new BoolQuery.Builder();
    for (Condition part : all.parts()) {
      if (part instanceof Condition.Not not) {
        bool.mustNot(of(not.inner()));
      } else {
        bool.filter(of(part));
      }
    }
    return new Query(bool.build());
  }

  @Override
  public Query any(Condition.Any any) {
    List<Query> options = any.parts().stream().map(QueryDsl::of).toList();
    return options.isEmpty()
        ? QueryBuilders.matchNone(none -> none)
        : QueryBuilders.bool(bool -> bool.should(options));
  }

  @Override
  public Query not(Condition.Not not) {
    return QueryBuilders.bool(bool -> bool.mustNot(of(not.inner())));
  }

  @Override
  public Query test(Condition.Test test) {
    return test.check().accept(new CheckRenderer(test.column()));
  }

  private record CheckRenderer(Column column) implements ValueCheck.Visitor<Query> {
    @Override
    public Query exists(ValueCheck.Exists exists) {
      return QueryBuilders.exists(query -> query.field(column.name()));
    }

    @Override
    public Query oneOf(ValueCheck.OneOf oneOf) {
      List<FieldValue> values = oneOf.values().stream().map(FieldValue::of).toList();
      return values.size() == 1
          ? QueryBuilders.term(query -> query.field(column.name()).value(values.get(0)))
          : QueryBuilders.terms(
              query -> query.field(column.name()).terms(terms -> terms.value(values)));
    }

    @Override
    public Query between(ValueCheck.Between between) {
      JsonData low = JsonData.of(between.low());
      JsonData high = JsonData.of(between.high());
      return QueryBuilders.range(
          query -> query.untyped(range -> range.field(column.name()).gte(low).lte(high)));
    }

    @Override
    public Query prefix(ValueCheck.Prefix prefix) {
      return QueryBuilders.prefix(
          query -> query.field(fieldOf(prefix.unit())).value(prefix.text()));
    }

    @Override
    public Query like(ValueCheck.Like like) {
      return QueryBuilders.regexp(query -> query.field(fieldOf(like.unit())).value(like.regex()));
    }

    @Override
    public Query phrase(ValueCheck.Phrase phrase) {
      return QueryBuilders.matchPhrase(
          query -> query.field(column.wordsField()).query(phrase.words()));
    }

    private String fieldOf(ValueCheck.Unit unit) {
      return unit == ValueCheck.Unit.ANY_WORD ? column.wordsField() : column.name();
    }
  }
}
