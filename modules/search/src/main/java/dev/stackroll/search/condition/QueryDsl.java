package dev.stackroll.search.condition;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.search.schema.Column;
import java.util.List;

/** Renders a condition in Query DSL, so that Lucene never hands ES|QL the rows that fail it. */
public final class QueryDsl implements Condition.Visitor<ObjectNode> {
  private static final QueryDsl INSTANCE = new QueryDsl();

  /** Elasticsearch refuses a query nested past 30 levels, and a plan adds some of its own. */
  private static final int MAX_DEPTH = 20;

  private QueryDsl() {}

  public static ObjectNode of(Condition condition) {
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
  public ObjectNode all(Condition.All all) {
    ObjectNode bool = Json.object();
    for (Condition part : all.parts()) {
      if (part instanceof Condition.Not not) {
        bool.withArrayProperty("must_not").add(of(not.inner()));
      } else {
        bool.withArrayProperty("filter").add(of(part));
      }
    }
    return query("bool", bool);
  }

  @Override
  public ObjectNode any(Condition.Any any) {
    return any.parts().isEmpty() ? query("match_none", Json.object()) : bool("should", any.parts());
  }

  @Override
  public ObjectNode not(Condition.Not not) {
    return bool("must_not", List.of(not.inner()));
  }

  @Override
  public ObjectNode test(Condition.Test test) {
    return test.check().accept(new CheckRenderer(test.column()));
  }

  private static ObjectNode bool(String occurrence, List<Condition> parts) {
    ObjectNode bool = Json.object();
    ArrayNode clauses = bool.putArray(occurrence);
    parts.forEach(part -> clauses.add(of(part)));
    return query("bool", bool);
  }

  private static ObjectNode query(String type, ObjectNode body) {
    return Json.object().set(type, body);
  }

  private record CheckRenderer(Column column) implements Check.Visitor<ObjectNode> {
    @Override
    public ObjectNode exists(Check.Exists exists) {
      return query("exists", Json.object().put("field", column.name()));
    }

    @Override
    public ObjectNode oneOf(Check.OneOf oneOf) {
      List<Object> values = oneOf.values();
      return values.size() == 1
          ? query("term", Json.object().putPOJO(column.name(), values.get(0)))
          : query("terms", Json.object().putPOJO(column.name(), values));
    }

    @Override
    public ObjectNode between(Check.Between between) {
      ObjectNode ends = Json.object().putPOJO("gte", between.low()).putPOJO("lte", between.high());
      return query("range", Json.object().set(column.name(), ends));
    }

    @Override
    public ObjectNode prefix(Check.Prefix prefix) {
      return query("prefix", Json.object().put(column.name(), prefix.text()));
    }

    @Override
    public ObjectNode like(Check.Like like) {
      return query("regexp", Json.object().put(column.name(), like.regex()));
    }

    @Override
    public ObjectNode phrase(Check.Phrase phrase) {
      return query("match_phrase", Json.object().put(column.wordsField(), phrase.words()));
    }

    @Override
    public ObjectNode wordPrefix(Check.WordPrefix wordPrefix) {
      return query("prefix", Json.object().put(column.wordsField(), wordPrefix.text()));
    }

    @Override
    public ObjectNode wordLike(Check.WordLike wordLike) {
      return query("regexp", Json.object().put(column.wordsField(), wordLike.regex()));
    }
  }
}
