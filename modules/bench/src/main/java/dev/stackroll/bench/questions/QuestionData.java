package dev.stackroll.bench.questions;

import dev.stackroll.bench.reports.ProjectClient;
import dev.stackroll.bench.reports.ReportsDataSet;
import dev.stackroll.model.Project;
import dev.stackroll.postgres.Database;
import dev.stackroll.server.Stackroll;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The two projects that the questions are about, and the moment at which their events end. */
record QuestionData(long errorsProject, long siteProject, Instant end) {
  private static final double SHARE_OF_SESSIONS_WITH_AN_ERROR = 0.1;

  /** Gives each project so many events, and writes the same ones down for ClickHouse. */
  static QuestionData load(int events, Stackroll stackroll, Database database, ClickHouseRows rows)
      throws InterruptedException {
    Project errors = stackroll.projects().create("Errors", ZoneOffset.UTC).await();
    Project site = stackroll.projects().create("Site", ReportsDataSet.ZONE).await();
    var data = new QuestionData(errors.id(), site.id(), Instant.now());
    new ReportsDataSet(
            events, SiteQuestions.YEAR, SHARE_OF_SESSIONS_WITH_AN_ERROR, data.siteToday())
        .load(stackroll, site, rows::add);
    LocalDate firstDay = data.errorsToday().minusDays(ErrorQuestions.DAYS - 1);
    new ErrorHistory(events, firstDay.atStartOfDay(ZoneOffset.UTC).toInstant(), data.end)
        .load(stackroll, errors, rows::add);
    String[] ignored =
        IntStream.range(0, ErrorHistory.STACKS)
            .filter(ErrorHistory::isIgnored)
            .mapToObj(ErrorHistory::titleOf)
            .toArray(String[]::new);
    database
        .execute(
            "UPDATE stacks SET version = version + 1, dirty = true, status = 'ignored'"
                + " WHERE project_id = $1 AND title = ANY($2)",
            Tuple.of(errors.id(), ignored))
        .await();
    stackroll.writePath().flush().await();
    return data;
  }

  ErrorQuestions errorQuestions(LongFunction<ProjectClient> clients) {
    return new ErrorQuestions(clients.apply(errorsProject), errorsToday());
  }

  List<Question> questions(LongFunction<ProjectClient> clients) {
    ErrorQuestions errors = errorQuestions(clients);
    var site = new SiteQuestions(clients.apply(siteProject), siteToday());
    return Stream.of(
            errors.underEnvironmentLevelOrRelease(),
            errors.others(),
            site.all(),
            new JourneyQuestions(site).all())
        .flatMap(List::stream)
        .toList();
  }

  private LocalDate errorsToday() {
    return LocalDate.ofInstant(end, ZoneOffset.UTC);
  }

  private LocalDate siteToday() {
    return LocalDate.ofInstant(end, ReportsDataSet.ZONE);
  }
}
