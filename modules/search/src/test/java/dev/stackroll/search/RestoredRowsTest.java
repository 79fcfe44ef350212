package dev.stackroll.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.catalog.projects.StackBucketRetention;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.coverage.CoverageByRowKind;
import dev.stackroll.rollup.coverage.RollupGaps;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A snapshot that is newer than its dump holds events that no row has counted. */
@Tag("stores")
class RestoredRowsTest {
  @AutoClose private final SearchTestStores stores = new SearchTestStores();

  @Test
  void theHistoryOfAProjectThatHadNoStackYetIsReadRaw() {
    stores.start(QueryLimits.DEFAULT);
    long project = new Projects(stores.database).create("Shop", ZoneOffset.UTC).await().id();
    var gaps = new RollupGaps(stores.database);
    var kept = new StackBucketRetention(ZoneOffset.UTC, TimeRange.EARLIEST, TimeRange.EARLIEST);
    var week = new TimeRange(Instant.now().minus(Duration.ofDays(7)), Instant.now());

    gaps.addAllHistory().await();

    CoverageByRowKind coverage = gaps.coverage(ProjectScope.of(project), kept, week).await();
    assertThat(
            List.of(
                coverage.stackRowsInElasticsearch(),
                coverage.stackRowsInPostgres(),
                coverage.projectRows()))
        .allSatisfy(each -> assertThat(each.tile(week, List.of()).raw()).containsExactly(week));
  }
}
