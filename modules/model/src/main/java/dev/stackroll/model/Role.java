package dev.stackroll.model;

import java.util.Arrays;
import java.util.Optional;

/** A kind of work that a node of a cluster can take. A server on its own has all four. */
public enum Role implements Keyed {
  HTTP,
  QUERY,
  WORKER,
  WRITER;

  public static Optional<Role> parse(String key) {
    return Arrays.stream(values()).filter(role -> role.key().equals(key)).findFirst();
  }
}
