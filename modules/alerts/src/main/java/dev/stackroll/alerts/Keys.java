package dev.stackroll.alerts;

import dev.stackroll.model.Text;
import java.util.Locale;

/** Spells this module's enum constants as the API and the tables do: in lower case. */
public final class Keys {
  private Keys() {}

  public static String of(Enum<?> constant) {
    return Text.lower(constant.name());
  }

  static <E extends Enum<E>> E read(Class<E> type, String key) {
    return Enum.valueOf(type, key.toUpperCase(Locale.ROOT));
  }
}
