package dev.stackroll.search.query.stacks;

import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.LoadedRows;
import dev.stackroll.model.query.Page;
import dev.stackroll.search.query.ReadMemory;
import io.vertx.core.Future;
import java.util.List;

/** Reads the stored stacks of a page, within the read's share of the memory. */
public record StackLoader(Stacks stacks, ReadMemory.Share memory) {
  /** A stack with all the links, tags and text that it may have is about this large. */
  private static final long MAX_STACK_BYTES = 128 << 10;

  Future<LoadedRows<Stack>> loadPage(List<String> ids) {
    return memory
        .reserve(Math.min(ids.size() * MAX_STACK_BYTES, Page.MAX_BYTES))
        .compose(reserved -> stacks.loadPage(ids))
        .onSuccess(loaded -> memory.keepOnly(loaded.bytes()));
  }
}
