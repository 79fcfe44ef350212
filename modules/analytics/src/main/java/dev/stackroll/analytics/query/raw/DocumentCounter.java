package dev.stackroll.analytics.query.raw;

import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.query.EsqlRunner;
import io.vertx.core.Future;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts documents in Lucene's index alone. It serves one query, and remembers its answers. */
final class DocumentCounter {
  private record Question(String index, Condition documents) {}

  private final EsqlRunner esql;
  private final Map<Question, Future<Long>> answers = new ConcurrentHashMap<>();

  DocumentCounter(EsqlRunner esql) {
    this.esql = esql;
  }

  String indexOf(String event) {
    return Hit.isStacked(event) ? esql.names().events() : esql.names().hits();
  }

  /** The count may be too high, since it ignores what is nested too deeply for Lucene. */
  Future<Long> count(String event, Condition documents) {
    return answers.computeIfAbsent(new Question(indexOf(event), forLucene(documents)), this::ask);
  }

  /** Leaves out the conjuncts that are nested too deeply for Lucene. */
  static Condition forLucene(Condition documents) {
    return Condition.all(documents.conjuncts().stream().filter(QueryDsl::isShallowEnough).toList());
  }

  private Future<Long> ask(Question question) {
    return esql.search(search -> Searches.counting(search, question.index(), question.documents()))
        .map(Searches::totalOf);
  }
}
