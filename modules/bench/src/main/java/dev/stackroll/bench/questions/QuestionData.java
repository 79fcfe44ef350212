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
record QuestionData(Project errors, Project site, Instant end) {
  private static final double SHARE_OF_SESSIONS_WITH_AN_ERROR = 0.1;

  static QuestionData create(Stackroll stackroll) {
    return new QuestionData(
        stackroll.projects().create("Errors", ZoneOffset.UTC).await(),
        stackroll.projects().create("Site", ReportsDataSet.ZONE).await(),
        Instant.now());
  }

  void loadSite(int events, Stackroll stackroll, ClickHouseRows rows) throws InterruptedException {
    new ReportsDataSet(events, SiteQuestions.YEAR, SHARE_OF_SESSIONS_WITH_AN_ERROR, siteToday())
        .load(stackroll, site, rows::add);
  }

  void loadErrors(int events, Stackroll stackroll, Database database, ClickHouseRows rows)
      throws InterruptedException {
    LocalDate firstDay = errorsToday().minusDays(ErrorQuestions.DAYS - 1);
    new ErrorHistory(events, firstDay.atStartOfDay(ZoneOffset.UTC).toInstant(), end)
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
            Tuple.of(errors.id()).addArrayOfString(ignored))
        .await();
    stackroll.writePath().flush().await();
  }

  ErrorQuestions errorQuestions(LongFunction<ProjectClient> clients) {
    return new ErrorQuestions(clients.apply(errors.id()), errorsToday());
  }

  List<Question> questions(LongFunction<ProjectClient> clients) {
    ErrorQuestions ofErrors = errorQuestions(clients);
    var ofSite = new SiteQuestions(clients.apply(site.id()), siteToday());
    return Stream.of(
            ofErrors.underEnvironmentLevelOrRelease(),
            ofErrors.others(),
            ofSite.all(),
            new JourneyQuestions(ofSite).all())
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
