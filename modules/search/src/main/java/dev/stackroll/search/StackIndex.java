package dev.stackroll.search;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.StackChanges;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Stack;
import dev.stackroll.model.bus.Copier.Rebuilt;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The lookup index: a copy of the stored stacks. Each is written whole under its version, so copies
 * may repeat, overlap and arrive in any order.
 */
final class StackIndex {
  private record Version(String index, int number, boolean inUse) {}

  private static final int BATCH = 1_000;

  private final Elasticsearch elasticsearch;
  private final IndexNames names;
  private final StackChanges changes;
  private boolean rebuilding;

  /** The index being filled by a rebuild. It gets every change too, so that it misses none. */
  private @Nullable String successor;

  StackIndex(Elasticsearch elasticsearch, StackChanges changes) {
    this.elasticsearch = elasticsearch;
    this.changes = changes;
    names = elasticsearch.names();
  }

  Future<Void> createIfMissing() {
    return elasticsearch
        .send(GET, "/" + names.stacks() + "/_alias", null)
        .compose(reply -> reply.status() == 404 ? rebuild().mapEmpty() : Future.succeededFuture());
  }

  /**
   * Copies what has changed, makes it searchable, and gives the number of stacks.
   *
   * @param listener hears of each batch once it is searchable, and again if its flags are not
   *     cleared
   */
  Future<Long> copyChanges(Consumer<List<Stack>> listener) {
    return inBatches(
        after -> changes.dirty(after, BATCH),
        // The successor goes first, as the alias may move to it between the two writes. The flag is
        // cleared after the refresh, so that a clean row is always a visible one.
        batch ->
            writeToSuccessor(batch)
                .compose(
                    written -> write(names.stacks(), batch, "&require_alias=true&refresh=true"))
                .onSuccess(written -> listener.accept(batch))
                .compose(written -> changes.markCopied(batch)));
  }

  /** Fills the next version from PostgreSQL, then moves the alias. The former one stays for now. */
  Future<Rebuilt> rebuild() {
    if (rebuilding) {
      return Future.failedFuture(
          new Problem(Problem.Code.CONFLICT, "The stack index is already being rebuilt."));
    }
    rebuilding = true;
    return versions()
        .compose(this::replace)
        .andThen(
            outcome -> {
              rebuilding = false;
              successor = null;
            });
  }

  /** Drops the versions that a rebuild has replaced, or left unfinished. */
  Future<Void> dropUnused() {
    // A list made during a rebuild shows the new index as unused, and may arrive after the swap.
    if (rebuilding) {
      return Future.succeededFuture();
    }
    return versions()
        .compose(
            versions -> {
              String unused =
                  versions.stream()
                      .filter(each -> !each.inUse())
                      .map(Version::index)
                      .collect(joining(","));
              return unused.isEmpty() || rebuilding
                  ? Future.succeededFuture()
                  : elasticsearch.call(DELETE, "/" + unused, null).mapEmpty();
            });
  }

  private Future<Rebuilt> replace(List<Version> versions) {
    String index =
        names.stacksVersion(versions.stream().mapToInt(Version::number).max().orElse(0) + 1);
    ObjectNode definition = Indices.definition(StackColumns.TABLE.mapping(), "0-all");
    definition
        .withObjectProperty("settings")
        .put("mode", "lookup")
        // A join searches every segment for every row, so nine segments take 3.5 times as long as
        // one.
        .put("merge.policy.segments_per_tier", 2)
        .put("merge.policy.floor_segment", "8mb");
    return elasticsearch
        .call(PUT, "/" + index, definition)
        .compose(created -> fill(index))
        .compose(stacks -> swapTo(index, versions).map(new Rebuilt(index, stacks)));
  }

  private Future<Long> fill(String index) {
    successor = index;
    return inBatches(after -> changes.live(after, BATCH), batch -> write(index, batch, ""))
        .compose(stacks -> elasticsearch.refresh(index).map(stacks));
  }

  private Future<Void> swapTo(String index, List<Version> former) {
    ObjectNode request = Json.object();
    ArrayNode actions = request.putArray("actions");
    actions.addObject().putObject("add").put("index", index).put("alias", names.stacks());
    for (Version version : former) {
      if (version.inUse()) {
        actions
            .addObject()
            .putObject("remove")
            .put("index", version.index())
            .put("alias", names.stacks());
      }
    }
    return elasticsearch.call(POST, "/_aliases", request).mapEmpty();
  }

  private Future<List<Version>> versions() {
    return elasticsearch
        .call(GET, "/" + names.stacks() + "-v*/_alias?expand_wildcards=all", null)
        .map(
            indices -> {
              List<Version> versions = new ArrayList<>();
              for (var index : indices.properties()) {
                boolean inUse = index.getValue().path("aliases").has(names.stacks());
                names
                    .versionOfStacks(index.getKey())
                    .ifPresent(number -> versions.add(new Version(index.getKey(), number, inUse)));
              }
              return versions;
            });
  }

  private Future<Void> writeToSuccessor(List<Stack> batch) {
    return successor == null ? Future.succeededFuture() : write(successor, batch, "&refresh=true");
  }

  private Future<Void> write(String index, List<Stack> stacks, String parameters) {
    List<BulkItem> items = new ArrayList<>();
    for (Stack stack : stacks) {
      byte[] document = StackColumns.TABLE.document(stack);
      items.add(BulkItem.indexVersion(index, stack.id(), stack.version(), document));
    }
    return elasticsearch.bulkOrFail(items, parameters);
  }

  private static Future<Long> inBatches(
      Function<String, Future<List<Stack>>> read, Function<List<Stack>, Future<Void>> action) {
    return inBatches("", 0, read, action);
  }

  private static Future<Long> inBatches(
      String afterId,
      long done,
      Function<String, Future<List<Stack>>> read,
      Function<List<Stack>, Future<Void>> action) {
    return read.apply(afterId)
        .compose(
            batch -> {
              long total = done + batch.size();
              return action
                  .apply(batch)
                  .compose(
                      acted ->
                          batch.size() < BATCH
                              ? Future.succeededFuture(total)
                              : inBatches(batch.get(BATCH - 1).id(), total, read, action));
            });
  }
}
