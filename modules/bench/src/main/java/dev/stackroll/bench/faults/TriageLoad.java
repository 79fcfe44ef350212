package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Discards and deletes stacks under load, and tells the ledger. */
final class TriageLoad {
  private record Stack(String id, String source) {}

  private final RetryingClient api;
  private final ClientLoad load;
  private final Random random;
  private @Nullable Stack discarded;

  TriageLoad(RetryingClient api, ClientLoad load, Random random) {
    this.api = api;
    this.load = load;
    this.random = random;
  }

  void discardOne() throws Exception {
    Stack next = choose();
    load.betweenPosts(
        () -> {
          if (discarded != null) {
            api.post("/stacks/" + discarded.id() + "/change-status?status=open", "");
            load.ledger().reopen(discarded.source());
          }
          api.post("/stacks/" + next.id() + "/change-status?status=discarded", "");
          load.ledger().discard(next.source());
        });
    discarded = next;
  }

  void deleteOne() throws Exception {
    Stack chosen = choose();
    load.betweenPosts(
        () -> {
          // A 404 follows a 503 whose deletion was stored.
          api.expect(Set.of(200, 202, 204, 404), "DELETE", "/stacks/" + chosen.id(), "", Map.of());
          load.ledger().delete(chosen.source());
        });
    // After a 404, the stack may still be listed.
    api.post("/flush", "");
    if (chosen.equals(discarded)) {
      discarded = null;
    }
  }

  /** Mostly chooses a busy stack, which has events under way. */
  private Stack choose() throws Exception {
    String source = RepeatablePost.source(random);
    return BoundedWait.until("the stack of " + source, () -> find(source));
  }

  private Optional<Stack> find(String source) throws Exception {
    JsonNode stacks = api.get("/stacks?limit=1000");
    return stacks
        .valueStream()
        .filter(stack -> stack.required("title").asText().equals(source))
        .map(stack -> new Stack(stack.required("id").asText(), source))
        .findFirst();
  }
}
