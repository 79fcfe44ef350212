package dev.stackroll.model;

import java.util.Arrays;
import java.util.Optional;

/** An enum whose constants are spelt in lower case in the API, the settings and the stores. */
public interface Keyed {
  String name();

  default String key() {
    return Text.lower(name());
  }

  /** Ignores case. */
  static <E extends Keyed> Optional<E> find(E[] constants, String text) {
    return Arrays.stream(constants).filter(each -> each.name().equalsIgnoreCase(text)).findFirst();
  }
}
