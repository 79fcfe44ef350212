package dev.stackroll.maintenance.removal;

import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.RollupSlice;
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
final class ProjectDeletion {
  private static final Logger LOG = LoggerFactory.getLogger(ProjectDeletion.class);

  /** Every other table with a {@code project_id} must cascade from {@code projects}. */
  private static final List<String> LARGE_TABLES =
      List.of(
          "stacks",
          "dead_letters",
          "sessions",
          "releases",
          "release_sessions",
          "project_users",
          "uncopied_rollups",
          "rollup_gaps");

  private final Vertx vertx;
  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final Projects projects;
  private final Clock clock;
  private final RowDeleter deleter;
  private final DocumentDeleter documents;

  ProjectDeletion(
      Vertx vertx,
      Database database,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      Clock clock) {
    this.vertx = vertx;
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.projects = projects;
    this.clock = clock;
    deleter = new RowDeleter(database);
    documents = new DocumentDeleter(elasticsearch);
  }

  void finish(long id) {
    // This empties the journal of the project, so that no writer needs its tables or rules again.
    writePath.flush().await();
    deleteRows(id);
    // Whoever has read those rows already may be about to index them.
    writePath.deadLetters().replaysUnderWay().await();
    writePath.flush().await();
    // The copier may be about to index some too.
    CopierEndpoints.COPY_ROLLUPS.ask(vertx, Endpoint.Nothing.NOTHING).await();
    deleteDocuments(id);
    dropRollups(id);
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
    documents.refresh(names.everyStacksVersion());
    documents.delete(
        names.everyStacksVersion(), Condition.is(StackColumns.PROJECT, Long.toString(id)));
  }

  private void dropRollups(long id) {
    for (RollupTier tier : RollupTier.values()) {
      deleter.slices(id, tier).forEach(slice -> deleter.drop(slice.table()));
      deleter.drop(RollupSlice.parent(id, tier));
    }
  }
}
