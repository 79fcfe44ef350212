package dev.stackroll.search.copier;

import static dev.stackroll.search.client.Elasticsearch.refreshingBulk;

import co.elastic.clients.elasticsearch.core.BulkRequest;
import co.elastic.clients.elasticsearch.indices.CreateIndexRequest;
import co.elastic.clients.elasticsearch.indices.UpdateAliasesRequest;
import dev.stackroll.catalog.stacks.StackChanges;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.Page;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.endpoints.CopierEndpoints.RebuiltIndex;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.format.IndexLayouts;
import dev.stackroll.search.format.StoredIndex;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The lookup index: a copy of the stored stacks. Each is written whole under its version, so copies
 * may repeat, overlap and arrive in any order.
 */
public final class StackLookupIndex {
  private static final int BATCH_SIZE = 1_000;

  private final Elasticsearch elasticsearch;
  private final IndexNames names;
  private final StackChanges changes;
  private boolean rebuilding;

  /** The index being filled by a rebuild. It gets every change too, so that it misses none. */
  private @Nullable String successor;

  public StackLookupIndex(Elasticsearch elasticsearch, StackChanges changes) {
    this.elasticsearch = elasticsearch;
    this.changes = changes;
    names = elasticsearch.names();
  }

  public Future<Void> createIfMissing() {
    return StoredIndex.list(elasticsearch, List.of(names.stacks()))
        .compose(indices -> indices.isEmpty() ? rebuild().mapEmpty() : Future.succeededFuture());
  }

  /**
   * Copies what has changed, makes it searchable, and gives the number of stacks.
   *
   * @param listener hears of each batch once it is searchable, and again if its flags are not
   *     cleared
   */
  Future<Long> copyChanges(Consumer<List<Stack>> listener) {
    return inBatches(
        "",
        after -> changes.dirty(after, BATCH_SIZE),
        // The successor goes first, as the alias may move to it between the two writes. The flag is
        // cleared after the refresh, so that a clean row is always a visible one.
        batch ->
            writeToSuccessor(batch)
                .compose(
                    written -> write(refreshingBulk().requireAlias(true), names.stacks(), batch))
                .onSuccess(written -> listener.accept(batch))
                .compose(written -> changes.markCopied(batch)));
  }

  /** Fills the next version from PostgreSQL, then moves the alias. The former one stays for now. */
  Future<RebuiltIndex> rebuild() {
    if (rebuilding) {
      return Future.failedFuture(
          new Problem(Problem.Code.CONFLICT, "The stack index is already being rebuilt."));
    }
    rebuilding = true;
    return versions()
        .compose(this::buildSuccessor)
        .andThen(
            outcome -> {
              rebuilding = false;
              successor = null;
            });
  }

  /** Drops the versions that a rebuild has replaced, or left unfinished. */
  Future<Void> dropUnused() {
    // A listing made during a rebuild shows the new index as unused, and may arrive after the swap.
    if (rebuilding) {
      return Future.succeededFuture();
    }
    return versions()
        .map(versions -> namesOf(versions, version -> !isInUse(version)))
        .compose(
            unused ->
                unused.isEmpty() || rebuilding
                    ? Future.succeededFuture()
                    : elasticsearch
                        .call(client -> client.indices().delete(delete -> delete.index(unused)))
                        .mapEmpty());
  }

  private Future<RebuiltIndex> buildSuccessor(List<StoredIndex> versions) {
    // A later release may have upgraded the index since this server started.
    versions.forEach(version -> version.requireNoLaterThan(IndexFormat.CURRENT));
    int latest =
        versions.stream()
            .mapToInt(each -> names.versionOfStacks(each.name()).orElseThrow())
            .max()
            .orElse(0);
    String index = names.stacksVersion(latest + 1);
    return create(index)
        .compose(created -> fill(index))
        .compose(
            stacks ->
                moveAlias(namesOf(versions, this::isInUse), index)
                    .map(new RebuiltIndex(index, stacks)));
  }

  private Future<?> create(String index) {
    CreateIndexRequest request =
        new CreateIndexRequest.Builder()
            .index(index)
            .settings(IndexLayouts.lookup())
            .mappings(IndexFormat.CURRENT.stackMapping())
            .build();
    return elasticsearch.call(client -> client.indices().create(request));
  }

  private Future<Long> fill(String index) {
    successor = index;
    return inBatches(
            "",
            after -> changes.live(after, BATCH_SIZE),
            batch -> write(new BulkRequest.Builder(), index, batch))
        .compose(stacks -> elasticsearch.refresh(index).map(stacks));
  }

  private Future<?> moveAlias(List<String> from, String to) {
    var request = new UpdateAliasesRequest.Builder();
    request.actions(action -> action.add(add -> add.index(to).alias(names.stacks())));
    for (String former : from) {
      request.actions(
          action -> action.remove(remove -> remove.index(former).alias(names.stacks())));
    }
    return elasticsearch.call(client -> client.indices().updateAliases(request.build()));
  }

  private Future<List<StoredIndex>> versions() {
    Predicate<StoredIndex> isVersion = index -> names.versionOfStacks(index.name()).isPresent();
    return StoredIndex.list(elasticsearch, List.of(names.everyStacksVersion()))
        .map(indices -> indices.stream().filter(isVersion).toList());
  }

  private boolean isInUse(StoredIndex version) {
    return version.aliases().contains(names.stacks());
  }

  private static List<String> namesOf(List<StoredIndex> versions, Predicate<StoredIndex> wanted) {
    return versions.stream().filter(wanted).map(StoredIndex::name).toList();
  }

  private Future<Void> writeToSuccessor(List<Stack> batch) {
    return successor == null ? Future.succeededFuture() : write(refreshingBulk(), successor, batch);
  }

  private Future<Void> write(BulkRequest.Builder request, String index, List<Stack> stacks) {
    List<BulkItem> items = new ArrayList<>();
    for (Stack stack : stacks) {
      byte[] document = StackColumns.TABLE.document(stack);
      items.add(BulkItem.indexVersion(index, stack.id(), stack.version(), document));
    }
    return elasticsearch.bulkOrFail(request, items);
  }

  /** Acts on each batch after an id, or on all for an empty id, and counts the stacks. */
  private static Future<Long> inBatches(
      String afterId,
      Function<String, Future<Page<Stack>>> read,
      Function<List<Stack>, Future<Void>> action) {
    return read.apply(afterId)
        .compose(
            batch -> {
              // The later steps must not refer to the batch, or every batch would stay on the heap.
              long size = batch.rows().size();
              String next = batch.next();
              Future<Void> done = action.apply(batch.rows());
              return next == null
                  ? done.map(size)
                  : done.compose(acted -> inBatches(next, read, action)).map(rest -> size + rest);
            });
  }
}
