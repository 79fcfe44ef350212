package dev.stackroll.bench.ingest;

import dev.stackroll.model.Ids;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.RowBuffer;
import dev.stackroll.rollup.rows.StackOccurrence;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The errors of the {@link ErrorTraffic}, as they reach their stacks' rows. */
final class ErrorWorkload implements RollupWorkload {
  private static final String INSERT_STACKS =
      """
      INSERT INTO stacks (id, project_id, signature_hash, generation, signature, type, title, status,
                          first_occurrence, last_occurrence, created_at, updated_at)
      SELECT id, $2, id, 0, ARRAY['Method', $3::text || (n - 1)], 'error',
             'An order could not pass this step', 'open', now(), '2000-01-01', now(), now()
      FROM unnest($1::text[]) WITH ORDINALITY AS opened (id, n)
      """;

  private final ErrorTraffic traffic = new ErrorTraffic();
  private final String[] stackIds = new String[ErrorTraffic.STACKS];
  private final List<StackOccurrence> occurrences;

  ErrorWorkload(int events) {
    Arrays.setAll(stackIds, stack -> Ids.stackId(PROJECT, ErrorTraffic.MARK + stack, 0));
    occurrences = IntStream.range(0, events).mapToObj(this::occurrence).toList();
  }

  @Override
  public void prepare(Database database) {
    database.execute(INSERT_STACKS, Tuple.of(stackIds, PROJECT, ErrorTraffic.MARK)).await();
  }

  @Override
  public RowBuffer sum(int from, int to) {
    var rows = new RowBuffer();
    occurrences.subList(from, to).forEach(rows::add);
    return rows;
  }

  @Override
  public void checkRows(Database database, int events) {
    new StackTotalsCheck(traffic.totals(events), PROJECT, database).checkRollups();
  }

  private StackOccurrence occurrence(int event) {
    Instant date = traffic.dateOf(event);
    return new StackOccurrence(
        1,
        stackIds[traffic.stackOf(event)],
        date,
        date,
        LocalDate.ofInstant(date, ZoneOffset.UTC),
        1,
        traffic.userOf(event),
        traffic.releaseOf(event),
        "production",
        traffic.tagsOf(event));
  }
}
