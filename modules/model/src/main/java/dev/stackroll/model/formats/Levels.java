package dev.stackroll.model.formats;

import com.google.common.collect.ImmutableBiMap;
import dev.stackroll.model.Text;
import java.util.List;

/** Knows the levels that go by two names. */
public final class Levels {
  private static final ImmutableBiMap<String, String> USUAL_NAMES =
      ImmutableBiMap.of("log", "info", "critical", "fatal", "warning", "warn");

  private Levels() {}

  /** Gives the name under which the level of a Sentry event is stored. */
  public static String usualName(String level) {
    String name = Text.lower(level);
    return USUAL_NAMES.getOrDefault(name, name);
  }

  /** Lists every name of the level, since the events of other clients keep the one they sent. */
  public static List<String> names(String level) {
    String usual = usualName(level);
    String other = USUAL_NAMES.inverse().get(usual);
    return other == null ? List.of(level) : List.of(usual, other);
  }
}
