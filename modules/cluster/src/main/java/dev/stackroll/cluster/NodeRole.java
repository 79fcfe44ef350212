package dev.stackroll.cluster;

import dev.stackroll.model.Keyed;
import java.util.Arrays;
import java.util.Optional;

/** A kind of work that a node of a cluster can take. A server on its own has all four. */
public enum NodeRole implements Keyed {
  HTTP,
  QUERY,
  WORKER,
  WRITER;

  public static Optional<NodeRole> parse(String key) {
    return Arrays.stream(values()).filter(role -> role.key().equals(key)).findFirst();
  }
}
