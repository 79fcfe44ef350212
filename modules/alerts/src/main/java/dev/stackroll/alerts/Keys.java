package dev.stackroll.alerts;

import dev.stackroll.model.Keyed;

// SHIM: call key() on the constant, and delete this file.
public final class Keys {
  private Keys() {}

  public static String of(Keyed constant) {
    return constant.key();
  }
}
