package dev.stackroll.bench.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** What can go wrong, and how often it does in a run of a hundred. */
enum FaultKind {
  KILL_SERVER(8, "kill -9 of the server"),
  KILL_SERVER_IN_FLUSH(8, "kill -9 of the server between a writer's commit and the checkpoint"),
  KILL_SERVER_IN_BACKFILL(4, "kill -9 of the server as a step of a backfill commits"),
  STOP_SERVER(2, "SIGTERM of the server"),
  RESTART_POSTGRES(4, "Clean restart of PostgreSQL"),
  KILL_POSTGRES(6, "kill -9 of PostgreSQL"),
  CUT_POSTGRES(8, "Cut connections to PostgreSQL"),
  LOSE_ACCEPT_COMMIT_REPLY(7, "Lost reply to an accepting COMMIT"),
  SILENCE_AFTER_COMMIT(1, "The same, on a connection that stays open and silent"),
  LOSE_WRITER_COMMIT_REPLY(8, "Lost reply to a writer's COMMIT"),
  RESTART_ELASTICSEARCH(1, "Clean restart of Elasticsearch"),
  KILL_ELASTICSEARCH(2, "kill -9 of Elasticsearch"),
  CUT_ELASTICSEARCH(7, "Cut connections to Elasticsearch"),
  LOSE_BULK_REPLY(7, "Lost reply to a bulk request"),
  FAIL_BUS_REPLIES(16, "Bus steps that work but are reported as failed"),
  DISCARD_STACK(4, "A stack discarded, and the one before reopened"),
  DELETE_STACK(4, "A stack deleted"),
  REBUILD_INDEX(3, "Lookup index rebuilt");

  private final int timesPerHundred;
  private final String description;

  FaultKind(int timesPerHundred, String description) {
    this.timesPerHundred = timesPerHundred;
    this.description = description;
  }

  String description() {
    return description;
  }

  static List<FaultKind> hundred(Random random) {
    return shuffled(
        Stream.of(values())
            .flatMap(fault -> Collections.nCopies(fault.timesPerHundred, fault).stream()),
        random);
  }

  /** Leaves out two variants that take half a minute each. */
  static List<FaultKind> eachOnce(Random random) {
    Set<FaultKind> slow = Set.of(RESTART_ELASTICSEARCH, SILENCE_AFTER_COMMIT);
    return shuffled(Stream.of(values()).filter(fault -> !slow.contains(fault)), random);
  }

  private static List<FaultKind> shuffled(Stream<FaultKind> faults, Random random) {
    List<FaultKind> plan = new ArrayList<>(faults.toList());
    Collections.shuffle(plan, random);
    return plan;
  }
}
