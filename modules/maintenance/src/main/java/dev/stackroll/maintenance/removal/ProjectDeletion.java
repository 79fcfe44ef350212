package dev.stackroll.maintenance.removal;

import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.endpoints.CopierEndpoints;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the data of projects that are marked as deleted. The mark goes last, with the project's
 * row, and every step can be repeated, so a deletion resumes after any failure.
 */
record ProjectDeletion(
    Vertx vertx,
    Elasticsearch elasticsearch,
    WritePath writePath,
    Projects projects,
    Clock clock,
    RowDeleter deleter,
    DocumentDeleter documents) {
  private static final Logger LOG = LoggerFactory.getLogger(ProjectDeletion.class);

  /** Every other table with a {@code project_id} must cascade from {@code projects}. */
  private static final List<String> LARGE_TABLES =
      List.of(
          "stacks",
          "stack_signatures",
          "former_stacks",
          "dead_letters",
          "sessions",
          "releases",
          "release_sessions",
          "project_users",
          "uncopied_rollups",
          "rollup_gaps");

  void finish(long id) {
    // This empties the journal of the project, so that no writer needs its rules again.
    writePath.flush().await();
    deleteRows(id);
    // Whoever has read those rows already may be about to index them.
    writePath.deadLetters().replaysUnderWay().await();
    writePath.flush().await();
    // The copier may be about to index some too.
    CopierEndpoints.AWAIT_BATCH.ask(vertx, Endpoint.Nothing.NOTHING).await();
    deleteDocuments(id);
    deleteAnalyticsRows(id);
    projects.remove(id).await();
    LOG.info("The last of deleted project {} is gone", id);
  }

  private void deleteRows(long id) {
    deleter.deleteAll("stack_rollups", RowDeleter.OF_PROJECTS_STACKS, Tuple.of(id));
    LARGE_TABLES.forEach(table -> deleter.deleteAll(table, "project_id = $1", Tuple.of(id)));
  }

  private void deleteDocuments(long id) {
    IndexNames names = elasticsearch.names();
    documents.erase(names.rawEvents(), DocumentDeleter.ofProject(id), clock.instant());
    documents.delete(names.rollups(), DocumentDeleter.ofProject(id));
    elasticsearch.refresh(names.everyStacksVersion()).await();
    documents.delete(
        names.everyStacksVersion(), Condition.is(StackColumns.PROJECT, Long.toString(id)));
  }

  /** A backfill can add no more rows once its record of progress has gone. */
  private void deleteAnalyticsRows(long id) {
    deleter.deleteAll("backfills", "project_id = $1", Tuple.of(id));
    deleter.deleteAll("hit_blocks", "project_id = $1", Tuple.of(id));
  }
}
