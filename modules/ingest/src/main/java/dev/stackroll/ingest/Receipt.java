package dev.stackroll.ingest;

import dev.stackroll.protocol.Rejection;
import java.util.List;

/**
 * The answer to a post, given once its events are committed.
 *
 * @param accepted how many events need no retry, including repeats and those of discarded stacks
 * @param repeats how many of the accepted events had been stored before
 */
public record Receipt(int accepted, int repeats, List<Rejection> rejected) {
  public Receipt {
    rejected = List.copyOf(rejected);
  }
}
