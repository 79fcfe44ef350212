package dev.stackroll.ingest;

import dev.stackroll.protocol.Rejection;
import java.util.List;

/**
 * The answer to a post, given once its events are committed.
 *
 * @param accepted includes repeats and the events of discarded stacks, which need no retry
 */
public record Receipt(int accepted, List<Rejection> rejected) {
  public Receipt {
    rejected = List.copyOf(rejected);
  }
}
