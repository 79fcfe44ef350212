package dev.stackroll.search.setup;

import static dev.stackroll.search.setup.ElasticsearchChecks.refuse;

import co.elastic.clients.elasticsearch._types.HealthStatus;
import co.elastic.clients.elasticsearch._types.mapping.TypeMapping;
import co.elastic.clients.elasticsearch.cluster.HealthRequest;
import co.elastic.clients.elasticsearch.indices.IndexSettings;
import co.elastic.clients.elasticsearch.indices.PutIndexTemplateRequest;
import dev.stackroll.catalog.stacks.StackChanges;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ErrorReply;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.copier.StackLookupIndex;
import dev.stackroll.search.copier.StackRollupIndex;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.format.IndexLayouts;
import dev.stackroll.search.format.MappingUpgrade;
import dev.stackroll.search.format.RewriteProgress;
import dev.stackroll.search.format.StoredIndex;
import io.vertx.core.Future;
import java.util.List;

/**
 * Makes the indices ready at start-up, before any event is written: it creates those that are
 * missing, and upgrades those of an earlier format. Every step can be repeated after a crash.
 */
public final class IndexSetup {
  /** This is above the built-in templates, which could otherwise claim a prefix such as logs. */
  private static final long TEMPLATE_PRIORITY = 500;

  private final Elasticsearch elasticsearch;
  private final IndexNames names;

  private IndexSetup(Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
    names = elasticsearch.names();
  }

  /**
   * Fails with a {@code MISCONFIGURED} problem that says what to do. It first loads the client's
   * classes, so call it from a thread that may block.
   */
  public static Future<Void> prepare(Elasticsearch elasticsearch, Database database) {
    return prepare(elasticsearch, database, IndexFormat.CURRENT);
  }

  public static Future<Void> prepare(
      Elasticsearch elasticsearch, Database database, IndexFormat format) {
    ClientWarmUp.run();
    var setup = new IndexSetup(elasticsearch);
    IndexNames names = elasticsearch.names();
    var checks = new ElasticsearchChecks(elasticsearch);
    var upgrade = new MappingUpgrade(elasticsearch, new RewriteProgress(database), format);
    var rollups = new StackRollupIndex(elasticsearch, database);
    var stacks = new StackLookupIndex(elasticsearch, new StackChanges(database));
    IndexSettings ofEvents = IndexLayouts.sharded(elasticsearch.settings());
    IndexSettings ofHits = IndexLayouts.ofTrackedEvents(elasticsearch.settings());
    // The templates precede the upgrade, so that no index of the old format can appear after it.
    return checks
        .checkCluster()
        .compose(done -> upgrade.refuseLaterFormats())
        .compose(
            done -> setup.prepareMonthlyIndices(names.events(), ofEvents, format.eventMapping()))
        .compose(done -> setup.prepareMonthlyIndices(names.hits(), ofHits, format.hitMapping()))
        .compose(done -> rollups.createIfMissing())
        .compose(done -> stacks.createIfMissing())
        .compose(done -> setup.checkStackAlias())
        .compose(done -> upgrade.upgradeEarlierFormats())
        .compose(done -> setup.awaitShards())
        .compose(done -> checks.checkJoin())
        .recover(setup::asMisconfigured);
  }

  /** ES|QL refuses an alias with no index, so one is made now. The template makes the others. */
  private Future<?> prepareMonthlyIndices(String alias, IndexSettings layout, TypeMapping mapping) {
    PutIndexTemplateRequest template =
        new PutIndexTemplateRequest.Builder()
            .name(alias)
            .indexPatterns(IndexNames.patternOf(alias))
            .priority(TEMPLATE_PRIORITY)
            .allowAutoCreate(true)
            .template(
                each -> each.settings(layout).mappings(mapping).aliases(alias, plain -> plain))
            .build();
    return elasticsearch
        .call(client -> client.indices().putIndexTemplate(template))
        .compose(stored -> createIfMissing(IndexNames.oldIndexOf(alias)));
  }

  private Future<Boolean> createIfMissing(String index) {
    return ErrorReply.succeededUnless(
        elasticsearch.call(client -> client.indices().create(create -> create.index(index))),
        failure -> ErrorReply.mentions(failure, "resource_already_exists_exception"));
  }

  private Future<Void> checkStackAlias() {
    return StoredIndex.list(elasticsearch, List.of(names.stacks()))
        .map(this::faultOfStackAlias)
        .compose(
            fault ->
                fault.isEmpty()
                    ? Future.succeededFuture()
                    : refuse(
                        "'%s' must be an alias of one index named %s-vN, in lookup mode with one"
                            + " primary shard, but %s. Remove that alias or index and start again:"
                            + " Stackroll rebuilds it from PostgreSQL.",
                        names.stacks(), names.stacks(), fault));
  }

  private String faultOfStackAlias(List<StoredIndex> indices) {
    if (indices.size() != 1) {
      return "it points at %d indices".formatted(indices.size());
    }
    StoredIndex index = indices.get(0);
    String name = index.name();
    if (names.versionOfStacks(name).isEmpty()) {
      return name.equals(names.stacks()) ? "it is an index" : "it points at " + name;
    }
    if (index.shards() != 1) {
      return name + " has several primary shards";
    }
    if (!index.lookup()) {
      return name + " is not in lookup mode";
    }
    return index.declaredFormat().isPresent() ? "" : name + " was not made by this release";
  }

  /**
   * A node that has just started answers before it has reopened its shards. If they stay closed,
   * the server starts all the same, and its health check reports them.
   */
  private Future<?> awaitShards() {
    HealthRequest request =
        new HealthRequest.Builder()
            .index(names.all())
            .waitForStatus(HealthStatus.Yellow)
            .timeout(wait -> wait.time("50s"))
            .build();
    return ErrorReply.succeededUnless(
        elasticsearch.call(client -> client.cluster().health(request)),
        failure -> ErrorReply.behind(failure).isPresent());
  }

  private Future<Void> asMisconfigured(Throwable failure) {
    return failure instanceof Problem problem && problem.code() == Problem.Code.STORAGE_FAILURE
        ? refuse(
            "The indices at %s could not be prepared. The user needs manage_index_templates, and"
                + " all privileges on %s-*. %s",
            elasticsearch, names.prefix(), problem.getMessage())
        : Future.failedFuture(failure);
  }
}
