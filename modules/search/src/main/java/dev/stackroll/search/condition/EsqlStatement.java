package dev.stackroll.search.condition;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch.esql.QueryRequest;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** An ES|QL statement being written, command by command. */
public final class EsqlStatement {
  /** Elasticsearch cuts any result here without saying so, so a statement must need fewer rows. */
  public static final int MAX_ROWS = 10_000;

  private final StringBuilder text = new StringBuilder();
  private final Map<Object, String> parameters = new LinkedHashMap<>();
  private Condition luceneFilter;
  private int scratchColumns;

  /** Reads the rows of an index that meet a condition on its own columns. */
  public EsqlStatement(String index, Condition condition) {
    Map<Boolean, List<Condition>> byFittingLucene =
        condition.conjuncts().stream()
            .collect(Collectors.partitioningBy(QueryDsl::isShallowEnough));
    luceneFilter = Condition.all(byFittingLucene.getOrDefault(true, List.of()));
    text.append("FROM ").append(index);
    List<Condition> tooDeep = byFittingLucene.getOrDefault(false, List.of());
    if (!tooDeep.isEmpty()) {
      where(Condition.all(tooDeep));
    }
  }

  /** Also reads the rows of another index that meet a condition. No command may precede this. */
  public EsqlStatement alsoFrom(String index, Condition condition) {
    text.append(',').append(index);
    luceneFilter = Condition.any(luceneFilter, condition);
    return this;
  }

  /** The arguments are written into the text, so a user's value goes through {@link #bind}. */
  @FormatMethod
  @CanIgnoreReturnValue
  public EsqlStatement pipe(String command, Object... arguments) {
    text.append("\n| ").append(String.format(Locale.ROOT, command, arguments));
    return this;
  }

  @CanIgnoreReturnValue
  public EsqlStatement where(Condition condition) {
    return pipe("WHERE %s", expression(condition));
  }

  /** Gives an expression that is never null. It is valid only in the very next command. */
  public String expression(Condition condition) {
    return new EsqlConditionWriter(this, Map.of()).expression(condition);
  }

  /** Gives a placeholder. The value travels beside the text, so it cannot be read as syntax. */
  public String bind(Object value) {
    return "?" + parameters.computeIfAbsent(value, unbound -> "p" + parameters.size());
  }

  /** Gives the part of the condition on the index that Lucene tests. */
  public Condition luceneFilter() {
    return luceneFilter;
  }

  String newScratchColumn() {
    return "x" + scratchColumns++;
  }

  public QueryRequest toRequest() {
    var request = new QueryRequest.Builder().query(text.toString()).allowPartialResults(false);
    // The client has no type for a named parameter, which is an object with one field.
    parameters.forEach((value, name) -> request.params(FieldValue.of(Map.of(name, value))));
    return request.filter(QueryDsl.of(luceneFilter)).build();
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
