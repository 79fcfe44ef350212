package dev.stackroll.analytics.query.rollup;

import com.google.common.collect.Lists;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.plan.SourcePlan;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.postgres.CursorPages;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.sqlclient.Cursor;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;

/** Streams the blocks of some partitions from PostgreSQL into a sub-query's cells. */
public final class RollupRowReader {
  private static final String SET_TIMEOUT = "SELECT set_config('statement_timeout', $1, true)";

  /** This lets the query's own time limit strike first, since its message says what to do. */
  private static final Duration TIMEOUT_MARGIN = Duration.ofMillis(500);

  /** So many blocks hold at most 8 MiB of sketches. */
  private static final int PAGE_OF_BLOCKS = 512;

  private static final int PARTITIONS_PER_READER = WriteRouting.PARTITIONS / 2;

  private final QueryBudget budget;
  private final RollupStatement statement;
  private final List<Integer> partitions;
  private final RowAdder adder;

  private RollupRowReader(
      QueryBudget budget,
      RollupStatement statement,
      List<Integer> partitions,
      CellCollector collector) {
    this.budget = budget;
    this.statement = statement;
    this.partitions = partitions;
    adder = new RowAdder(statement, collector);
  }

  /**
   * Adds the rows of those tiles that have a tier. Two halves of the partitions are read at once.
   */
  public static Future<?> readAll(
      QueryContext context, SubQuery query, SourcePlan sources, CellCollector collector) {
    if (sources.tiles().stream().allMatch(tile -> tile.tier() == null)) {
      return Future.succeededFuture();
    }
    return context
        .budget()
        .compute(() -> readersOf(context, query, sources, collector))
        .compose(
            readers ->
                Future.all(
                    readers.stream()
                        .map(reader -> context.database().transaction(reader::read))
                        .toList()));
  }

  private static List<RollupRowReader> readersOf(
      QueryContext context, SubQuery query, SourcePlan sources, CellCollector collector) {
    var statement =
        new RollupStatement(context.projectId(), context.rules().zone(), query, sources);
    return Lists.partition(statement.partitions(), PARTITIONS_PER_READER).stream()
        .map(some -> new RollupRowReader(context.budget(), statement, some, collector))
        .toList();
  }

  /** The first two requests go out together, since a small read's time is mostly round trips. */
  private Future<Void> read(SqlConnection transaction) {
    String timeout = Long.toString(Math.max(1, budget.timeLeft().plus(TIMEOUT_MARGIN).toMillis()));
    Future<?> settings = transaction.preparedQuery(SET_TIMEOUT).execute(Tuple.of(timeout));
    return transaction
        .prepare(statement.sql)
        .compose(
            prepared ->
                settings
                    .compose(set -> drain(prepared.cursor(statement.arguments(partitions))))
                    .andThen(outcome -> prepared.close()));
  }

  private Future<Void> drain(Cursor cursor) {
    return new CursorPages(cursor, PAGE_OF_BLOCKS)
        .forEach(page -> budget.consume(page, adder::add))
        .compose(added -> budget.consume(List.of(adder), RowAdder::handOver));
  }
}
