package dev.stackroll.http.live;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.stackroll.api.Refusal;

/** Counts the open sockets of all HTTP verticles. */
public final class SocketBudget {
  /** Each socket asks PostgreSQL for its caller's access up to once a second. */
  private static final int MAX_SOCKETS = 500;

  /** Each browser tab holds one socket. */
  private static final int MAX_PER_CALLER = 32;

  private final Multiset<String> byCaller = HashMultiset.create();

  synchronized void take(String caller) {
    if (byCaller.count(caller) >= MAX_PER_CALLER) {
      throw Refusal.overloaded(
          "An account or token holds at most %d live sockets. Close some."
              .formatted(MAX_PER_CALLER));
    }
    if (byCaller.size() >= MAX_SOCKETS) {
      throw Refusal.overloaded(
          "The server holds its limit of %d live sockets. Try again later.".formatted(MAX_SOCKETS));
    }
    byCaller.add(caller);
  }

  synchronized void giveBack(String caller) {
    byCaller.remove(caller);
  }

  public synchronized int open() {
    return byCaller.size();
  }
}
