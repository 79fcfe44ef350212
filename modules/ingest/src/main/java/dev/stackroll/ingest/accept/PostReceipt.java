package dev.stackroll.ingest.accept;

import dev.stackroll.protocol.body.RejectedEntry;
import java.util.List;

/**
 * The answer to a post, given once its events are committed.
 *
 * @param accepted how many events need no retry, including repeats and those of discarded stacks
 * @param repeats how many of the accepted events had been stored before
 */
public record PostReceipt(int accepted, int repeats, List<RejectedEntry> rejected) {
  public PostReceipt {
    rejected = List.copyOf(rejected);
  }
}
